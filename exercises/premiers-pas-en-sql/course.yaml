title: Premiers pas en SQL
language: fr
timezone: Europe/Paris
assignments:
  - id: interroger
    title: Interroger les refuges
    items: [refuges-d-altitude, randonneurs-fideles, nuits-par-refuge, plus-longs-sejours]
  - id: modifier
    title: Modifier les tables
    items: [hausse-des-tarifs]

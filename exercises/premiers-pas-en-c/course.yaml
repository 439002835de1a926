title: Premiers pas en C
language: fr
timezone: Europe/Paris
assignments:
  - id: programmes
    title: Lire, calculer, afficher
    items: [duree-du-trajet, nuit-la-plus-froide, plus-longue-serie]
  - id: fonctions
    title: Tableaux et pointeurs
    items: [retirer-les-repetitions, retourner-une-liste]

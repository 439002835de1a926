title: Réduction de dimension
language: fr
timezone: Europe/Paris
assignments:
  - id: nuage-et-projection
    title: A1. Du nuage à la droite
    items:
      - variance-projetee

  - id: composantes-principales
    title: A2. Les composantes principales
    items:
      - composante-principale
      - nombre-de-composantes

  - id: acp-en-pratique
    title: A3. L’ACP en pratique
    items:
      - pipeline-sans-fuite

  - id: recommander
    title: A4. Recommander des films
    items:
      - recommandation

  - id: plonger-des-mots
    title: A5. Représenter des mots
    items:
      - analogies

  - id: limites-et-bilan
    title: A6. Limites et bilan
    items:
      - plus-grande-valeur-propre

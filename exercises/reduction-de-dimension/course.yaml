title: Réduction de dimension
language: fr
timezone: Europe/Paris
assignments:
  - id: nuage-et-projection
    title: A1. Du nuage à la droite
    items:
      - pourquoi-reduire
      - taille-apres-compression
      - quand-reduire
      - centrage-et-covariance
      - covariance-de-quatre-points
      - axes-d-un-nuage
      - projeter-sur-une-droite
      - variance-projetee
      - erreur-de-projection
      - trois-pentes
      - carte-trace
      - carte-variance-des-scores
      - carte-pythagore

  - id: composantes-principales
    title: A2. Les composantes principales
    items:
      - premier-axe
      - variances-possibles
      - score-et-reconstruction
      - une-etape-de-puissance
      - composante-principale
      - plusieurs-composantes
      - part-du-premier-axe
      - erreur-a-deux-composantes
      - retirer-le-premier-axe
      - nombre-de-composantes
      - carte-premier-axe
      - carte-puissance-iteree
      - carte-variance-gardee

  - id: acp-en-pratique
    title: A3. L’ACP en pratique
    items:
      - centrer-et-reduire
      - covariance-et-changement-d-unite
      - faut-il-reduire
      - pipeline-sans-fuite
      - valeurs-singulieres
      - du-spectre-a-la-svd
      - carte-correlation
      - carte-jeu-de-test
      - carte-svd-et-acp
      - carte-eckart-young

  - id: recommander
    title: A4. Recommander des films
    items:
      - completer-un-tableau
      - gouts-d-un-utilisateur
      - garanties-de-l-alternance
      - recommandation
      - carte-cases-vides
      - carte-alternance

  - id: plonger-des-mots
    title: A5. Représenter des mots
    items:
      - plongements-de-mots
      - part-d-un-plongement
      - analogie-en-miroir
      - analogies
      - carte-cosinus
      - carte-cooccurrences

  - id: limites-et-bilan
    title: A6. Limites et bilan
    items:
      - au-dela-du-lineaire
      - cercle-dans-l-espace
      - lire-une-carte-t-sne
      - bilan-de-l-acp
      - modele-cout-algorithme
      - plus-grande-valeur-propre
      - premier-axe-unitaire
      - part-expliquee-de-synthese
      - de-sigma-a-lambda
      - cosinus-de-deux-mots
      - carte-cercle
      - carte-t-sne

  - id: exercices-a-rediger
    title: A7. Exercices à rédiger
    items:
      - une-acp-a-la-main
      - deux-variables-reduites
      - une-svd-sans-machine
      - un-tour-d-alternance
      - trois-demonstrations
      - carte-verifier-un-spectre

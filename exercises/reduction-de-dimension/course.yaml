title: Réduction de dimension
language: fr
timezone: Europe/Paris
scale: 20
assignments:
  - id: nuage-et-projection
    title: A1. Du nuage à la droite
    items:
      - pourquoi-reduire
      - taille-apres-compression
      - quand-reduire
      - centrage-et-covariance
      - covariance-de-quatre-points
      - polynome-caracteristique
      - axes-d-un-nuage
      - entrainement-valeurs-propres
      - projeter-sur-une-droite
      - variance-projetee
      - variance-en-fonction-de-theta
      - erreur-de-projection
      - trois-pentes
      - entrainement-variance-projetee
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
      - spectre-de-trois-variables
      - erreur-a-deux-composantes
      - retirer-le-premier-axe
      - nombre-de-composantes
      - entrainement-choix-de-k
      - projeter-et-reconstruire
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
      - gradient-du-cout
      - gouts-d-un-utilisateur
      - garanties-de-l-alternance
      - entrainement-moindres-carres
      - recommandation
      - carte-cases-vides
      - carte-alternance

  - id: plonger-des-mots
    title: A5. Représenter des mots
    items:
      - plongements-de-mots
      - part-d-un-plongement
      - analogie-en-miroir
      - entrainement-cosinus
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

  - id: variance-et-seuil
    title: B1. Ce que l’ACP optimise
    items:
      - ce-que-cherche-l-acp
      - trois-points-alignes
      - variance-selon-l-angle
      - axes-du-nuage-incline
      - carte-direction-unitaire
      - carte-trois-controles
      - seuil-ou-coude
      - trois-spectres
      - choisir-k

  - id: preparer-les-donnees
    title: B2. Les pièges de la préparation
    items:
      - oublier-de-centrer
      - axe-sans-centrage
      - carte-centrage-oublie
      - le-poids-des-unites
      - deux-echelles
      - ce-que-reduire-efface
      - carte-quand-reduire
      - apprendre-sans-fuite
      - ligne-de-test
      - fuite-dans-les-plis
      - centrer-reduire-sans-fuite
      - carte-parametres-appris

  - id: calcul-et-angles-morts
    title: B3. Bien calculer, bien interpréter
    items:
      - calculer-par-la-svd
      - svd-de-trois-points
      - variance-d-apres-la-svd
      - reparer-une-acp
      - carte-lire-une-svd
      - les-angles-morts
      - variance-sans-information
      - diagnostiquer-une-acp

  - id: lire-une-acp
    title: 'C1. Étude de cas : lire une ACP'
    items:
      - cinq-durees
      - diagonale-des-durees
      - nommer-les-composantes
      - cent-pour-cent
      - parts-corrigees
      - seuil-des-durees
      - erreur-par-case
      - reconstruire-une-tache
      - parts-sur-la-trace

  - id: solveurs-et-blanchiment
    title: 'C2. Étude de cas : solveurs et blanchiment'
    items:
      - deux-solveurs
      - rotation-de-jacobi
      - depart-aveugle
      - composantes-par-deflation
      - le-blanchiment
      - blanchir-deux-scores
      - blanchir-des-points

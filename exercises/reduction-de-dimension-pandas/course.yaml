# Complément facultatif du cours voisin, qui se passe ainsi de pandas et de scikit-learn.
# Publiez-le à part, ou copiez dans ce cours l'exercice, `packages` et le devoir.
title: 'Réduction de dimension : avec pandas et scikit-learn'
language: fr
timezone: Europe/Paris
packages: [pandas, scikit-learn]
assignments:
  - id: acp-avec-scikit-learn
    title: 'C3. Étude de cas : avec pandas et scikit-learn'
    items: [acp-des-durees]


  # What follows is the demo's. Its dates were set on the day that it first ran.
  - id: devoir-1
    title: Devoir 1 (exemple)
    mode: homework
    opens: $ten_days_ago 08:00
    due: $three_days_ago 18:00
    closes: $in_two_weeks 18:00
    late_penalty: 5%
    attempts: 3
    items: [dm-variance, dm-point-moyen, dm-translation, dm-part-expliquee, dm-pourquoi-centrer]

  - id: controle-1
    title: Contrôle 1 (exemple)
    mode: exam
    opens: $three_days_ago 08:00
    closes: $in_two_weeks 18:00
    duration: 45 min
    access_code: $access_code
    items: [cc-valeur-propre, cc-axe, cc-score, cc-orthogonalite, cc-erreur]

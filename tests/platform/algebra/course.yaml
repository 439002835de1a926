title: Algebra
language: en
timezone: Europe/Paris
assignments:
  - id: practice
    items: [mean, double, welcome]
  - id: homework
    mode: homework
    opens: 2027-03-01 08:00
    due: 2027-03-12 18:00
    attempts: 2
    items: [trace, mean]
  - id: exam
    mode: exam
    opens: 2027-03-10 08:00
    due: 2027-03-10 18:00
    items: [determinant, largest]

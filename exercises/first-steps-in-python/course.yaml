title: First steps in Python
language: en
assignments:
  - id: input-and-output
    title: 1. Programs that read and print
    items: [reading-and-printing, name-badge, what-input-returns, film-length, ticket-price, rainfall]
  - id: functions
    title: 2. Functions and lists
    items: [functions-and-lists, staircase, long-words, rotate-in-place, share-a-pizza, digit-sum, parking-fee]
  - id: classes
    title: 3. Exceptions and classes
    items: [exceptions-and-classes, read-a-time, travel-card, durations, every-few-days]
  - id: files
    title: 4. Files and notebooks
    items: [files-and-notebooks, longest-walk, save-a-list, step-counts, a-week-of-yours]

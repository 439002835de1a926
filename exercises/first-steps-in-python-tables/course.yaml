# The last chapter of "First steps in Python". It is apart so that the others need no package.
title: 'First steps in Python: tables'
language: en
packages: [pandas, matplotlib]
assignments:
  - id: tables
    title: 5. Tables and charts
    items: [data-frames, overdue-books, loans-by-shelf]

site_name: Ardoise
use_directory_urls: false
strict: true
validation:
  absolute_links: warn
  anchors: warn
  omitted_files: warn # A page that `nav` leaves out.
  unrecognized_links: warn
theme:
  name: material
  font: false # No request to a third party.
  features: [content.code.copy, navigation.sections, search.highlight]
  palette:
    - { media: "(prefers-color-scheme: light)", scheme: default }
    - { media: "(prefers-color-scheme: dark)", scheme: slate }
markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: { permalink: true }
nav:
  - index.md
  - Students:
      - student/index.md
      - student/code.md
      - student/typed-answers.md
      - student/formulas.md
  - Authors:
      - author/index.md
      - author/code-exercises.md
      - author/programs.md
      - author/scripts-and-classes.md
      - author/files-and-data.md
      - author/tables-and-notebooks.md
      - author/code-variants.md
      - author/source-rules.md
      - author/c.md
      - author/sql.md
      - author/kinds-numeric.md
      - author/units.md
      - author/formulas.md
      - author/kinds.md
      - author/figures.md
      - author/importing.md
  - Teachers:
      - teacher/index.md
      - teacher/editor.md
      - teacher/forms.md
      - teacher/git.md
      - teacher/pools.md
      - teacher/teams.md
      - teacher/marks.md
      - teacher/reviewing.md
      - teacher/handed-in-files.md
      - teacher/similar-code.md
  - Administrators:
      - administrator/index.md
      - administrator/commands.md
      - administrator/storage.md
      - administrator/lms.md
      - administrator/sign-on.md
      - administrator/security.md
      - administrator/limits.md
      - administrator/performance.md
  - Developers:
      - architecture.md
      - developer/index.md
      - developer/pages.md
      - developer/api.md

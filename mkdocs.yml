site_name: mkdocs-factcheck
site_description: Tests for the facts in your docs.
theme:
  name: material
  font: false
  features: [content.code.copy, navigation.sections]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
markdown_extensions:
  - admonition
  - pymdownx.superfences
  - toc: {permalink: true}
validation:
  omitted_files: warn
  anchors: warn

nav:
  - index.md
  - Guides:
      - code.md
      - history.md
      - ci.md
      - writing.md
      - facts.md
      - verification.md
      - local-judge.md
      - review.md
      - plans.md
      - fact-drift.md
  - Reference:
      - rules.md
      - configuration.md
      - commands.md
      - security.md
      - performance.md
      - architecture.md

plugins:
  - search
  - factcheck:
      ci: true
      include: [README.md, CONTRIBUTING.md]
      rules:
        vague: warn
        placeholder: warn
        stale-path: warn
        list-count: warn
        undocumented: warn
      references:
        - {page: docs/configuration.md, source: mkdocs_factcheck/config/options.py}
        - {page: docs/commands.md, source: mkdocs_factcheck/cli/}
      facts:
        python: {file: pyproject.toml, key: project.requires-python}

- id: mkdocs-factcheck
  name: mkdocs-factcheck
  description: Compare the facts in the docs with their sources.
  entry: mkdocs-factcheck check --offline
  language: python
  # A change to any file, or its deletion, can make a page wrong, so the whole site is checked each time.
  pass_filenames: false
  always_run: true

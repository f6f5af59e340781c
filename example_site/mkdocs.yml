site_name: Tidewatch
site_description: The manual of a made-up uptime monitor, with mistakes for mkdocs-factcheck to find.
theme:
  name: material
  font: false
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: teal
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: teal
markdown_extensions:
  - admonition
  - pymdownx.superfences
  - pymdownx.tabbed: {alternate_style: true}
nav:
  - index.md
  - commands.md
  - install.md
  - configuration.md
  - alerts.md
  - changelog.md

plugins:
  - search
  - factcheck:
      include: []
      cache_ttl: 0
      allow_hosts: [127.0.0.1]
      require_evidence: [docs/index.md]
      references:
        - {page: docs/commands.md, source: tidewatch/cli.py}
      facts:
        release: {git: latest-tag}
        interval: {file: tidewatch/settings.py, symbol: Probe.interval}
        free-texts: {url: "http://127.0.0.1:8765/pricing.html", css: "#free .texts"}
        text-price: {url: "http://127.0.0.1:8765/pricing.html", css: "#paid .price"}
        log-days: {url: "http://127.0.0.1:8765/pricing.html", regex: 'kept for (\d+ days)'}
        countries: {url: "http://127.0.0.1:8765/coverage.html", css: "#countries"}

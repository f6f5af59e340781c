site_name: Acme
plugins:
- factcheck:
    allow_hosts:
    - 127.0.0.1
    facts:
      storage:
        url: http://127.0.0.1:42677/plans
        css: b
    rules:
      vague: warn

"""Search code in any language as text, for what the index does not cover: SQL, tests, routes and stubs."""

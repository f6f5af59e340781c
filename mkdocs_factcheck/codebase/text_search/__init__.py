"""Search code in any language as text, for what the index does not hold: SQL, tests, routes and stubs."""

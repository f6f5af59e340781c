"""Verified claims: the passes, their grounding, the ledger and its exports."""

# Beside mkdocs.yml. It holds the ledger in `claims/`, and the saved sources in `sources/`.
FOLDER = "factcheck"

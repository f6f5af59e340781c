"""Verify the claims in pages, store the verdicts, review them and export the evidence.

A *statement* is a sentence, a table row or a block of code. A *claim* is a part of a statement that evidence
could show to be true or false. A *pass* is one model's attempt to judge a claim. The *ledger* is the folder
of committed files that keeps claims, passes and reviews, so that a build needs no model.
"""

# A folder beside mkdocs.yml, with the ledger's files in `claims/` and the saved sources in `sources/`.
LEDGER_FOLDER = "factcheck"

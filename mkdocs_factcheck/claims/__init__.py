"""Verified claims: the passes, their grounding, the ledger and its exports."""

"""Declared facts: their citations, baselines, statuses and edits."""

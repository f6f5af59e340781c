"""Audit a plan: `parse` reads the changes that it asks for, and `verify` looks for them in a diff."""

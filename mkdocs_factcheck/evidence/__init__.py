"""Support for the statements on pages that require evidence."""

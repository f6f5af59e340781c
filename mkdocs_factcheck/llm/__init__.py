"""All model calls."""

"""Evidence packages: their contents, formats and validation."""

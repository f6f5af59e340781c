"""Find support in files, commits and linked pages for the statements on pages that require evidence."""

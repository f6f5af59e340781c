"""Search files, commits and linked pages for support, on behalf of pages that require evidence."""

"""One module for each library or convention through which Python code declares something."""

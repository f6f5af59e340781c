"""All outside input: the web, files, git and the cache."""

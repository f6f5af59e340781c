"""Look for a plan's changes in a diff. `items` combines the results of `files`, `code` and `descriptions`."""

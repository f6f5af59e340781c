"""Find what a page asserts, and about which project. The rules compare these mentions with the repository."""

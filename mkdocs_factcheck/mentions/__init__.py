"""What a page asserts, and about whom. The rules that need no set-up hold this against the repository."""

"""Plain text: its characters, its words and the ranking of its passages."""

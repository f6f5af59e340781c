"""Find what a page says where it cites a fact, and compare that with the source."""

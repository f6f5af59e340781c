"""Read a page as a plan: sections and steps (`outline`), what each asks for (`changes`), items (`items`)."""

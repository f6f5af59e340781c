"""The Python API that a project offers: its members, their signatures, and the types of expressions."""

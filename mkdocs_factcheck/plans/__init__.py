"""The items of a plan, held against a diff."""

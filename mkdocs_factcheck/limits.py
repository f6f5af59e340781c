"""Bounds on input, well above real use. Past one, the input is refused with a message that names it."""

MEGABYTE = 1_000_000

PAGE_BYTES = 10 * MEGABYTE
SOURCE_BYTES = 25 * MEGABYTE
NESTING = 100
YAML_NODES = 1_000_000
PATTERN_SECONDS = 2
PATTERN_REPEATS = 10_000
MATCHES = 100_000
REDIRECTS = 10
GIT_SECONDS = 120

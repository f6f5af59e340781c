"""Bounds on input, well above real use. docs/security.md says what happens past each one."""

MEGABYTE = 1_000_000

# Larger input is refused with a message that names it.
PAGE_BYTES = 10 * MEGABYTE
SOURCE_BYTES = 25 * MEGABYTE
CODE_BYTES = 2 * MEGABYTE
NESTING = 100
YAML_NODES = 1_000_000
PATTERN_SECONDS = 2
PATTERN_REPEATS = 10_000
MATCHES = 100_000
REDIRECTS = 10
GIT_SECONDS = 120

# A longer code block or command line is skipped by one check, with no message.
CONFIG_SAMPLE_CHARACTERS = 100_000
EXAMPLE_SYNTAX_CHARACTERS = 20_000
COMMAND_LINE_CHARACTERS = 10_000

"""The readers of shell scripts and Dockerfiles."""

from mkdocs_factcheck.codebase.shell import dockerfiles, scripts

READERS = [scripts.READER, dockerfiles.READER]

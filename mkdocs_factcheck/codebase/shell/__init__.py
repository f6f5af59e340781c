"""The environment variables of shell scripts and Dockerfiles."""

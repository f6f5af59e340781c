"""The command lines and lone flags that pages show."""

"""Python source, read with `ast`."""

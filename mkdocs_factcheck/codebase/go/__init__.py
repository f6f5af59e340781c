"""What Go code declares: one module for each library, on top of name resolution and constant folding."""

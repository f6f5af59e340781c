"""What Rust code declares: one module for each library, on top of item lookup and constant folding."""

"""What the plugin's hooks do inside an MkDocs build. Nothing else in the package imports MkDocs."""

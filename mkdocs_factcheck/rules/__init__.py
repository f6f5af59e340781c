"""One small file for each rule. `catalog.py` lists them."""

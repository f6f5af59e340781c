"""What the code declares. The code is parsed, and never run or imported."""

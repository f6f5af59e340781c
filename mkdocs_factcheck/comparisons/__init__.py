"""Compare what pages say with no marker against what the code declares.

Each module here takes one way in which pages refer to the code, such as command lines or tables of
options. Its `compare` returns the findings of several rules, and a confirmation for what is right.
"""

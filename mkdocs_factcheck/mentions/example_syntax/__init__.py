"""Find mistakes in code examples, with one module for each language.

Examples are seldom whole files. They leave parts out, show output and have placeholders, and a parser rejects
all of that. So each module reports only those of its parser's errors that are typical mistakes.
"""

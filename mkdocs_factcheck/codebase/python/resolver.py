# TEMPORARY
from mkdocs_factcheck.codebase.python.selector import PythonSymbols

Python = PythonSymbols

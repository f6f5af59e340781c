"""Find the parameters of the Python class or function that a section is about."""

import re

from mkdocs_factcheck.codebase.index import CodeIndex
from mkdocs_factcheck.codebase.model import Declaration, DeclarationKind
from mkdocs_factcheck.pages import Block, Page

# "class acme.Client(url)", "The Client class", "connect"
_HEADING_WITH_NAME = re.compile(
    r"(?:(?:class|def|The) )?[\w.]*?(?P<name>[A-Za-z]\w+)(?:\(.*| class| function)?"
)


def parameters_of_section(code: CodeIndex, page: Page, block: Block) -> list[Declaration]:
    """Return the parameters and attributes of the class or function in the nearest heading that names one.

    Only those with a default are returned.
    """
    for heading in reversed(page.headings_above(block)):
        named = _HEADING_WITH_NAME.fullmatch(heading)
        definitions = _definitions(code, named["name"]) if named else []
        if definitions:
            return definitions
    return []


def _definitions(code: CodeIndex, name: str) -> list[Declaration]:
    paths: set[str] = set()
    for tree in code.trees:
        for opening in (f"class {name}(", f"class {name}:", f"def {name}("):
            paths.update(tree.paths_containing(opening, ".py"))
    if not paths:
        return []
    symbols = code.in_files(DeclarationKind.SYMBOL, lambda tree, path: path in paths).found
    own_scopes = (f":{name}", f":{name}.__init__")
    return [symbol for symbol in symbols if symbol.default and symbol.parent.endswith(own_scopes)]

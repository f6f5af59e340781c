"""Recognise paths as plans write them."""

import posixpath
import re
from itertools import islice, product

from mkdocs_factcheck.codebase.text_search.source_text import extension
from mkdocs_factcheck.plans.model import FileCategory

PROSE_EXTENSIONS = {"md", "markdown", "mdx", "rst", "txt", "adoc"}
_PROGRAMS = "c cc cjs cpp cs dart ex go java js jsx kt lua mjs mts php py rb rs scala swift ts tsx"
_OTHERS = """
    astro bash bat cfg clj cmake cmd conf csproj css csv cts dockerfile erb exs gif gradle graphql h hcl hpp
    hs htm html ico in ini ipynb j2 jinja jpeg jpg json jsonc jsonl kts less lock mk mod nix pdf pl png po
    prisma properties proto ps1 pyi sass scss sh sql sum svelte svg tf tmpl toml tpl tsv vue webp xml yaml
    yml zig zsh
"""
PROGRAM_EXTENSIONS = set(_PROGRAMS.split())
_EXTENSIONS = PROSE_EXTENSIONS | PROGRAM_EXTENSIONS | set(_OTHERS.split())
_PROSE_NAMES = ("README", "CHANGELOG", "LICENSE", "CONTRIBUTING")
_WELL_KNOWN_NAME = re.compile(
    rf"{'|'.join(_PROSE_NAMES)}|CODEOWNERS|(?:Make|Docker|Gem|Just|Proc|Rake|Jenkins|Pip)file"
    r"|\.(?:\w+(?:ignore|rc)|env(?:\.\w+)?|git(?:attributes|modules)|editorconfig|flake8|\w+-versions?)"
)
_NOT_A_FILE = re.compile(
    r"(?:Node|Next|Vue|Nuxt|Express|React|Three|Chart|D3)\.js|(?:self|this|res|req)\.\w+"
)
_PATH_CHARACTERS = re.compile(r"(?:~/)?[\w./@+*\[\]()-]+")
_POSITION = re.compile(r"(?:::|[:#]~?L?\d).*")  # :12-20, #L12, ::test_name
_ALTERNATIVES = re.compile(r"\{([^{}]*,[^{}]*)\}")
_TEST_PATH = re.compile(r"(?:^|[/_.-])(?:tests?|specs?|conftest|testing|e2e)(?:$|[/_.-])|[a-z]Tests?\.")
_MAX_LENGTH = 400
_MAX_EXPANSIONS = 64


def paths_in(word: str, *, is_path: bool = False) -> list[str]:
    """Return the paths that a word denotes: one, several by `{a,b}`, or none.

    With `is_path`, the context says that the word is a path, whatever it looks like.
    """
    if len(word) > _MAX_LENGTH or "://" in word:
        return []
    paths = []
    for path in _expand_braces(_POSITION.sub("", word.strip()).replace("\\", "/")):
        if path.strip("./") and (is_path or _looks_like_path(path)):
            trailing_slash = "/" if path.endswith("/") else ""
            paths.append(posixpath.normpath(path) + trailing_slash)
    return paths


def _expand_braces(text: str) -> list[str]:
    """Return `a.py` and `b.py` for `{a,b}.py`."""
    pieces = [[piece] for piece in _ALTERNATIVES.split(text)]
    pieces[1::2] = [alternatives.split(",") for [alternatives] in pieces[1::2]]
    return ["".join(map(str.strip, choice)) for choice in islice(product(*pieces), _MAX_EXPANSIONS)]


def _looks_like_path(text: str) -> bool:
    if not _PATH_CHARACTERS.fullmatch(text) or _NOT_A_FILE.fullmatch(text) or not text.strip("./*"):
        return False
    name = posixpath.basename(text)
    if not name:
        return not text.startswith("/")
    return bool(_WELL_KNOWN_NAME.fullmatch(name)) or extension(name) in _EXTENSIONS


def is_prose(path: str) -> bool:
    name = posixpath.basename(path)
    if name.startswith(("requirements", "constraints", "CMakeLists")):
        return False
    return extension(name) in PROSE_EXTENSIONS or name in _PROSE_NAMES


def category_of(path: str) -> FileCategory:
    if is_prose(path):
        return "docs"
    return "tests" if _TEST_PATH.search(path) else "code"


def suffixes_of(path: str) -> list[str]:
    """Return `a/b/c`, `b/c` and `c` for `a/b/c`."""
    parts = path.strip("/").split("/")
    return ["/".join(parts[depth:]) for depth in range(len(parts))]


def folders_of(path: str) -> list[str]:
    """Return `a/` and `a/b/` for `a/b/c`."""
    return [path[: slash.end()] for slash in re.finditer("/", path)]

"""Paths as plans write them."""

import posixpath
import re
from itertools import islice, product

from mkdocs_factcheck.plans.model import Subject

_PROSE = frozenset(["md", "markdown", "mdx", "rst", "txt", "adoc"])
_EXTENSIONS = _PROSE | frozenset(
    """
    astro bash bat c cc cfg cjs clj cmake cmd conf cpp cs csproj css csv cts dart dockerfile erb ex exs gif
    go gradle graphql h hcl hpp hs htm html ico in ini ipynb j2 java jinja jpeg jpg js json jsonc jsonl jsx
    kt kts less lock lua mjs mk mod mts nix pdf php pl png po prisma properties proto ps1 py pyi rb rs sass
    scala scss sh sql sum svelte svg swift tf tmpl toml tpl ts tsv tsx vue webp xml yaml yml zig zsh
    """.split()  # noqa: SIM905
)
_WELL_KNOWN = re.compile(
    r"README|CHANGELOG|LICENSE|CONTRIBUTING|CODEOWNERS|(?:Make|Docker|Gem|Just|Proc|Rake|Jenkins|Pip)file"
    r"|\.(?:\w+(?:ignore|rc)|env(?:\.\w+)?|git(?:attributes|modules)|editorconfig|flake8|\w+-versions?)"
)
# Written like files, and meant as something else.
_NO_FILES = re.compile(r"(?:Node|Next|Vue|Nuxt|Express|React|Three|Chart|D3)\.js|(?:self|this|res|req)\.\w+")
_SIGNS = re.compile(r"[\w./@+*\[\]()-]+")
_LINES = re.compile(r"(?:::|[:#]~?L?\d).*")
_CHOICE = re.compile(r"\{([^{}]*,[^{}]*)\}")
_TEST = re.compile(r"(?:^|[/_.-])(?:tests?|specs?|conftest|testing|e2e)(?:$|[/_.-])|[a-z]Tests?\.")
_MAX_LENGTH = 400
_MAX_CHOICES = 64


def paths_in(text: str, *, is_sure: bool = False) -> list[str]:
    """The paths that a word stands for: one, several by `{a,b}`, or none if it is no path.

    With `is_sure`, the place of the word says that it is a path, whatever it looks like.
    """
    if len(text) > _MAX_LENGTH or "://" in text:
        return []
    text = _LINES.sub("", text.strip()).replace("\\", "/")
    parts = [part.split(",") if index % 2 else [part] for index, part in enumerate(_CHOICE.split(text))]
    choices = ["".join(map(str.strip, choice)) for choice in islice(product(*parts), _MAX_CHOICES)]
    return [_tidy(path) for path in choices if (_could_be_path(path) if is_sure else _looks_like_path(path))]


def _tidy(path: str) -> str:
    return posixpath.normpath(path) + ("/" if path.endswith("/") else "")


def _could_be_path(text: str) -> bool:
    return bool(text.strip("./"))


def _looks_like_path(text: str) -> bool:
    if not _SIGNS.fullmatch(text.removeprefix("~/")) or _NO_FILES.fullmatch(text) or not text.strip("./*"):
        return False
    name = posixpath.basename(text)
    if not name:
        return not text.startswith("/")
    return bool(_WELL_KNOWN.fullmatch(name)) or extension(name) in _EXTENSIONS


def extension(path: str) -> str:
    return posixpath.splitext(path)[1][1:].lower()


def is_prose(path: str) -> bool:
    name = posixpath.basename(path)
    if name.startswith(("requirements", "constraints", "CMakeLists")):
        return False
    return extension(name) in _PROSE or name in ("README", "CHANGELOG", "LICENSE", "CONTRIBUTING")


def subject_of(path: str) -> Subject:
    return "docs" if is_prose(path) else "tests" if _TEST.search(path) else "code"


def tails_of(path: str) -> list[str]:
    """The path, and the path without its first folder, its first two, and so on."""
    parts = path.strip("/").split("/")
    return ["/".join(parts[depth:]) for depth in range(len(parts))]


def ends_with(path: str, tail: str) -> bool:
    """Whether `tail` is the path, or the path without its first folders."""
    return f"/{path.rstrip('/')}".endswith(f"/{tail.rstrip('/')}")

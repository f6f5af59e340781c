"""Find the names on a page that are spelled like environment variables, such as `ACME_CACHE_DIR`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mkdocs_factcheck.findings import Span
from mkdocs_factcheck.mentions import page_kinds
from mkdocs_factcheck.mentions.examples import Example, find_examples
from mkdocs_factcheck.mentions.off_topic import text_around
from mkdocs_factcheck.mentions.subjects import Subjects
from mkdocs_factcheck.pages import Page

NAME = r"[A-Z][A-Z0-9]*+(?>(?:_++[A-Z0-9]++)+)"

_NAME = re.compile(NAME)
# `ACME_DB_*`, `ACME_DB_<NAME>`, `acme.MAX_SIZE` and `docs/READ_ME.md` do not match.
_WHOLE_NAME = re.compile(rf"(?<![\w./<*\ufffc-]){NAME}(?![\w*<\[{{(/>\ufffc]|[.-]\w)")
_CALLED_VARIABLE = re.compile(r"\benv(?:ironment(?:al)?)?\b[ -]?(?:var|setting)|\.env\b", re.IGNORECASE)

_SHELL_ASSIGNMENT = re.compile(
    rf"""
    (?: ^ | [ \t"'] )
    (?: (?P<keyword> export | ENV | -e | --env | setx? ) [ =] ["']? | (?P<powershell> \$[eE]nv: ) )?
    (?P<name>{NAME}) (?(powershell) [ ]? ) =
    """,
    re.VERBOSE | re.MULTILINE,
)
# The entries of `environment` in a Compose file or a workflow, and of `env` in a Kubernetes container.
_YAML_ENTRY = re.compile(
    rf"""^[ \t]*+ (?:-[ ]++)? (?:name:[ ]++["']?(?P<listed>{NAME})["']?[ ]*+(?:\#.*)?$ | (?P<key>{NAME}):)""",
    re.VERBOSE | re.MULTILINE,
)
_YAML_ENVIRONMENT = re.compile(r"^[ \t-]*+(?:env|environment|extraEnv\w*):", re.MULTILINE)
_YAML_LANGUAGES = frozenset({"yaml", "yml"})
_LANGUAGES_WITH_VARIABLES = _YAML_LANGUAGES.union(
    ("", "text", "txt", "env", "dotenv", "ini", "properties", "conf", "dockerfile", "docker"),
    ("sh", "bash", "zsh", "shell", "console", "shell-session", "powershell", "pwsh", "ps1", "bat", "cmd"),
)

_ASSIGNED = re.compile(rf"\b({NAME})=")
_EXPANDED = re.compile(rf"\$(?:\{{|\(|env:)?({NAME})(?! ?=)")
# `os.getenv("API_KEY")`, `process.env.API_KEY`, `!ENV API_KEY`, `secrets.API_KEY`
_READ_BY_SAMPLE = re.compile(
    rf"""(?: (?i:getenv) \( | LookupEnv\( | environ(?:\.get\(|\[) | env::var\( | \benv[.(\[] | !ENV[ ]\[?
           | secrets\. | \bvars\. )
         [ ]? ["']? ({NAME})""",
    re.VERBOSE,
)
_PLACEHOLDER = re.compile(rf"<({NAME})>")


@dataclass(frozen=True, slots=True)
class VariableMention:
    """A name, and its place in the page or in a file that the page includes.

    Attributes:
        offset: Where in the page's source it is, or its code block is.
        is_set_by_example: A code block puts it into the environment, as with `export` or under `env`.
    """

    page: Page
    name: str
    span: Span
    offset: int
    is_set_by_example: bool = False

    @property
    def is_surely_variable(self) -> bool:
        """Whether the page shows or says that it is an environment variable, not a constant or setting."""
        if self.is_set_by_example:
            return True
        texts = [text_around(self.page, self.offset)]
        block = self.page.block_at(self.offset)
        if block:
            texts += self.page.headings_above(block)
        table = self.page.table_at(self.offset)
        if table:
            texts += table.column_titles
        return any(_CALLED_VARIABLE.search(text) for text in texts)


def find_variables(subjects: Subjects, pages: Sequence[Page]) -> Iterator[VariableMention]:
    """Yield the names in prose, headings, tables and code blocks, except those in records of the past."""
    for page in pages:
        for mention in _in_prose(page):
            block = page.block_at(mention.offset)
            if block and not page_kinds.describes_past(subjects.project, page, block):
                yield mention
    for example in find_examples(subjects, pages):
        if example.code.language in _LANGUAGES_WITH_VARIABLES and "_" in example.code.text:
            yield from _in_example(example)


def readers_own_variables(page: Page) -> set[str]:
    """Return the names that the page's own samples read, or that it shows as a placeholder."""
    source = page.source
    names = set(_ASSIGNED.findall(source)) & set(_EXPANDED.findall(source))
    for code in page.code_blocks:
        names.update(_EXPANDED.findall(code.text))
    return names.union(_READ_BY_SAMPLE.findall(source), _PLACEHOLDER.findall(source))


def _in_prose(page: Page) -> Iterator[VariableMention]:
    prose = page.layout.prose
    for name in _NAME.finditer(prose):
        if _WHOLE_NAME.match(prose, name.start()):
            span = page.prose_span(name.start(), name.end())
            yield VariableMention(page, name[0], span, span.start)


def _in_example(example: Example) -> Iterator[VariableMention]:
    code = example.code

    def mention(match: re.Match[str], group: str, *, is_set: bool) -> VariableMention:
        return VariableMention(
            example.page, match[group], code.span(*match.span(group)), code.block.start, is_set
        )

    has_environment = _YAML_ENVIRONMENT.search(code.text) is not None
    for match in _SHELL_ASSIGNMENT.finditer(code.text):
        is_exported = bool(match["keyword"] or match["powershell"])
        yield mention(
            match, "name", is_set=is_exported or has_environment or code.language in ("env", "dotenv")
        )
    if code.language in _YAML_LANGUAGES or has_environment:
        for match in _YAML_ENTRY.finditer(code.text):
            yield mention(match, "listed" if match["listed"] else "key", is_set=has_environment)

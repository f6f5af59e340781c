"""The keys that declare a fact, in the config or in a marker."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from mkdocs_factcheck.config.types import Count, Names, Text
from mkdocs_factcheck.config.validation import StrictModel
from mkdocs_factcheck.errors import FactcheckError

GitQuery = Literal[
    "latest-tag", "tag-date", "first-tag", "first-commit", "last-commit", "commit-count", "contributors"
]


_DECLARATIONS = ("symbol", "env", "option", "setting")
_GIT_FILTERS = ("tag", "paths", "grep", "adding", "since", "until")
_FORBIDDEN_WITH_SOURCE = {
    "url": ("repo", *_DECLARATIONS, *_GIT_FILTERS),
    "file": ("render", "headers", *_GIT_FILTERS),
    "git": ("render", "headers", "css", "key", *_DECLARATIONS, "extract"),
    **dict.fromkeys(_DECLARATIONS, ("render", "headers", *_GIT_FILTERS)),
}
_MUTUALLY_EXCLUSIVE = (("css", "key", *_DECLARATIONS), ("nth", "count"))


class _InvalidId(FactcheckError, ValueError):
    """A ValueError to pydantic, and the package's own error to other callers."""


def check_fact_id(name: str) -> str:
    """Return the id, or raise if it cannot be used as the name of a baseline file."""
    if not re.fullmatch(r"\w[\w.+-]{0,199}", name):
        raise _InvalidId("a fact's id names its baseline file: use letters, digits, `.`, `-` and `_`")
    return name


def _check_url(url: str) -> str:
    if not re.match(r"https?://[^/\s]", url, re.IGNORECASE):
        raise ValueError("should start with http:// or https://")
    return url


def _check_tolerance(text: str) -> str:
    if not re.fullmatch(r"\d+(\.\d+)? ?%?", text):
        raise ValueError("should be a share such as 10%, or an amount such as 5")
    return text


def _check_patterns(patterns: tuple[str, ...]) -> tuple[str, ...]:
    for pattern in patterns:
        if pattern.count("{}") != 1 or pattern.strip() == "{}":
            raise ValueError(f"`{pattern}` should have one {{}} for the value, and some text beside it")
    return patterns


FactId = Annotated[Text, AfterValidator(check_fact_id)]


class FactSpec(StrictModel):
    """Where a fact's value comes from, and how pages are compared with it."""

    url: Annotated[str, AfterValidator(_check_url)] | None = None
    file: str | None = None
    git: GitQuery | None = None
    repo: str | None = None
    render: bool = False
    headers: dict[str, Text | None] = Field(default_factory=dict, repr=False)

    tag: Text | None = None
    paths: Names = ()
    grep: Text | None = None
    adding: Text | None = None
    since: Text | None = None
    until: Text | None = None

    css: str | None = None
    key: Text | None = None
    symbol: str | None = None
    env: Text | None = None
    option: Text | None = None
    setting: Text | None = None
    choices: bool = False
    regex: str | None = None
    extract: str | None = None
    nth: Count | None = None
    count: bool = False

    kind: Literal["number", "version", "date", "text"] | None = None
    unit: Text | None = None
    compare: Literal["at-least", "at-most"] | None = None
    tolerance: Annotated[Text, AfterValidator(_check_tolerance)] | None = None

    citation_files: Names = ()
    citation_globs: Names = ()
    doc_slug: str | None = None
    patterns: Annotated[Names, AfterValidator(_check_patterns)] = ()
    name: Text = ""
    notes: Text = ""

    @property
    def selected_name(self) -> str:
        """What the source calls the value, where a selector names it."""
        return self.symbol or self.key or self.env or self.option or self.setting or ""

    def given(self, *keys: str) -> list[str]:
        """Return the keys, among these, that are set."""
        return [key for key in keys if getattr(self, key)]

    @model_validator(mode="after")
    def _check_combination(self) -> Self:
        sources = self.given("url", "file", "git") or self.given(*_DECLARATIONS)[:1]
        if len(sources) != 1:
            raise ValueError(
                "a fact needs exactly one of `url`, `file` and `git`, "
                "or else one of `env`, `option`, `setting` and `symbol`"
            )
        forbidden = self.given(*_FORBIDDEN_WITH_SOURCE[sources[0]])
        if forbidden:
            raise ValueError(f"`{forbidden[0]}` does not go with `{sources[0]}`")
        for keys in _MUTUALLY_EXCLUSIVE:
            given = self.given(*keys)
            if len(given) > 1:
                raise ValueError(f"use `{given[0]}` or `{given[1]}`, not both")
        if self.choices and not self.given(*_DECLARATIONS):
            raise ValueError("`choices` needs one of `env`, `option`, `setting` and `symbol`")
        if self.patterns and not self.given("citation_files", "citation_globs", "doc_slug"):
            raise ValueError("`patterns` needs `citation_files` or `citation_globs`, to say where to look")
        return self

"""The one schema of options, for the plugin and the command line."""

import re
from dataclasses import dataclass, field
from typing import Annotated, Literal

from .catalog import RULES
from .errors import FactcheckError, did_you_mean
from .findings import Level
from .schema import Strict, Via


class _Invalid(FactcheckError, ValueError):
    """Pydantic gathers it as a ValueError; elsewhere it is the package's own."""


def _positive(number: float) -> float:
    if not number > 0:
        raise ValueError("should be greater than 0")
    return number


def _not_negative(number: int) -> int:
    if number < 0:
        raise ValueError("should be 0 or more")
    return number


def _listed(value: object) -> object:
    return () if value is None else (value,) if isinstance(value, str) else value


def _lowered(value: object) -> object:
    return value.lower() if isinstance(value, str) else value


def _known_rule(name: str) -> str:
    if name not in RULES:
        raise ValueError(f"unknown rule `{name}`{did_you_mean(name, RULES)}")
    return name


def check_fact_id(name: str) -> str:
    if not re.fullmatch(r"\w[\w.+-]{0,199}", name):
        raise _Invalid("a fact's id names its baseline file: use letters, digits, `.`, `-` and `_`")
    return name


def _web_address(url: str) -> str:
    if not re.match(r"https?://[^/\s]", url, re.IGNORECASE):
        raise ValueError("should start with http:// or https://")
    return url


def _tolerance(text: str) -> str:
    if not re.fullmatch(r"\d+(\.\d+)? ?%?", text):
        raise ValueError("should be a share such as 10%, or an amount such as 5")
    return text


def _text(value: object) -> object:
    """YAML types an unquoted date or number; the author meant its text."""
    return value if value is None or isinstance(value, list | dict) else str(value)


Names = Annotated[tuple[str, ...], Via(before=_listed)]
Text = Annotated[str, Via(before=_text)]
RuleId = Annotated[str, Via(after=_known_rule)]
FactId = Annotated[Text, Via(after=check_fact_id)]
Count = Annotated[int, Via(after=_positive)]
Seconds = Annotated[float, Via(after=_positive)]
Whole = Annotated[int, Via(after=_not_negative)]
When = Literal["always", "serve", "never"]
GitQuery = Literal[
    "latest-tag", "tag-date", "first-tag", "first-commit", "last-commit", "commit-count", "contributors"
]


@dataclass(frozen=True)
class FactSpec(Strict):
    """Where a fact's value comes from, and how pages are held against it."""

    url: Annotated[str, Via(after=_web_address)] | None = None
    file: str | None = None
    git: GitQuery | None = None
    repo: str | None = None
    render: bool = False
    headers: dict[str, Text | None] = field(default_factory=dict, repr=False)

    tag: Text | None = None
    paths: Names = ()
    grep: Text | None = None
    adding: Text | None = None
    since: Text | None = None
    until: Text | None = None

    css: str | None = None
    key: Text | None = None
    symbol: str | None = None
    regex: str | None = None
    extract: str | None = None
    nth: Count | None = None
    count: bool = False

    kind: Literal["number", "version", "date", "text"] | None = None
    unit: Text | None = None
    compare: Literal["at-least", "at-most"] | None = None
    tolerance: Annotated[Text, Via(after=_tolerance)] | None = None

    citation_files: Names = ()
    citation_globs: Names = ()
    doc_slug: str | None = None
    name: Text = ""
    notes: Text = ""

    def given(self, *keys: str) -> list[str]:
        return [key for key in keys if getattr(self, key)]

    def __post_init__(self) -> None:
        if len(sources := self.given("url", "file", "git")) != 1:
            raise ValueError("a fact needs exactly one of `url`, `file` and `git`")
        foreign = {
            "url": ("repo", "symbol", *_GIT_FILTERS),
            "file": ("render", "headers", *_GIT_FILTERS),
            "git": ("render", "headers", "css", "key", "symbol", "extract"),
        }
        if strays := self.given(*foreign[sources[0]]):
            raise ValueError(f"`{strays[0]}` does not go with `{sources[0]}`")
        for rivals in (("css", "key", "symbol"), ("nth", "count")):
            if len(both := self.given(*rivals)) > 1:
                raise ValueError(f"use `{both[0]}` or `{both[1]}`, not both")


_GIT_FILTERS = ("tag", "paths", "grep", "adding", "since", "until")


@dataclass(frozen=True)
class VagueOptions(Strict):
    phrases: Names = ()
    allow: Names = ()
    strict: bool = False


@dataclass(frozen=True)
class PlanOptions(Strict):
    path: str
    base: Text | None = None


@dataclass(frozen=True)
class VerifyOptions(Strict):
    send_evidence: bool = False


@dataclass(frozen=True)
class Options(Strict):
    """The `factcheck` entry of `plugins`."""

    enabled: bool = True
    rules: dict[RuleId, Annotated[Level, Via(before=_lowered)]] = field(default_factory=dict)
    include: Names | None = None
    exclude: Names = ()
    vague: VagueOptions = field(default_factory=VagueOptions)

    facts: dict[FactId, FactSpec] = field(default_factory=dict)
    facts_file: str = "rules.config.json"
    baseline_dir: str = "fact-drift-baseline"

    repos: dict[str, str] | str = field(default_factory=dict)
    releases: Count | Literal["all"] = 5
    require_evidence: Names = ()
    evidence: Names = ()
    plans: tuple[PlanOptions, ...] = ()
    verify: VerifyOptions = field(default_factory=VerifyOptions)

    offline: bool = False
    ci: bool = False
    cache_ttl: Whole = 3600
    cache_dir: str = ".cache/plugin/factcheck"
    grace_days: Whole = 0
    allow_hosts: Names = ()
    timeout: Seconds = 20
    deadline: Seconds = 120
    concurrency: Count = 128
    host_concurrency: Count = 4

    model: str = "claude-sonnet-5-6"
    base_url: str | None = None
    model_timeout: Seconds = 120

    report: When = "always"
    report_path: str = "factcheck-report"
    report_nav: bool = True
    annotate: When = "serve"

    def level(self, rule: str) -> Level:
        return self.rules.get(rule, RULES[rule].level)


@dataclass(frozen=True)
class PageOptions(Strict):
    """The `factcheck` key of a page's front matter."""

    ignore: Annotated[tuple[RuleId, ...], Via(before=_listed)] = ()
    require_evidence: bool = False
    publication_ready: bool = False
    confidential: bool = False

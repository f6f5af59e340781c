"""The one schema of options, for the plugin and the command line."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from .catalog import RULES
from .errors import FactcheckError, did_you_mean
from .findings import Level

M = TypeVar("M", bound=BaseModel)


class _Invalid(FactcheckError, ValueError):
    """Pydantic gathers it as a ValueError; elsewhere it is the package's own."""


def validate(model: type[M], data: object, where: str) -> M:
    """Read `data` as `model`, or raise one line that names `where` and the first thing wrong there."""
    try:
        return model.model_validate(data)
    except ValidationError as invalid:
        # The input is never echoed: it may be a token.
        error = invalid.errors()[0]
        key = ".".join(str(part) for part in error["loc"] if re.fullmatch(r"[\w.$-]+", str(part)))
        problem = re.sub(r"^Value error, |^Input | or instance of \w+$", "", error["msg"])
        raise FactcheckError(": ".join(filter(None, (where, key, problem)))) from None


def _listed(value: object) -> object:
    return () if value is None else (value,) if isinstance(value, str) else value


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


Names = Annotated[tuple[str, ...], BeforeValidator(_listed)]
Text = Annotated[str, BeforeValidator(_text)]
RuleId = Annotated[str, AfterValidator(_known_rule)]
FactId = Annotated[Text, AfterValidator(check_fact_id)]
When = Literal["always", "serve", "never"]
GitQuery = Literal[
    "latest-tag", "tag-date", "first-tag", "first-commit", "last-commit", "commit-count", "contributors"
]


class Schema(BaseModel):
    """Settings that people write: frozen, and strict about unknown keys."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _only_known_keys(cls, data: Any) -> Any:
        if not isinstance(data, Mapping):
            return data
        for key in data:
            if key not in cls.model_fields:
                raise ValueError(f"unknown key `{key}`{did_you_mean(str(key), cls.model_fields)}")
        return {key: value for key, value in data.items() if value is not None}


class FactSpec(Schema):
    """Where a fact's value comes from, and how pages are held against it."""

    url: Annotated[str, AfterValidator(_web_address)] | None = None
    file: str | None = None
    git: GitQuery | None = None
    repo: str | None = None
    render: bool = False
    headers: dict[str, Text | None] = Field(default={}, repr=False)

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
    nth: Annotated[int, Field(ge=1)] | None = None
    count: bool = False

    kind: Literal["number", "version", "date", "text"] | None = None
    compare: Literal["at-least", "at-most"] | None = None
    tolerance: Annotated[Text, AfterValidator(_tolerance)] | None = None

    citation_files: Names = ()
    citation_globs: Names = ()
    doc_slug: str | None = None
    name: Text = ""
    notes: Text = ""

    def given(self, *keys: str) -> list[str]:
        return [key for key in keys if getattr(self, key)]

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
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
        return self


_GIT_FILTERS = ("tag", "paths", "grep", "adding", "since", "until")


class VagueOptions(Schema):
    phrases: Names = ()
    allow: Names = ()
    strict: bool = False


class PlanOptions(Schema):
    path: str
    base: Text | None = None


class VerifyOptions(Schema):
    send_evidence: bool = False


class Options(Schema):
    """The `factcheck` entry of `plugins`."""

    enabled: bool = True
    rules: dict[RuleId, Level] = {}
    include: Names | None = None
    exclude: Names = ()
    vague: VagueOptions = Field(default_factory=VagueOptions.model_construct)

    facts: dict[FactId, FactSpec] = {}
    facts_file: str = "rules.config.json"
    baseline_dir: str = "fact-drift-baseline"

    repos: dict[str, str] | str = {}
    releases: Annotated[int, Field(ge=1)] | Literal["all"] = 5
    require_evidence: Names = ()
    evidence: Names = ()
    plans: tuple[PlanOptions, ...] = ()
    verify: VerifyOptions = Field(default_factory=VerifyOptions.model_construct)

    offline: bool = False
    ci: bool = False
    cache_ttl: int = Field(default=3600, ge=0)
    cache_dir: str = ".cache/plugin/factcheck"
    grace_days: int = Field(default=0, ge=0)
    allow_hosts: Names = ()
    timeout: float = Field(default=20, gt=0)
    deadline: float = Field(default=120, gt=0)
    concurrency: int = Field(default=64, ge=1)
    host_concurrency: int = Field(default=4, ge=1)

    model: str = "claude-sonnet-5-6"
    base_url: str | None = None
    model_timeout: float = Field(default=120, gt=0)

    report: When = "always"
    report_path: str = "factcheck-report"
    report_nav: bool = True
    annotate: When = "serve"

    def level(self, rule: str) -> Level:
        return self.rules.get(rule, RULES[rule].level)


class PageOptions(Schema):
    """The `factcheck` key of a page's front matter."""

    ignore: Annotated[tuple[RuleId, ...], BeforeValidator(_listed)] = ()
    require_evidence: bool = False
    publication_ready: bool = False
    confidential: bool = False

"""The options, for the plugin and the command line alike."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from mkdocs_factcheck.config.fact_spec import FactId, FactSpec
from mkdocs_factcheck.config.types import Count, Names, Seconds, Text, Whole, as_tuple
from mkdocs_factcheck.config.validation import StrictModel
from mkdocs_factcheck.findings import Level
from mkdocs_factcheck.rule_ids import RULE_IDS, unknown_rule_message


def _check_rule_id(name: str) -> str:
    if name not in RULE_IDS:
        raise ValueError(unknown_rule_message(name))
    return name


def _lowercase(value: object) -> object:
    return value.lower() if isinstance(value, str) else value


RuleId = Annotated[str, AfterValidator(_check_rule_id)]
LevelName = Annotated[Level, BeforeValidator(_lowercase)]
When = Literal["always", "serve", "never"]


class VagueOptions(StrictModel):
    phrases: Names = ()
    allow: Names = ()
    strict: bool = False


class PlanOptions(StrictModel):
    path: str
    base: Text | None = None


class Reference(StrictModel):
    """An entry of `references`: the pages matching `page` document the code matching `source`."""

    page: str
    source: Names


class VerifyOptions(StrictModel):
    send_evidence: bool = False


class Options(StrictModel):
    """The `factcheck` entry of `plugins`."""

    enabled: bool = True
    rules: dict[RuleId, LevelName] = Field(default_factory=dict)
    include: Names | None = None
    exclude: Names = ()
    vague: VagueOptions = Field(default_factory=VagueOptions)

    facts: dict[FactId, FactSpec] = Field(default_factory=dict)
    facts_file: str = "rules.config.json"
    baseline_dir: str = "fact-drift-baseline"

    references: tuple[Reference, ...] = ()
    known_names: Names = ()
    since: Text | None = None

    repos: dict[str, str] | str = Field(default_factory=dict)
    releases: Count | Literal["all"] = 5
    require_evidence: Names = ()
    evidence: Names = ()
    plans: tuple[PlanOptions, ...] = ()
    verify: VerifyOptions = Field(default_factory=VerifyOptions)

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

    def ignores(self, rule_id: str) -> bool:
        """Whether the site has switched the rule off."""
        return self.rules.get(rule_id) is Level.IGNORE


class PageOptions(StrictModel):
    """The `factcheck` key of a page's front matter."""

    ignore: Annotated[tuple[RuleId, ...], BeforeValidator(as_tuple)] = ()
    require_evidence: bool = False
    publication_ready: bool = False
    confidential: bool = False

"""Baselines: each fact's remembered value, committed as one small file."""

from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import date
from pathlib import Path

from mkdocs_factcheck.config.types import Text
from mkdocs_factcheck.config.validation import validate
from mkdocs_factcheck.errors import FactcheckError, SourceError
from mkdocs_factcheck.facts.declared import Fact
from mkdocs_factcheck.files import absolute, read_json, write_json
from mkdocs_factcheck.findings import relative
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.sources.web.addresses import redact_url
from mkdocs_factcheck.values import read_date


@dataclass(frozen=True, slots=True)
class Baseline:
    """A fact's stored value.

    `page_hash` is the hash of the page and instruction from which a model read the value.
    """

    value: Text
    source_url: str
    captured_at: Text
    quote: str | None = None
    provenance: str | None = None
    page_hash: str | None = None

    def __post_init__(self) -> None:
        if not self.value:
            raise ValueError("`value` is empty")

    @property
    def captured(self) -> date | None:
        day = read_date(self.captured_at)
        return day.days[0] if day and day.days else None


def baseline_file(project: Project, fact: Fact) -> Path:
    return absolute(project.root / project.options.baseline_dir / f"{fact.id}.json")


def load_baseline(project: Project, fact: Fact) -> Baseline | None:
    """Return the fact's baseline, or None if it is missing or was taken from another source.

    Raises SourceError if the file is damaged.
    """
    file = baseline_file(project, fact)
    project.watched.add(file)
    if not file.exists():
        return None
    try:
        baseline = validate(Baseline, read_json(file, parse_float=str), relative(file))
    except FactcheckError as error:
        advice = f"restore it, or run `mkdocs-factcheck baseline --target {fact.id}`"
        raise SourceError(f"the baseline is damaged ({error}); {advice}") from None
    source = baseline.source_url.strip()
    if fact.spec.url:
        source = redact_url(source)
    return baseline if source == fact.source else None


def save_baseline(project: Project, fact: Fact, baseline: Baseline) -> None:
    """Write the baseline, keeping any unknown keys that its file already has."""
    file = baseline_file(project, fact)
    own = asdict(baseline)
    content = {key: value for key, value in own.items() if value is not None}
    with suppress(SourceError):
        stored = read_json(file)
        if isinstance(stored, dict):
            content |= {key: value for key, value in stored.items() if key not in own}
    write_json(file, content)


def warning_if_ignored(project: Project, fact: Fact) -> str | None:
    """Return a warning if git ignores the fact's baseline, so that CI would never see it."""
    folder = project.options.baseline_dir
    with suppress(SourceError):
        if project.repository.run("check-ignore", "--", str(baseline_file(project, fact)), ok=(0, 1)):
            return f"git ignores {folder}, so CI will see no baselines; stop ignoring it"
    return None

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
from mkdocs_factcheck.values import read_date


@dataclass(frozen=True, slots=True)
class Baseline:
    """`page_hash` is that of the page and instruction from which a model read the value."""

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


def file_of(project: Project, fact: Fact) -> Path:
    return absolute(project.root / project.options.baseline_dir / f"{fact.id}.json")


def load(project: Project, fact: Fact) -> Baseline | None:
    """The fact's baseline. One from another source is none; a damaged one raises SourceError."""
    file = file_of(project, fact)
    project.watched.add(file)
    if not file.exists():
        return None
    try:
        baseline = validate(Baseline, read_json(file, parse_float=str), relative(file))
    except FactcheckError as error:
        raise SourceError(
            f"the baseline is damaged ({error}); restore it, "
            f"or run `mkdocs-factcheck baseline --target {fact.id}`"
        ) from None
    return baseline if baseline.source_url.strip() in (fact.source, fact.spec.url) else None


def save(project: Project, fact: Fact, baseline: Baseline) -> None:
    """Keys that others have added to the file stay."""
    file, own, others = file_of(project, fact), asdict(baseline), {}
    with suppress(SourceError, AttributeError):
        others = {key: value for key, value in read_json(file).items() if key not in own}
    write_json(file, {key: value for key, value in own.items() if value is not None} | others)


def ignored_by_git(project: Project, fact: Fact) -> str | None:
    """A warning, if CI would never see the fact's baseline."""
    with suppress(SourceError):
        if project.repository.run("check-ignore", "--", str(file_of(project, fact)), ok=(0, 1)):
            return (
                f"git ignores {project.options.baseline_dir}, so CI will see no baselines; stop ignoring it"
            )
    return None

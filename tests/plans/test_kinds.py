"""A name in the diff is not yet the thing that an item asks for. The cases are in test_kinds.txt."""

import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest

from mkdocs_factcheck.config.site import load_site
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.plans.audit import audit_page
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.sources.git.diff import Diff
from tests.support.site import Site

SCHEMA = {"db/1.sql": "CREATE TABLE users (\n  id int,\n  nick text\n);\n"}


class Case(NamedTuple):
    item: str
    base: dict[str, str]
    head: dict[str, str]
    is_delivered: bool


def read_cases():
    for paragraph in Path(__file__).with_suffix(".txt").read_text("utf-8").split("\n\n")[1:]:
        (_, item), (_, path), *states = (line.split(" ", 1) for line in paragraph.splitlines())
        files = [(label, {path: text.replace("⏎", "\n") + "\n"}) for label, text in states]
        base = SCHEMA | dict(files).get("base", {})
        yield from (Case(item, base, head, label == "work") for label, head in files if label != "base")


CASES = list(read_cases())


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Each case has a branch of two commits."""
    site, stream = Site(tmp_path_factory.mktemp("kinds") / "acme"), []
    for number, case in enumerate(CASES):
        for files in (case.base, case.head):
            stream.append(
                f"commit refs/heads/case-{number}\ncommitter Acme <a@example.com> 0 +0000\ndata 0\n"
            )
            stream += [f"M 644 inline {path}\ndata <<END\n{text}END\n" for path, text in files.items()]
    subprocess.run(
        ["git", "fast-import", "--quiet"], cwd=site.root, input="".join(stream).encode(), check=True
    )
    return Project(load_site(site.root / "mkdocs.yml"))


@pytest.mark.parametrize(("number", "case"), list(enumerate(CASES)), ids=[case.item for case in CASES])
def test_only_the_named_kind_of_thing_delivers_an_item(project, number, case):
    diff = Diff(project.repository, "base", f"case-{number}~1", f"case-{number}")
    (row,) = audit_page(project, Page.parse(project.root / "plan.md", f"- [ ] {case.item}\n"), diff).rows
    assert row.result.status.is_delivered == case.is_delivered, (case.head, row.result.evidence)

"""How much a ledger adds to a build: python benchmarks/ledger.py [CLAIMS]

The site has 50 claims a page. Each has two passes and an approval, but for one in 50, which is left
unconfirmed. Every five claims share two saved sources of 50 kB each. Every page has lost one sentence since
it was verified, so the search for moved sentences runs too. Other work on the machine only ever adds time, so
the quickest builds of each kind are compared.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from mkdocs_factcheck.claims.ledger import Ledger, committed_ledger
from mkdocs_factcheck.claims.records import PASSES, EvidenceItem, PassResult, Review
from mkdocs_factcheck.claims.statements import Statement
from mkdocs_factcheck.config.site import load_site
from mkdocs_factcheck.project import Project

PER_PAGE, RUNS = 50, 9
NOW = "2026-01-05T12:00:00Z"


def make_pass(ledger: Ledger, name: str, statement: Statement, number: int) -> PassResult:
    url = f"https://{name}.example/{statement.page.file.stem}/{number // 5}"
    item = EvidenceItem(
        url=url,
        quote=f"The {name} register: {statement.text}",
        relevance="The register of the yard gives the same number for the same years.",
        stance="supports",
        role="primary",
        saved=ledger.archive.save(url.encode().ljust(50_000), "text/html", NOW),
    )
    return PassResult(
        model="none",
        verdict="verified" if number else "uncertain",
        confidence="high",
        reasoning="The register lists each launch by year, and the launches add up to that.",
        evidence=(item,),
        elements=("actor", "amount", "time"),
    )


def make_site(root: Path, claims: int) -> None:
    (root / "docs").mkdir()
    (root / "mkdocs.yml").write_text("site_name: Acme\nplugins: [factcheck]\n")
    pages = {
        root / f"docs/page{first}.md": [
            f"Yard {number} of the company launched {number * 7} ships in its first ten years."
            for number in range(first, first + PER_PAGE)
        ]
        for first in range(0, claims, PER_PAGE)
    }
    for file, sentences in pages.items():
        file.write_text("\n\n".join(["# Yards", *sentences]))
    with Project(load_site(root / "mkdocs.yml")) as project:
        ledger = committed_ledger(project)
        for file in pages:
            page_claims = ledger.claims_for(project.page(file))
            with ledger.editing(page_claims):
                for number, statement in enumerate(page_claims.statements[1:]):
                    page_claims.add(
                        statement,
                        statement.text,
                        category="quantitative",
                        found_by="claude",
                        review=Review(decision="approved", by="Editor", at=NOW) if number else None,
                        **{name: make_pass(ledger, name, statement, number) for name in PASSES},
                    )
    for file, sentences in pages.items():
        file.write_text("\n\n".join(["# Yards", *sentences[:-1]]))


class Timing(NamedTuple):
    """The seconds of one build."""

    clock: float
    processor: float


def build(root: Path) -> Timing:
    clock, before = time.perf_counter(), os.times()
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "--strict", "--quiet"], cwd=root, check=True)
    after = os.times()
    processor = after.children_user + after.children_system - before.children_user - before.children_system
    return Timing(time.perf_counter() - clock, processor)


def main(claims: int) -> None:
    bare, first, later = [], [], []
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        make_site(root, claims)
        ledger, aside = root / "factcheck", root / "aside"
        build(root)
        for _ in range(RUNS):
            ledger.rename(aside)
            bare.append(build(root))
            aside.rename(ledger)
            for copy in (ledger / "sources").iterdir():  # As after a checkout, each is hashed again.
                copy.touch()
            first.append(build(root))
            later.append(build(root))
    for what, builds in (("a first build", first), ("later builds", later)):
        clock = min(timing.clock for timing in builds) - min(timing.clock for timing in bare)
        processor = min(timing.processor for timing in builds) - min(timing.processor for timing in bare)
        print(f"{claims:,} claims add {clock:.2f} s to {what}; {processor:.2f} s of processor time")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 5000)

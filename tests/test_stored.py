"""What users have committed opens in every later release.

Each folder in `stored` is a site whose files were written in the format of that number. None is ever edited.
"""

import shutil
from pathlib import Path

import pytest

from mkdocs_factcheck.claims import ledger_files
from mkdocs_factcheck.plans.pins import JudgingText
from tests.support.claims import LEDGER, listed_claims


@pytest.fixture(params=sorted(Path(__file__).with_name("stored").iterdir()), ids=lambda folder: folder.name)
def stored(site, request):
    shutil.copytree(request.param, site.root, dirs_exist_ok=True)
    return site


def test_baselines_accepted_findings_and_approvals_still_hold(stored):
    report = stored.check(offline=True)
    assert [finding.text for finding in report.findings] == ["10"]
    assert [(fact.status, fact.baseline) for fact in report.facts] == [("UNCHECKED", "10 GB")]
    assert [finding.text for finding in report.accepted] == ["a few days"]
    assert report.ok


def test_the_ledger_is_read_whole(stored):
    assert [(claim["verdict"], claim["human_review"]) for claim in listed_claims(stored, "--all")] == [
        ("verified", "approved"),
        ("contradicted", "approved"),
        ("verified", "approved"),
        ("contradicted", "rejected"),
    ]
    ledger_files.write(stored.root / "again.json", ledger_files.read(stored.root / LEDGER))
    assert stored.read("again.json").splitlines() == stored.read(LEDGER).splitlines()


def test_the_saved_evidence_can_be_exported(stored):
    export = stored.cli("export", "docs/index.md", "--out", "out", "--strict-provenance")
    assert "Ready to publish" in export.output
    assert stored.cli("export", "--validate", "out").exit_code == 0


def test_the_judging_text_is_still_pinned(stored):
    assert JudgingText.read(stored.root, stored.root / "judging.md").is_pinned()

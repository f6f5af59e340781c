"""What users have committed opens in every later release.

Each folder in `stored` is a site whose files were written in the format of that number. None is ever edited.
"""

import json
import shutil
from pathlib import Path

import pytest

from mkdocs_factcheck.claims import ledger_files
from mkdocs_factcheck.claims.records import READABLE_FORMATS
from mkdocs_factcheck.plans.pins import JudgingText
from tests.support.claims import claim_findings, listed_claims

STORED = Path(__file__).with_name("stored")


@pytest.fixture(params=sorted(STORED.iterdir()), ids=lambda folder: folder.name)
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
    claims = listed_claims(stored, "docs/index.md", "--all")
    assert [(claim["verdict"], claim["human_review"]) for claim in claims] == [
        ("verified", "approved"),
        ("contradicted", "approved"),
        ("verified", "approved"),
        ("contradicted", "rejected"),
    ]
    for file in stored.root.glob("factcheck/claims/docs/*.json"):
        ledger_files.write(stored.root / "again.json", ledger_files.read(file))
        assert stored.read("again.json").splitlines() == file.read_text("utf-8").splitlines()


@pytest.mark.parametrize("number", READABLE_FORMATS)
def test_each_format_of_the_ledger_has_a_site(number):
    files = STORED.glob(f"{number}/factcheck/claims/docs/*.json")
    assert number in [json.loads(file.read_bytes())["format"] for file in files]


def test_a_verdict_of_format_2_is_still_tied_to_its_code_and_its_markup(site):
    shutil.copytree(STORED / "2", site.root, dirs_exist_ok=True)
    site.configure(offline=True)
    site.write("acme/client.go", site.read("acme/client.go").replace("30", "45"))
    site.write("docs/client.md", site.read("docs/client.md").replace("10<sup>3</sup>", "103"))
    assert sorted(claim_findings(site)) == [
        ("claim-outdated", "warn", "A request gives up after 30 seconds."),
        ("claim-unreviewed", "warn", "A reply has at most 103 items."),
    ]


def test_the_saved_evidence_can_be_exported(stored):
    export = stored.cli("export", "docs/index.md", "--out", "out", "--strict-provenance")
    assert "Ready to publish" in export.output
    assert stored.cli("export", "--validate", "out").exit_code == 0


def test_the_judging_text_is_still_pinned(stored):
    assert JudgingText.read(stored.root, stored.root / "judging.md").is_pinned()

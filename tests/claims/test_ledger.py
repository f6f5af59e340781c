"""What the build makes of the committed verdicts."""

import subprocess
import sys

import pytest

from mkdocs_factcheck.claims.origins import count_independent
from tests.support.claims import LEDGER, claim_findings, edit_ledger, listed_claims, review, verify

CLAIM = "Acme shipped 40 rockets in 2019."
REFUTED = [("claim-refuted", "warn", CLAIM)]


@pytest.fixture
def refuted(site, checker):
    site.page(f"# Acme\n\nIt is nice. {CLAIM}\n")
    checker.refutes(CLAIM)
    verify(site)


@pytest.fixture
def verified(site, checker):
    site.page(CLAIM)
    checker.confirms(CLAIM)
    verify(site)
    assert claim_findings(site) == []


def test_the_check_shows_both_passes_with_no_key_and_no_network(site, refuted, claude, web, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    before = len(claude.requests), len(web.requests), site.read(LEDGER)
    [finding] = site.findings("claim-refuted")
    assert (finding.line, finding.column, finding.text) == (3, 13, CLAIM)
    assert [(item.label, item.source, item.quote) for item in finding.evidence] == [
        (f"{name} (refuted, high)", f"{web.url}/source0", "The register says otherwise.")
        for name in ("research", "verification")
    ]
    assert (len(claude.requests), len(web.requests), site.read(LEDGER)) == before


@pytest.mark.parametrize(
    ("page", "keeps"),
    [
        (f"# Other\n\n- First.\n- {CLAIM}\n", True),
        ("Acme *shipped* [40](https://example.com)<!-- x -->\r\nrockets in\xa02019.\r\n", True),
        ("Acme shipped 41 rockets in 2019.", False),
        ("Acme shipped 40 rockets in 2019, they say.", False),
        (f"```\n{CLAIM}\n```", False),
    ],
)
def test_a_verdict_is_tied_to_the_words_of_its_sentence(site, refuted, page, keeps):
    site.page(page)
    assert len(site.findings("claim-refuted")) == keeps


def test_a_changed_formula_is_an_edit(site, checker):
    site.page(r"In 2019 the yield was \(x = 5\).")
    checker.refutes("yield")
    verify(site)
    assert len(site.findings("claim-refuted")) == 1
    site.page(r"In 2019 the yield was \(x = 6\).")
    assert site.findings("claim-refuted") == []


def test_a_row_keeps_its_verdict_only_while_all_its_cells_stay(site, checker):
    table = "| | Plan | Storage |\n|---|---|---|\n| | {} | 10 GB |\n"
    site.page(table.format("Free"))
    checker.refutes("10 GB")
    verify(site)
    assert [finding.text for finding in site.findings("claim-refuted")] == ["Free | 10 GB"]
    site.page(table.format("Team"))
    assert claim_findings(site) == []


def test_a_sentence_takes_its_verdict_to_another_page(site, refuted, checker):
    site.write("docs/other.md", f"# Other\n\n{CLAIM}\n")
    assert [finding.path for finding in site.findings("claim-refuted")] == ["docs/index.md"]
    site.page("# Acme\n\nIt is nice.\n")
    assert [finding.rule for finding in site.check("docs/other.md").findings] == ["claim-refuted"]
    verify(site)
    assert checker.asked() == [CLAIM]
    assert review(site, "approve", listed_claims(site)[0]["id"]).exit_code == 0
    assert claim_findings(site) == []


def test_a_renamed_page_takes_its_file_along(site, refuted, claude):
    (site.root / "docs/index.md").rename(site.root / "docs/über uns.md")
    assert claim_findings(site) == REFUTED
    claude.requests.clear()
    verify(site)
    assert claude.calls == []
    assert [file.name for file in (site.root / "factcheck/claims/docs").iterdir()] == ["über uns.md.json"]


def test_the_damaged_file_of_a_renamed_page_does_not_let_its_verdicts_lapse(site, refuted):
    (site.root / "docs/index.md").rename(site.root / "docs/new.md")
    site.write(LEDGER, site.read(LEDGER)[:-20])
    [finding] = [item for item in site.findings("cannot-check") if LEDGER in item.problem]
    assert finding.level == "warn"


def test_a_renamed_page_that_is_also_copied_has_its_verdicts_twice(site, refuted):
    site.write("docs/copy.md", site.read())
    (site.root / "docs/index.md").rename(site.root / "docs/new.md")
    assert verify(site).exit_code == 1
    assert claim_findings(site) == REFUTED * 2


def test_the_same_words_under_two_headings_are_two_claims(site, checker):
    site.page("## Timeout\n\nThe default is 30.\n")
    checker.refutes("30")
    verify(site)
    site.page("## Timeout\n\nThe default is 30.\n\n## Retries\n\nThe default is 30.\n")
    checker.confirms("30")
    verify(site)
    assert [(claim["line"], claim["verdict"]) for claim in listed_claims(site)] == [
        (3, "contradicted"),
        (7, "verified"),
    ]


def test_a_page_above_the_config_has_its_file_inside_the_ledger(site, checker):
    site.write("README.md", CLAIM)
    site.write("web/docs/index.md", "Hello.")
    site.write("web/mkdocs.yml", site.read("mkdocs.yml"))
    checker.refutes(CLAIM)
    verify(site, "README.md", "-f", "web/mkdocs.yml")
    assert (site.root / "web/factcheck/claims/__parent__/README.md.json").exists()
    assert "README.md:1:1: claim-refuted" in site.cli("check", "-f", "web/mkdocs.yml").output


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (
            lambda claim: claim["sift"].update(confidence="high"),
            "confidence is recorded as high, above the cap",
        ),
        (lambda claim: claim["sift"].update(confidence_cap="high"), "cap is recorded as high"),
        (lambda claim: claim.update(verdict="disputed"), "verdict is recorded as disputed"),
        (lambda claim: claim["sift"].update(verdict="contradicted"), "verdict is recorded as contradicted"),
        (lambda claim: claim["research"]["evidence"][0].update(quote="Better words."), "checksum"),
        (lambda claim: claim.update(review={"decision": "approved", "by": "Desk", "at": "now"}), "checksum"),
    ],
)
def test_an_edit_by_hand_is_a_finding_that_only_a_new_verdict_clears(site, verified, change, problem):
    edit_ledger(site, change)
    [finding] = site.findings("claim-unverified")
    assert (finding.level, problem in finding.problem) == ("warn", True)
    assert review(site, "approve", listed_claims(site)[0]["id"]).exit_code == 2
    assert site.cli("export", "docs/index.md", "--out", "package").exit_code == 2
    verify(site)
    assert claim_findings(site) == []


def test_altered_evidence_is_a_finding_and_is_fetched_again(site, verified):
    [copy] = (site.root / "factcheck/sources").glob("*.html")
    copy.write_bytes(copy.read_bytes().replace(b"confirms", b"disputes"))
    [finding] = site.findings("claim-unverified")
    assert (finding.level, f"{copy.name} was altered" in finding.problem) == ("warn", True)
    verify(site)
    assert claim_findings(site) == []
    copy.unlink()
    assert claim_findings(site) == [("claim-unverified", "info", CLAIM)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"format": 3, "verdicts": []}', "upgrade mkdocs-factcheck"),
        ('{\n<<<<<<< HEAD\n"format": 1\n=======\n', "merge conflict"),
        ('{"format": 1, "claims": [{"id": 5}]}', "claims.0.id"),
        ("[]", LEDGER),
        ("", "invalid JSON"),
    ],
)
def test_a_ledger_that_cannot_be_read_fails_and_is_left_alone(site, refuted, content, cause):
    site.write(LEDGER, content)
    [finding] = [item for item in site.findings("cannot-check") if LEDGER in item.problem]
    assert (finding.level, cause in finding.problem) == ("warn", True)
    assert (verify(site).exit_code, site.read(LEDGER)) == (2, content)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_ledger_saved_by_a_windows_editor_still_reads(site, refuted, encoding):
    site.write(LEDGER, site.read(LEDGER).replace("\n", "\r\n").encode(encoding))
    assert claim_findings(site) == REFUTED


@pytest.mark.parametrize("autocrlf", ["true", "input"])
def test_saved_evidence_survives_the_conversion_of_line_ends(site, verified, autocrlf):
    site.git("config", "core.autocrlf", autocrlf)
    site.write(".gitattributes", "* text=auto\n")
    site.commit()
    site.git("rm", "-r", "factcheck", "docs")
    site.git("reset", "--hard")
    assert claim_findings(site) == []


def test_branches_that_verify_and_review_different_pages_merge(site, checker):
    checker.confirms("rockets")
    site.write(".gitignore", "fact-check-*\n")
    site.commit()
    for number in (1, 2):
        site.git("switch", "-c", f"page{number}", "main")
        page = site.write(f"docs/page{number}.md", f"Acme shipped {number}0 rockets in 2019.")
        verify(site, page)
        review(site, "approve", listed_claims(site, page)[0]["id"])
        site.commit()
    site.git("merge", "page1", "-m", "Merge")
    assert [claim["human_review"] for claim in listed_claims(site)] == ["approved"] * 2
    assert claim_findings(site) == []


def test_a_site_without_a_ledger_loads_none_of_its_code(site):
    script = "import mkdocs_factcheck as m, sys; m.check(); print([n for n in sys.modules if 'claims.' in n])"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert loaded.stdout.strip() == "['mkdocs_factcheck.claims.check']"


@pytest.mark.parametrize(
    ("one", "other", "count"),
    [
        ("https://www.example.com/a", "http://blog.EXAMPLE.com:8080/b", 1),
        ("https://example.com/a", "https://web.archive.org/web/2020id_/https://example.com/a", 1),
        ("https://example.com/a", "https://example.com./b", 1),
        ("file:a.md", "file:b.md", 1),
        ("https://one.co.uk/", "https://two.co.uk/", 2),
        ("https://example.com/", "https://example.com@example.org/", 2),
        ("http://192.0.2.1/", "http://198.51.2.1/", 2),
    ],
)
def test_sources_of_one_origin_are_one(one, other, count):
    assert count_independent([(one,), (other,)]) == count

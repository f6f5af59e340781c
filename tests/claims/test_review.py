"""An editor's work: decisions, evidence, responses and corrections."""

import json

import pytest

from mkdocs_factcheck.claims.corrections import notes
from mkdocs_factcheck.config.site import load_site
from mkdocs_factcheck.project import Project
from tests.support.claims import READY, claim_findings, listed_claims, review, verify
from tests.support.signing import png

CLAIM = "Acme shipped 40 rockets in 2019."


def messages(site):
    return [finding.message for finding in site.findings("claim-unreviewed")]


def rating(site):
    [claim] = listed_claims(site)
    return claim["verdict"], claim["confidence"]


@pytest.fixture
def claim_id(site, checker):
    """An uncertain claim on a page that asks for sign-off."""
    site.page(READY + CLAIM)
    verify(site)
    return listed_claims(site)[0]["id"]


def test_a_page_goes_from_verify_through_review_and_correction_to_export(site, checker):
    site.page(READY + CLAIM)
    checker.confirms("rockets")
    assert verify(site).exit_code == 0
    failed = site.build("--strict")
    assert (failed.returncode, "claim-unreviewed" in failed.stderr) == (1, True)

    assert site.cli("review", "--by", "Desk", typed="a\n").exit_code == 0
    assert site.build("--strict").returncode == 0

    [old] = listed_claims(site)
    site.page(READY + "Acme shipped 12 rockets <b>in</b> 2019.")
    assert "new or changed" in site.build("--strict").stderr
    verify(site)
    note = (
        f"Correction 2026-06-15: an earlier version stated {CLAIM} In fact, Acme shipped 12 rockets in 2019."
    )
    assert note in review(site, "correct", old["id"], "12 rockets", "--show").output
    assert [(claim["line"], claim["human_review"]) for claim in listed_claims(site, "--all")] == [
        (6, "unreviewed"),
        (None, "approved"),
    ]
    review(site, "approve", listed_claims(site)[0]["id"])
    assert site.build("--strict").returncode == 0
    assert note in site.read("site/index.html")

    assert (
        "Ready to publish: 1 of 1 claim approved"
        in site.cli("export", "docs/index.md", "--out", "out").output
    )
    assert site.cli("export", "--validate", "out").exit_code == 0
    [correction] = json.loads(site.read("out/data/sift-manifest.json"))["corrections"]
    assert (correction["note"], correction["old_record"]["text"]) == (note, CLAIM)


def test_a_page_that_was_never_verified_fails_once(site):
    site.page(READY + "One. Two. Three.")
    assert claim_findings(site) == [("claim-unreviewed", "warn", "publication_ready")]


def test_sign_off_covers_what_the_page_includes(site, checker):
    site.page(READY + '--8<-- "part.md"\n')
    site.write("part.md", CLAIM)
    verify(site)
    assert [finding.path for finding in site.findings("claim-unreviewed")] == ["part.md"]
    review(site, "approve", listed_claims(site, "docs/index.md")[0]["id"])
    assert messages(site) == []


def test_the_walk_shows_the_evidence_and_records_who_and_when(site, checker):
    site.page("Acme has 1 site. Acme has 2 vans. Acme has 3 ships. Acme has 4 jets.")
    checker.refutes("2 vans")
    verify(site)
    site.git("config", "user.name", "Night Desk")
    shown = site.cli("review", "docs/index.md", typed="a\nr\ns\nq\n").output
    assert all(words in shown for words in ("Acme has 2 vans.", "research: refuted", "verification: refuted"))
    assert '"The register says otherwise."' in shown
    assert [claim["human_review"] for claim in listed_claims(site)] == [
        "approved",
        "rejected",
        "unreviewed",
        "unreviewed",
    ]
    stored = json.loads(site.read("factcheck/claims/docs/index.md.json"))["claims"]
    assert {(item["review"]["by"], item["review"]["at"]) for item in stored if "review" in item} == {
        ("Night Desk", "2026-06-15T12:00:00Z")
    }


def test_a_decision_needs_a_name_and_known_ids_and_the_walk_a_terminal(site, claim_id):
    assert "--by" in site.cli("review", "approve", claim_id).stderr
    assert "no claim has the id `nonsense`" in review(site, "approve", claim_id, "nonsense").stderr
    assert site.cli("review", "--by", "Desk").exit_code == 2
    assert listed_claims(site)[0]["human_review"] == "unreviewed"
    assert (
        site.cli("review", "-f", "mkdocs.yml", "--by", "Desk", "approve", f"claim-{claim_id}").exit_code == 0
    )


def test_a_new_verdict_is_unreviewed_again_and_the_old_review_is_kept(site, claim_id):
    review(site, "approve", claim_id, "--note", "I rang them")
    verify(site)
    assert messages(site) == []
    verify(site, "docs", "--refresh")
    assert "not yet approved" in messages(site)[0]
    [former] = json.loads(site.read("factcheck/claims/docs/index.md.json"))["history"]
    assert former["review"]["note"] == "I rang them"


def test_deleting_a_claim_from_the_ledger_is_no_way_to_sign_off(site, claim_id):
    name = "factcheck/claims/docs/index.md.json"
    site.write(name, json.loads(site.read(name)) | {"claims": []})
    assert claim_findings(site) == [("claim-unreviewed", "warn", CLAIM)]


def test_a_rejected_claim_fails_until_it_leaves_the_page(site, claim_id):
    review(site, "reject", claim_id)
    assert "was rejected" in messages(site)[0]
    site.page(READY)
    assert messages(site) == []
    assert "no longer in docs/index.md" in review(site, "approve", claim_id).stderr


@pytest.mark.parametrize("outcome", [["--no-answer"], ["--answer", "We stand by it."]])
@pytest.mark.parametrize("stance", ["contradicts", "mischaracterized"])
def test_a_false_statement_may_be_quoted_once_its_speaker_could_respond(site, checker, stance, outcome):
    site.page(READY + "Acme said that it shipped 40 rockets.")
    checker.speakers["said"] = "Acme"
    checker.refutes("rockets", stance=stance)
    verify(site)
    claim_id = listed_claims(site)[0]["id"]
    review(site, "approve", claim_id)
    assert "log an offer of a response" in messages(site)[0]
    assert review(site, "respond", claim_id, "--offered", "2026-07-01").exit_code == 2
    review(site, "respond", claim_id, "--offered", "2026-06-01")
    assert "log the outcome" in messages(site)[0]
    assert "Acme was offered a response on 2026-06-01" in review(site, "respond", claim_id, *outcome).output
    assert (claim_findings(site), verify(site).exit_code) == ([], 0)
    assert len(list((site.root / "factcheck/sources").glob("*.txt"))) == 2


def test_an_editor_adds_a_claim_that_verify_then_judges(site, checker):
    site.page("Acme is the oldest yard in town. Acme is the largest yard too.")
    verify(site)
    assert "give more of the sentence" in review(site, "add", "docs/index.md", "yard").stderr
    assert "no sentence" in review(site, "add", "docs/index.md", "the newest yard").stderr
    assert review(site, "add", "docs/index.md", "the OLDEST yard").exit_code == 0
    assert "already claim" in review(site, "add", "docs/index.md", "the oldest yard").stderr
    verify(site, "docs", "--refresh")
    assert checker.asked() == ["the oldest yard"]


def test_attached_evidence_is_checked_saved_and_weighed(site, checker, claim_id):
    url = checker.source("We shipped 40 rockets.")
    assert (
        "not in the source" in review(site, "attach", claim_id, url, "--quote", "We shipped 4 rockets").stderr
    )
    assert "--quote" in review(site, "attach", claim_id, url).stderr
    review(site, "approve", claim_id)
    review(site, "attach", claim_id, url, "--quote", "We shipped 40 rockets", "--primary")
    assert (rating(site), listed_claims(site)[0]["human_review"]) == (("verified", "medium"), "unreviewed")

    log = site.write("../log.txt", "Launches in 2019: 40\r\nReturns: 39 of them\r\n", "utf-16")
    review(site, "attach", claim_id, log, "--quote", "Launches in 2019: 40")
    assert rating(site) == ("verified", "high")
    review(site, "attach", claim_id, log, "--quote", "Returns: 39", "--stance", "contradicts")
    assert rating(site) == ("contradicted", "low")
    [finding] = site.findings("claim-refuted")
    assert [(item.source, item.private) for item in finding.evidence[2:4]] == [
        (url, False),
        ("file:log.txt", True),
    ]


@pytest.mark.parametrize(
    ("results", "expected"),
    [
        ([("Hive", "contradicts")], ("unverified", "low")),
        ([("Hive", "contradicts"), ("hive ", "contradicts")], ("unverified", "low")),
        ([("Hive", "contradicts"), ("Sight", "contradicts")], ("contradicted", "medium")),
        ([("Hive", "supports"), ("Sight", "supports")], ("verified", "medium")),
        ([("Hive", "supports"), ("Sight", "supports"), ("Third", "contradicts")], ("unverified", "low")),
    ],
)
def test_detectors_count_from_two_that_agree(site, claim_id, results, expected):
    for tool, stance in results:
        assert review(site, "detector", claim_id, tool, "97% synthetic", "--stance", stance).exit_code == 0
    assert rating(site) == expected
    assert ("detectors disagree" in str(site.findings("claim-unverified"))) == (len(results) == 3)


def test_content_credentials_are_read_offline(site, web, claim_id, authority):
    def attach(image, *options):
        return review(site, "attach", claim_id, site.write("photo.png", image), *options).output

    assert "absent, which proves nothing" in attach(png())
    assert rating(site) == ("unverified", "low")
    attach(png(), "--stance", "supports", "--primary")
    assert rating(site) == ("verified", "low")
    generated = authority.image("trainedAlgorithmicMedia")
    shown = attach(generated)
    assert "valid; signed by Acme News (a name that no trusted" in shown
    assert "declares AI use: trainedAlgorithmicMedia" in shown
    assert 'trusted; signed by Acme News"' in attach(authority.image(), "--trust", authority.root)
    assert "Content Credentials: invalid" in attach(generated[:-20] + b"x" + generated[-19:])
    assert "absent" in attach(authority.image(remote=web.serve("/manifest.c2pa", "")))
    assert web.requests == []


def test_a_correction_needs_the_edit_and_is_shown_only_on_request(site, claim_id):
    def shown_notes(page):
        with Project(load_site()) as project:
            return notes(project, project.page(site.root / page))

    assert "fix it first" in review(site, "correct", claim_id, "rockets").stderr
    site.page(READY + "Acme shipped 12 rockets in 2019.")
    review(site, "correct", claim_id, "12 rockets")
    assert shown_notes("docs/index.md") == []
    assert "not yet approved" in messages(site)[0]
    review(site, "correct", claim_id, "12 rockets", "--show")
    (site.root / "docs/index.md").rename(site.root / "docs/news.md")
    assert len(shown_notes("docs/news.md")) == 1

"""What a later command must not lose, pay for twice, or send."""

import json

import pytest

from mkdocs_factcheck.claims import ledger, ledger_files
from tests.claims.test_verify import CLAIM, many
from tests.support.claims import answer, cite, claim_findings, listed_claims, results, review, verify


def test_a_pass_that_fails_takes_no_refutation_away(site, checker):
    site.page(CLAIM)
    quote = "The register says otherwise."
    checker.says("rockets", answer("refuted", cite(checker.source(quote), quote, "contradicts")), answer())
    verify(site)
    checker.faults["research"] = [400, 400]

    assert "HTTP 400" in verify(site, "docs", "--refresh").output
    assert claim_findings(site) == [("claim-refuted", "warn", CLAIM)]


def test_a_new_verdict_does_not_lift_a_rejection(site, checker):
    site.page(CLAIM)
    checker.confirms("rockets")
    verify(site)
    review(site, "reject", listed_claims(site)[0]["id"])
    verify(site, "docs", "--refresh")

    assert claim_findings(site) == [("claim-unreviewed", "warn", CLAIM)]


def test_a_refresh_that_stops_early_is_finished_by_a_plain_run(site, checker):
    site.page(many(2))
    site.write("docs/other.md", CLAIM)
    verify(site)
    checker.confirms("rockets")

    assert "without --refresh" in verify(site, "docs", "--refresh", "--budget", 1).output
    assert verify(site).exit_code == 0
    assert [claim["verdict"] for claim in results(site)] == ["verified"] * 3


def test_amending_an_offer_keeps_its_answer(site, checker):
    site.page(CLAIM)
    verify(site)
    claim_id = listed_claims(site)[0]["id"]
    review(site, "respond", claim_id, "--to", "Acme", "--answer", "We stand by it.")

    amended = review(site, "respond", claim_id, "--offered", "2026-06-01").output
    assert "on 2026-06-01. The answer: We stand by it." in amended
    assert "is awaited" in review(site, "respond", claim_id, "--to", "Beta").output


def test_an_exempt_heading_is_not_sent_as_a_section(site, checker):
    site.page(f"# Acme\n\n<!-- factcheck: off -->\n\n## Osprey\n\n<!-- factcheck: on -->\n\n{CLAIM}\n")
    verify(site)

    assert checker.asked() == [CLAIM]
    assert "Osprey" not in json.dumps(checker.claude.calls)


def test_a_page_with_unreadable_options_is_withheld_for_that_reason(site, checker):
    site.page(f"---\nfactcheck: {{publication_redy: true}}\n---\n{CLAIM}\n")
    run = verify(site)

    assert (run.exit_code, checker.claude.calls) == (2, [])
    assert "publication_redy" in run.output


def test_a_huge_page_is_saved_in_steps_and_at_an_interrupt(site, checker, monkeypatch):
    site.page(many(48))
    monkeypatch.setattr(ledger, "CLAIMS_PER_DELAYED_BATCH", 16)
    saves, save = [], ledger_files.write
    monkeypatch.setattr(ledger_files, "write", lambda file, stored: saves.append(save(file, stored)))

    def interrupt(done, total, what):
        if done == 5:
            raise KeyboardInterrupt

    monkeypatch.setattr("mkdocs_factcheck.cli.verify_judges.report_progress", interrupt)
    verify(site)

    stored = json.loads(site.read("factcheck/claims/docs/index.md.json"))["claims"]
    assert sum("research" in claim for claim in stored) == 40
    assert len(saves) < 5


@pytest.mark.parametrize("flag", ["--note", "--by"])
def test_an_argument_that_is_no_text_changes_nothing(site, checker, flag):
    site.page(CLAIM)
    verify(site)
    run = site.cli("review", "approve", listed_claims(site)[0]["id"], "--by", "Desk", flag, "Jos\udce9")

    assert (run.exit_code, listed_claims(site)[0]["human_review"]) == (2, "unreviewed")
    assert "UTF-8" in run.output


def test_a_new_link_gets_an_unconfirmed_claim_judged_again(site, checker):
    site.page(f"{CLAIM}\n\nIt has 3 sites.")
    checker.confirms("sites")
    verify(site)
    url = checker.source("The register.")
    site.page(f"Acme shipped [40 rockets]({url}) in 2019.\n\nIt has [3 sites]({url}).")
    verify(site)
    verify(site)

    assert checker.asked() == [CLAIM, CLAIM, "It has 3 sites."]


def test_a_page_is_no_evidence_for_itself(site, checker):
    site.page(CLAIM)
    verify(site)
    run = review(site, "attach", listed_claims(site)[0]["id"], "docs/index.md", "--quote", CLAIM)

    assert (run.exit_code, listed_claims(site)[0]["verdict"]) == (2, "unverified")


def test_text_outside_the_ledger_gets_no_advice_to_review_it(site, checker):
    output = site.cli("verify", "-", "--yes", stdin=CLAIM).output

    assert "claim-unverified" in output
    assert "review approve" not in output

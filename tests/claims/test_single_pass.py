"""How `verify --judge local` uses its judge. The real model is in test_verify_local.py."""

import pytest

from mkdocs_factcheck.claims.statements import fingerprint
from mkdocs_factcheck.llm.local.judge import Judgement
from tests.claims.conftest import HOSTS
from tests.support.claims import LEDGER, claim_findings, edit_ledger, listed_claims, results, review, verify

CLAIM = "Acme shipped 40 rockets in 2019"


class LiteralJudge:
    def __init__(self, model):
        pass

    def judge(self, claim, source_text, *, context=""):
        words = claim.rstrip(".")
        return Judgement(words in source_text, (words,), 1, "compared letter for letter")


@pytest.fixture(autouse=True)
def _judge(monkeypatch):
    monkeypatch.setattr("mkdocs_factcheck.cli.verify.is_installed", lambda: True)
    monkeypatch.setattr("mkdocs_factcheck.claims.single_pass.LocalJudge", LiteralJudge)


def local(site):
    return site.cli("verify", "docs", "--judge", "local", "--yes")


def test_it_judges_cited_sentences_in_one_labelled_pass(site, checker, claude):
    url = checker.source(CLAIM)
    site.page(f"""
        ---
        factcheck: {{confidential: true}}
        ---
        {CLAIM}.[^1] Acme has [9 trucks]({url}) today. Acme has 2 vans. See [the register]({url}) for more.

        [^1]: [The register of launches]({url})
        """)
    assert (local(site).exit_code, claude.calls) == (0, [])
    assert [
        (item["verdict"], item["sift"]["confidence"], item["single_pass"], item["verification"])
        for item in results(site)
    ] == [("verified", "low", True, None), ("uncertain", "low", True, None)]
    assert "single local pass" in site.findings("claim-unverified")[0].problem


def test_a_new_link_or_a_source_that_is_back_is_judged_again(site, checker, web):
    site.page(f"[{CLAIM}]({checker.source('Something else entirely.')}).")
    assert "1 claim, in a single pass" in local(site).output
    assert "0 claims, in a single pass" in local(site).output
    site.page(f"[{CLAIM}]({web.serve('/down', 404)}).")
    local(site)
    web.serve("/down", f"<p>{CLAIM}</p>")
    local(site)
    assert claim_findings(site) == []


def test_claude_redoes_what_only_the_local_judge_saw_and_not_the_reverse(site, checker):
    site.page(f"[{CLAIM}]({checker.source(CLAIM)}).")
    local(site)
    checker.refutes(CLAIM)
    assert verify(site).exit_code == 1
    assert verify(site, "docs", "--judge", "local", "--refresh").exit_code == 1
    assert [claim["single_pass"] for claim in results(site)] == [False]


def test_on_a_page_to_sign_off_every_sentence_and_heading_goes_to_the_editor(site, checker):
    site.page("---\nfactcheck: {publication_ready: true}\n---\n# Acme is bankrupt\n\nIt is sad.\n")
    local(site)
    heading, sentence = listed_claims(site)
    review(site, "approve", sentence["id"])
    assert [finding.text for finding in site.findings("claim-unreviewed")] == ["Acme is bankrupt"]
    review(site, "approve", heading["id"])
    assert claim_findings(site) == []


def test_a_mark_of_the_local_judge_opens_and_signs_nothing_off(site):
    site.page("---\nfactcheck: {publication_ready: true}\n---\n# Acme is bankrupt\n")
    site.write(LEDGER, {"format": 1, "read": {"local": {fingerprint("Acme is bankrupt"): 0}}})
    assert claim_findings(site) == [("claim-unreviewed", "warn", "publication_ready")]


def test_it_says_how_much_it_skipped(site, checker):
    site.page(f"{CLAIM}. Acme has 2 vans.")
    assert "Not searched for claims: 2 sentences" in local(site).output


def test_the_published_page_is_no_evidence_for_itself(site, checker, web):
    site.configure({"site_url": web.url}, allow_hosts=HOSTS)
    url = web.serve("/", f"<p>{CLAIM}</p>")
    site.page(f"[{CLAIM}]({url}).")
    local(site)
    assert results(site)[0]["verdict"] == "uncertain"
    assert (
        "being verified" in review(site, "attach", listed_claims(site)[0]["id"], url, "--quote", CLAIM).stderr
    )


def test_a_record_that_it_cannot_repair_is_no_success(site, checker):
    site.page(f"{CLAIM}.")
    checker.refutes(CLAIM)
    verify(site)
    edit_ledger(site, lambda claim: claim.update(review={"decision": "approved", "by": "Desk", "at": "now"}))
    run = local(site)
    assert (run.exit_code, "cannot be trusted" in run.stderr) == (2, True)


def test_with_no_key_it_is_offered(site, checker, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    site.page(f"[{CLAIM}]({checker.source(CLAIM)}).")
    assert "Use the local judge" in site.cli("verify", "docs", typed="y\n").output
    assert results(site)[0]["verdict"] == "verified"

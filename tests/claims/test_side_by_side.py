"""Commands that run at once, or are killed, lose nothing."""

import json
import subprocess
import sys
import threading
import time

import click
import pytest

from tests.claims.test_verify import CLAIM, many
from tests.support.claims import LEDGER, claim_findings, listed_claims, prompt, results, review, step, verify


def start(*arguments):
    command = [sys.executable, "-m", "mkdocs_factcheck", *arguments]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL)


def finish(*arguments):
    with start(*arguments) as process:
        return process.wait(120)


def meanwhile(checker, act):
    """Do something while the next research pass is under way."""
    acts = [act]

    def reply(call):
        if step(call) == "research" and acts:
            acts.pop()()
        return checker.reply(call)

    checker.claude.answer = reply


def decisions(site):
    return [claim["human_review"] for claim in listed_claims(site)]


def test_many_reviews_of_one_page_all_count(site, checker):
    site.page(many(6))
    verify(site)
    runs = [start("review", "approve", claim["id"], "--by", "Desk") for claim in listed_claims(site)]
    assert ([run.wait(120) for run in runs], decisions(site)) == ([0] * 6, ["approved"] * 6)
    assert "lock" not in site.git("status", "--porcelain", "--untracked-files=all")


def test_a_review_during_a_verification_is_kept_with_the_new_verdicts(site, checker):
    site.page(CLAIM)
    verify(site)
    [claim] = listed_claims(site)
    site.page(f"{CLAIM} Acme has 3 sites.")
    checker.confirms("sites")
    meanwhile(checker, lambda: finish("review", "approve", claim["id"], "--by", "Desk"))
    assert verify(site).exit_code == 0
    assert (decisions(site), listed_claims(site)[1]["verdict"]) == (["approved", "unreviewed"], "verified")


@pytest.mark.parametrize(("act", "decision"), [("approve", "unreviewed"), ("reject", "rejected")])
def test_a_verdict_that_comes_after_a_review_treats_it_as_any_earlier_one(site, checker, act, decision):
    site.page(CLAIM)
    verify(site)
    [claim] = listed_claims(site)
    checker.refutes(CLAIM)
    meanwhile(checker, lambda: finish("review", act, claim["id"], "--by", "Desk"))
    assert (verify(site, "docs", "--refresh").exit_code, decisions(site)) == (1, [decision])
    assert "Desk" in site.read(LEDGER)


def test_two_verifications_of_different_texts_of_a_page_keep_both(site, checker):
    site.page(CLAIM)

    def verify_a_longer_text():
        site.page(f"{CLAIM} It is nice. Acme has 3 sites.")
        finish("verify", "docs", "--yes")

    meanwhile(checker, verify_a_longer_text)
    assert verify(site).exit_code == 0
    checker.claude.requests.clear()
    verify(site)
    assert (checker.claude.calls, len(results(site))) == ([], 2)


@pytest.mark.parametrize("refuter", ["quicker", "slower"])
def test_of_two_verdicts_on_one_claim_a_refutation_stands(site, checker, refuter):
    site.page(CLAIM)

    def verify_quickly():
        (checker.refutes if refuter == "quicker" else checker.confirms)(CLAIM)
        finish("verify", "docs", "--yes")
        (checker.refutes if refuter == "slower" else checker.confirms)(CLAIM)

    meanwhile(checker, verify_quickly)
    assert verify(site).exit_code == 1
    assert claim_findings(site) == [("claim-refuted", "warn", CLAIM)]


def test_a_ledger_that_is_taken_away_stops_the_run(site, checker):
    site.page(CLAIM)
    meanwhile(checker, (site.root / LEDGER).unlink)
    run = verify(site)
    assert (run.exit_code, "while this command ran" in run.stderr, listed_claims(site)) == (2, True, [])


def test_the_walk_approves_only_the_verdict_that_it_showed(site, checker, monkeypatch):
    site.page(f"{CLAIM} Acme has 3 sites.")
    verify(site)
    checker.refutes("Acme")
    acts = [lambda: finish("verify", "docs", "--refresh", "--yes")]

    def approve(*_, **__):
        if acts:
            acts.pop()()
        return "a"

    monkeypatch.setattr(click, "prompt", approve)
    output = site.cli("review", "--by", "Desk", typed="\n").output
    assert ("changed while this command ran" in output, output.count("research: refuted")) == (True, 1)
    assert decisions(site) == ["unreviewed", "approved"]


def test_a_killed_run_keeps_its_finished_batches(site, checker, claude):
    site.page(many(12))
    released, ledger = threading.Event(), site.root / LEDGER

    def stalling(call):
        if step(call) == "research" and len(prompt(call)["claims"]) == 4:
            released.wait(60)
        return checker.reply(call)

    claude.answer = stalling
    with start("verify", "docs", "--yes") as run:
        while run.poll() is None and not (ledger.exists() and '"research"' in ledger.read_text()):
            time.sleep(0.05)
        run.kill()
    released.set()
    assert sum("research" in claim for claim in json.loads(ledger.read_text())["claims"]) == 8
    assert verify(site).exit_code == 0


def test_the_lock_of_a_killed_command_holds_nobody_up(site, checker, monkeypatch):
    site.page(CLAIM)
    verify(site)
    [claim] = listed_claims(site)
    script = (
        "from pathlib import Path; from mkdocs_factcheck.claims.ledger_files import locked\n"
        "with locked(Path('factcheck')): print(flush=True); input()"
    )
    monkeypatch.setattr("mkdocs_factcheck.claims.ledger_files.LOCK_TIMEOUT_SECONDS", 0)
    with subprocess.Popen(
        [sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as run:
        run.stdout.readline()
        refused = review(site, "approve", claim["id"])
        run.kill()
    assert (refused.exit_code, "cannot lock" in refused.stderr) == (2, True)
    assert review(site, "approve", claim["id"]).exit_code == 0

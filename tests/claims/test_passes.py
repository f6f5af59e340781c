"""The two passes, through the real SDK."""

import hashlib
import json
import threading

import pytest

from tests.claims.conftest import HOSTS
from tests.support.claims import answer, cite, claim_findings, prompt, results, searched, step, verify
from tests.support.claude import message

CLAIM = "Acme shipped 40 rockets in 2019."
QUOTE = "In 2019 we shipped 40 rockets."
REFUSAL = message("No.", "refusal")


@pytest.fixture(autouse=True)
def _page(site):
    site.page(f"# Acme\n\n{CLAIM}\n")


@pytest.mark.parametrize(
    ("research", "verification", "verdict", "sift", "rule"),
    [
        ("verified", "verified", "verified", "verified", None),
        ("refuted", "refuted", "refuted", "contradicted", "claim-refuted"),
        ("uncertain", "uncertain", "uncertain", "unverified", "claim-unverified"),
        ("verified", "refuted", "disputed", "unverified", "claim-refuted"),
        ("refuted", "verified", "disputed", "unverified", "claim-refuted"),
        ("verified", "uncertain", "disputed", "partially_verified", "claim-unverified"),
        ("uncertain", "verified", "disputed", "partially_verified", "claim-unverified"),
        ("refuted", "uncertain", "disputed", "contradicted", "claim-refuted"),
        ("uncertain", "refuted", "disputed", "contradicted", "claim-refuted"),
        ("failed", "verified", "uncertain", "unverified", "claim-unverified"),
        ("verified", "failed", "uncertain", "unverified", "claim-unverified"),
        ("refuted", "failed", "uncertain", "contradicted", "claim-refuted"),
    ],
)
def test_the_passes_are_reconciled(site, checker, research, verification, verdict, sift, rule):
    url = checker.source(f"{QUOTE} It was really 12 rockets.")
    said = {
        "verified": answer("verified", cite(url, QUOTE)),
        "refuted": answer("refuted", cite(url, "It was really 12 rockets.", "contradicts")),
    }
    checker.says(CLAIM, said.get(research, answer()), said.get(verification, answer()))
    for name, outcome in (("research", research), ("verification", verification)):
        checker.faults[name] = [REFUSAL] * 2 if outcome == "failed" else []

    assert verify(site).exit_code == (rule == "claim-refuted")
    [claim] = results(site)
    assert (claim["verdict"], claim["sift"]["verdict"]) == (verdict, sift)
    assert [found for found, _, _ in claim_findings(site)] == ([rule] if rule else [])
    assert site.check().ok == (rule != "claim-refuted")


def test_no_request_of_one_pass_holds_the_output_of_the_other(site, checker):
    words = {"research": "Only the researcher saw this.", "verification": "Only the adversary saw this."}
    urls = {name: checker.source(text) for name, text in words.items()}
    checker.says("rockets", *(answer("verified", cite(urls[name], words[name])) for name in words))
    verify(site)
    site.page("Acme shipped 41 rockets in 2019.")
    verify(site)

    for name, other in (("research", "verification"), ("verification", "research")):
        forms = [call for call in checker.calls("form") if name in prompt(call)["notes"]]
        sent = json.dumps([*checker.calls(name), *forms])
        assert words[name] in sent, "a pass starts from its own earlier verdicts"
        assert not any(trace in sent for trace in (words[other], urls[other], f"Notes of {other}"))


def test_the_passes_run_side_by_side_in_batches_of_eight(site, checker, claude):
    site.page("\n\n".join(f"Acme shipped {number} rockets." for number in range(17)))
    all_asked = threading.Barrier(6, timeout=30)

    def once_all_have_asked(call):
        if "tools" in call:
            all_asked.wait()
        return checker.reply(call)

    claude.answer = once_all_have_asked
    assert verify(site).exit_code == 0
    assert sorted(len(prompt(call)["claims"]) for call in checker.calls("verification")) == [1, 8, 8]
    assert [tool["name"] for tool in checker.calls("research")[0]["tools"]] == ["web_search", "web_fetch"]


def test_a_paused_turn_is_sent_back_and_goes_on(site, checker):
    checker.confirms(CLAIM)
    checker.faults["research"] = [message(searched(), "pause_turn")]
    verify(site)
    _, resumed = checker.calls("research")
    assert [block["type"] for block in resumed["messages"][1]["content"]] == [b["type"] for b in searched()]
    assert results(site)[0]["verdict"] == "verified"


@pytest.mark.parametrize(
    "fault", [REFUSAL, message("Cut", "max_tokens"), message(searched("unavailable")), 400], ids=str
)
def test_a_pass_that_fails_is_tried_once_more(site, checker, fault):
    checker.confirms(CLAIM)
    checker.faults["research"] = [fault]
    verify(site)
    assert (len(checker.calls("research")), len(checker.calls("verification"))) == (2, 1)
    assert results(site)[0]["verdict"] == "verified"


def test_a_pass_that_failed_twice_is_the_only_one_that_the_next_run_pays_for(site, checker):
    checker.confirms(CLAIM)
    checker.faults["verification"] = [message(searched("too_many_requests"))] * 2
    verify(site)
    assert len(checker.calls("verification")) == 2
    assert "too_many_requests" in results(site)[0]["verification"]["reasoning"]
    verify(site)
    assert (len(checker.calls("research")), len(checker.calls("verification"))) == (1, 3)
    assert results(site)[0]["verdict"] == "verified"


def test_one_tool_error_among_results_fails_nothing(site, checker):
    checker.confirms(CLAIM)
    error = {"type": "web_fetch_tool_result_error", "error_code": "url_not_accessible"}
    fetch = {"type": "web_fetch_tool_result", "tool_use_id": "srvtoolu_2", "content": error}
    notes = {"type": "text", "text": "Notes of verification."}
    checker.faults["verification"] = [message([*searched(), fetch, *searched("max_uses_exceeded"), notes])]
    verify(site)
    assert (len(checker.calls("verification")), results(site)[0]["verdict"]) == (1, "verified")


def test_only_the_claim_that_an_answer_left_out_is_asked_again(site, checker, claude):
    site.page("Acme has 3 sites. Acme has 9 trucks.")

    def forgetful(call):
        if step(call) == "form":
            return message({"claims": [answer() | {"number": 1}, answer() | {"number": 7}]})
        return checker.reply(call)

    claude.answer = forgetful
    assert verify(site).exit_code == 0
    assert checker.asked() == ["Acme has 3 sites.", "Acme has 9 trucks.", "Acme has 9 trucks."]


@pytest.mark.parametrize(
    ("source", "quote", "problem"),
    [
        (QUOTE, "We never shipped a rocket.", "not in the source"),
        ("It needs Python 3.10 or later.", "It needs Python 3.1", "not in the source"),
        ("The ship holds 1,000,000 crates.", "The ship holds 1,000", "not in the source"),
        ("It holds 1,500 crates of tea.", "500 crates of tea", "not in the source"),
        ("<script>var a = 'hidden from readers'</script>" + QUOTE * 9, "hidden from readers", "not in the"),
        (QUOTE, "we", "too short"),
        (QUOTE, "", "too short"),
    ],
)
def test_an_invented_quote_is_no_evidence(site, checker, source, quote, problem):
    checker.says(CLAIM, answer("refuted", cite(checker.source(source), quote, "contradicts")))
    assert verify(site).exit_code == 0
    [claim] = results(site)
    assert (claim["verdict"], claim["research"]["evidence"]) == ("uncertain", [])
    assert problem in claim["research"]["leads"][0]["problem"]
    assert not (site.root / "factcheck/sources").exists()


def test_a_quote_is_found_in_any_typography_and_its_source_is_saved(site, checker, web):
    url = checker.source("It’s <b>40</b>&nbsp;rockets,\n we   SHIPPED.")
    checker.says(CLAIM, answer("verified", cite(url, "It's 40 rockets, we shipped.")))
    verify(site)
    [evidence] = results(site)[0]["research"]["evidence"]
    saved = (site.root / f"factcheck/sources/{evidence['sha256']}.html").read_bytes()
    assert saved == web.pages["/source0"].encode()
    assert hashlib.sha256(saved).hexdigest() == evidence["sha256"]


def test_a_source_that_cannot_be_fetched_is_only_a_lead(site, checker, web):
    site.write("secret.txt", QUOTE)
    urls = [web.serve("/gone", 404), "file:secret.txt", f"file://{site.root}/secret.txt", "no address"]
    checker.says(CLAIM, answer("verified", *(cite(url, QUOTE) for url in urls)))
    verify(site)
    [claim] = results(site)
    assert (claim["verdict"], claim["sift"]["grounding"]["confidence_cap"]) == ("uncertain", "low")
    assert [lead["url"] for lead in claim["research"]["leads"]] == urls


def test_a_model_cannot_send_the_fetcher_to_a_private_host(site, checker, web):
    site.configure()
    checker.confirms(CLAIM)
    verify(site)
    assert "private host" in results(site)[0]["research"]["leads"][0]["problem"]
    assert web.requests == []


def test_the_published_page_is_no_evidence_for_itself(site, checker, web):
    site.configure({"site_url": f"{web.url}/docs/"}, allow_hosts=HOSTS)
    checker.says(CLAIM, answer("verified", cite(web.serve("/docs/", f"<p>{CLAIM}</p>") + "#top", CLAIM)))
    verify(site)
    assert results(site)[0]["verdict"] == "uncertain"


def test_a_verdict_needs_a_quote_on_its_own_side(site, checker):
    checker.says(CLAIM, answer("refuted", cite(checker.source(QUOTE), QUOTE, "supports")))
    assert verify(site).exit_code == 0
    assert results(site)[0]["verdict"] == "uncertain"


@pytest.mark.parametrize("lack", ["quote", "search", "empty search"])
def test_the_adversary_verifies_only_with_a_quote_after_an_empty_search(site, checker, lack):
    found = answer("verified", cite(checker.source(QUOTE), QUOTE))
    weak = {"quote": answer("verified"), "empty search": found | {"contradiction_search": "not_made"}}
    checker.says(CLAIM, found, weak.get(lack, found))
    if lack == "search":
        checker.faults["verification"] = [message("Notes of verification.")]
    verify(site)
    assert results(site)[0]["verification"]["verdict"] == "uncertain"


@pytest.mark.parametrize(
    ("host", "second", "role", "more", "cap"),
    [
        ("localhost", "The register lists 40 launches.", "primary", {}, "high"),
        ("127.0.0.1", "The register lists 40 launches.", "primary", {}, "medium"),
        ("localhost", QUOTE, "primary", {}, "medium"),
        ("localhost", "The register lists 40 launches.", "secondary", {}, "medium"),
        ("localhost", "The register lists 40 launches.", "contextual", {}, "low"),
        ("localhost", "The register lists 40 launches.", "primary", {"support": "inferred"}, "medium"),
        ("localhost", "The register lists 40 launches.", "primary", {"missing_assumptions": ["X"]}, "medium"),
    ],
    ids=["two origins", "one origin", "syndicated", "secondary", "contextual", "inferred", "assumption"],
)
def test_the_cap_follows_from_the_evidence(site, checker, host, second, role, more, cap):
    research = answer("verified", cite(checker.source(QUOTE), QUOTE, role=role), **more)
    checker.says(
        CLAIM, research, answer("verified", cite(checker.source(f"{second} More.", host), second, role=role))
    )
    verify(site)
    sift = results(site)[0]["sift"]
    assert (sift["verdict"], sift["confidence"], sift["grounding"]["confidence_cap"]) == (
        "verified",
        cap,
        cap,
    )
    assert "came up empty" in sift["grounding"]["assessment"]


def test_a_claim_is_as_strong_as_its_weakest_element(site, checker):
    checker.says(CLAIM, answer("verified", cite(checker.source(QUOTE), QUOTE), elements_unsupported=["time"]))
    verify(site)
    assert results(site)[0]["sift"]["verdict"] == "partially_verified"
    assert "no support for its time" in site.findings("claim-unverified")[0].problem


def test_an_open_contradiction_caps_at_low(site, checker):
    against = cite(checker.source("It was 12 rockets.", "localhost"), "It was 12 rockets.", "contradicts")
    checker.says(CLAIM, answer("verified", cite(checker.source(QUOTE), QUOTE), against))
    verify(site)
    assert results(site)[0]["sift"]["confidence"] == "low"

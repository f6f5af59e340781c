"""The Claude client, through the real SDK: caching, streaming, limits, and the service's errors."""

import pytest

from tests.support.claims import answer, cite, prompt, results, searched, step, verify
from tests.support.claude import Events, Refusal, events_of, message

CLAIM = "Acme shipped 40 rockets in 2019."
QUOTE = "In 2019 we shipped 40 rockets."
NOTES = {"type": "text", "text": "Notes of research."}


@pytest.fixture(autouse=True)
def _page(site):
    site.page(CLAIM)


def test_research_is_streamed_and_cached_and_cache_tokens_are_counted(site, checker):
    tokens = {"cache_creation_input_tokens": 3000, "cache_read_input_tokens": 12000}
    checker.faults["research"] = [message([*searched(), NOTES], **tokens)]
    assert "3,000 tokens written to the cache and 12,000 read from it" in verify(site).output
    for name in ("research", "verification"):
        [call] = checker.calls(name)
        assert (call["stream"], call["cache_control"]) == (True, {"type": "ephemeral"})


def test_searches_are_limited_across_pauses(site, checker):
    checker.faults["research"] = [message(searched() * 2, "pause_turn"), message(searched(), "pause_turn")]
    assert verify(site).exit_code == 0
    first, second, last = checker.calls("research")
    assert [call["tools"][0]["max_uses"] for call in (first, second)] == [3, 1]
    assert ("tool_choice" in second, last["tool_choice"]) == (False, {"type": "none"})
    assert [len(entry["content"]) for entry in last["messages"][1:]] == [6]


def test_a_turn_that_never_stops_pausing_ends(site, checker):
    checker.faults["research"] = [message("Still looking.", "pause_turn")] * 99
    verify(site)
    assert len(checker.calls("research")) == 12
    assert "pauses" in results(site)[0]["research"]["reasoning"]


@pytest.mark.parametrize(
    "fault",
    [Refusal(200, type="overloaded_error"), Events(events_of(message([*searched(), NOTES]))[:-2])],
    ids=["error event", "cut off"],
)
def test_a_stream_that_breaks_is_no_answer_and_is_tried_again(site, checker, fault):
    checker.confirms(CLAIM)
    checker.faults["research"] = [fault]
    assert "Used 6 calls (1 unanswered)" in verify(site).output
    assert results(site)[0]["verdict"] == "verified"


@pytest.mark.parametrize("fault", ["connection lost", "no start"])
def test_a_stream_that_the_sdk_cannot_read_is_tried_again(site, checker, claude, fault):
    checker.confirms(CLAIM)
    usual = claude.pages["/v1/messages"]

    def fail_once(handler):
        if b'"stream":true' not in handler.body:
            return usual(handler)
        claude.pages["/v1/messages"] = usual
        if fault == "connection lost":
            body = "event: ping\ndata: {}\n\n"
            return handler.reply(body, Content_Type="text/event-stream", Content_Length=9999)
        body = 'event: content_block_stop\ndata: {"type": "content_block_stop", "index": 0}\n\n'
        return handler.reply(body, Content_Type="text/event-stream")

    claude.pages["/v1/messages"] = fail_once
    assert "unanswered" in verify(site).output
    assert results(site)[0]["verdict"] == "verified"


def test_a_stream_that_never_ends_stops_at_the_deadline(site, checker, claude):
    site.configure(model_timeout=1)
    usual = claude.pages["/v1/messages"]

    def drip(handler):
        if b'"stream":true' not in handler.body:
            return usual(handler)
        handler.send_response(200)
        handler.send_header("Content-Type", "text/event-stream")
        handler.end_headers()
        while not claude.closing.wait(0.1):
            handler.wfile.write(b"event: ping\ndata: {}\n\n")
        return None

    claude.pages["/v1/messages"] = drip
    assert "model_timeout" in verify(site).stderr


@pytest.mark.filterwarnings("ignore:Pydantic serializer warnings")
def test_values_and_blocks_that_the_sdk_does_not_know_are_accepted_and_sent_back(site, checker):
    checker.confirms(CLAIM)
    new_block = {"type": "compass_reading", "bearing": 12}
    new_error = {"type": "web_fetch_tool_result_error", "error_code": "url_on_the_moon"}
    blocks = [new_block, {"type": "web_fetch_tool_result", "tool_use_id": "srvtoolu_2", "content": new_error}]
    paused = message(searched(), "pause_turn")
    paused["content"] += blocks
    listed = message({"claims": [checker.found(1, CLAIM)]})
    for reply in (paused, listed):
        reply["usage"]["service_tier"] = "platinum"
    checker.faults = {"extract": [listed], "research": [paused]}

    assert "Used 6 calls, " in verify(site).output
    assert checker.calls("research")[1]["messages"][1]["content"][-2:] == blocks
    assert results(site)[0]["verdict"] == "verified"


def test_an_unknown_stop_reason_is_named(site, checker):
    checker.faults["extract"] = [message("") | {"stop_reason": "tea_break"}] * 2
    assert "stopped early: tea_break" in verify(site).stderr


def test_an_answer_may_use_any_letter_case(site, checker):
    cited = cite(checker.source(QUOTE), QUOTE, "Supports", "PRIMARY")
    loud = {"confidence": "High", "elements_checked": ["Actor"], "summary": "High"}
    checker.says(CLAIM, answer("Verified", cited, **loud))
    verify(site)
    research = results(site)[0]["research"]
    assert (research["verdict"], research["confidence"], research["reasoning"]) == (
        "verified",
        "high",
        "High",
    )


@pytest.mark.parametrize(("failures", "verdict"), [(1, "verified"), (99, "uncertain")])
def test_a_failed_verdict_call_never_repeats_the_research(site, checker, failures, verdict):
    checker.confirms(CLAIM)
    checker.faults["form"] = [message("Sure!")] * failures
    verify(site)
    assert (len(checker.calls("research")), len(checker.calls("verification"))) == (1, 1)
    assert results(site)[0]["verdict"] == verdict


def test_the_summary_counts_every_request(site, checker, claude):
    claude.answer = lambda call: checker.reply(call) if step(call) == "extract" else 529
    assert "Used 13 calls (12 unanswered)" in verify(site).output
    assert len(claude.calls) == 13


@pytest.mark.parametrize(
    "refusal",
    [
        Refusal(403, "This model is not available in your region."),
        Refusal(429, "You have reached your monthly spend limit.", headers={"X_Should_Retry": "false"}),
        Refusal(400, "You have reached your usage limits.", headers={"X_Should_Retry": "false"}),
        Refusal(500, "This will not work again.", headers={"X_Should_Retry": "false"}),
    ],
    ids=lambda refusal: str(refusal.status),
)
def test_a_final_refusal_is_not_retried_and_keeps_its_reason(site, checker, claude, refusal):
    claude.answer = refusal
    run = verify(site)
    assert (run.exit_code, len(claude.calls)) == (2, 1)
    assert refusal.reason in run.stderr


def test_no_job_starts_a_request_after_a_spend_limit(site, checker, claude):
    site.page("\n\n".join(f"Acme shipped {number} rockets." for number in range(400)))
    claude.answer = Refusal(429, "Spend limit.", headers={"X_Should_Retry": "false"})
    assert verify(site).exit_code == 2
    assert len(claude.calls) <= 3


SOURCE = "In 2019 we shipped 40 rockets. It rained. The launch site is not open to visitors on Python 3.10."


@pytest.mark.parametrize(
    ("cited_text", "stored"),
    [
        ("we shipped 40 rockets ... The launch site", "we shipped 40 rockets ... The launch site"),
        (
            "we shipped 40 rockets … The launch site is not op...",
            "we shipped 40 rockets … The launch site is not",
        ),
        ("open to visitors on Python 3.1...", "open to visitors on Python"),
        ("we shipped 40 rockets ... and 12 satellites", None),
        ("The launch site ... we shipped 40 rockets", None),
        ("The launch site is ... open to visitors", None),
        ("we shipped ... 40 ... rockets", None),
    ],
)
def test_a_citation_with_gaps_counts_if_each_passage_is_in_the_source(site, checker, cited_text, stored):
    url = checker.source(SOURCE)
    location = {
        "type": "web_search_result_location",
        "url": url,
        "cited_text": cited_text,
        "encrypted_index": "x",
    }
    checker.faults["research"] = [message([*searched(), NOTES | {"citations": [location]}])]
    checker.says(CLAIM, answer("verified", cite(url, cited_text)))
    verify(site)
    passages = [prompt(call)["passages_cited_in_the_notes"] for call in checker.calls("form")]
    assert [{"url": url, "quote": cited_text}] in passages
    assert [item["quote"] for item in results(site)[0]["research"]["evidence"]] == (
        [stored] if stored else []
    )

"""The `verify` command: what it sends, asks, spends and writes."""

import json
import signal
import subprocess
import sys
import threading
import time

import markdown
import pytest

from tests.claims.conftest import HOSTS
from tests.support.claims import answer, cite, claim_findings, listed_claims, prompt, results, step, verify
from tests.support.claude import message

CLAIM = "Acme shipped 40 rockets in 2019."


def many(count):
    return "\n\n".join(f"Acme shipped {number} rockets." for number in range(count))


def test_several_files_are_one_document_in_the_results(site, checker):
    site.write(
        "b.md",
        "---\ntitle: B\n---\n# History\n\n## Early\n\nIt is nice. Acme **shipped** 40\nrockets in 2019.\n",
    )
    site.write("a.md", "Acme has 3 sites.\n")
    checker.refutes("rockets")
    checker.confirms("sites")
    run = verify(site, "b.md", "a.md")

    assert run.exit_code == 1
    assert "Used 6 calls, 600 input and 120 output tokens, and 2 web searches." in run.output
    text = site.read("fact-check-results.json")
    assert text.startswith('{\n  "metadata": {\n    "paper_files"')
    counts = {"total_claims": 2, "verified": 1, "refuted": 1, "disputed": 0, "uncertain": 0}
    assert json.loads(text)["metadata"] == {
        "paper_files": ["b.md", "a.md"],
        **counts,
        "timestamp": "2026-06-15T12:00:00Z",
    }
    keys = ("id", "text", "category", "section", "context", "path", "line")
    assert [[claim[key] for key in keys] for claim in results(site)] == [
        [1, CLAIM, "quantitative", "History > Early", "Acme", "b.md", 8],
        [2, "Acme has 3 sites.", "quantitative", "", "Acme", "a.md", 1],
    ]
    exceptions = site.read("fact-check-exceptions.md")
    assert [line for line in exceptions.splitlines() if line.startswith("## ")] == ["## Refuted"]
    assert "3 sites" not in exceptions
    assert exceptions.count(f"]({checker.web.url}/source0)") == 2


def test_words_from_a_model_or_a_source_stay_text(site, checker):
    site.page(CLAIM)
    hostile = "<script>x()</script> ![a](http://localhost/a.png)\n# Title \x1b[2J"
    checker.says(CLAIM, answer("verified", cite("javascript:x()", hostile), summary=hostile))
    assert "\x1b" not in verify(site).output
    html = markdown.markdown(site.read("fact-check-exceptions.md"))
    assert not any(tag in html for tag in ("<script", "<img", "<a ", "<h1>Title"))


def test_a_row_is_one_statement_and_code_and_comments_are_not_sent(site, checker):
    site.page("""
        | Plan | Storage |
        |---|---|
        | Free | 10 GB <!-- a private remark --> |

        ```
        limit = 5
        ```

        <!-- factcheck: off -->
        The 7 dwarfs are fiction.
        """)
    verify(site)
    assert prompt(checker.calls("extract")[0])["sentences"][1:] == [
        {"number": 2, "before": "Plan | Storage", "sentence": "Free | 10 GB"}
    ]
    assert claim_findings(site) == [("claim-unverified", "info", "Free | 10 GB")]


def test_the_links_of_a_sentence_go_to_both_passes(site, checker):
    site.page(
        "Acme has [3 sites](https://user:secret@example.com/sites).[^1]\n\n[^1]: <https://example.org/>\n"
    )
    verify(site)
    for name in ("research", "verification"):
        assert prompt(checker.calls(name)[0])["claims"][0]["cited"] == [
            "https://example.com/sites",
            "https://example.org/",
        ]


def test_a_second_run_pays_only_for_new_text(site, checker, claude):
    site.page(f"It is nice. {CLAIM} Acme has 3 sites.")
    verify(site)
    before = site.read("factcheck/claims/docs/index.md.json")
    claude.requests.clear()
    verify(site)
    assert (claude.calls, site.read("factcheck/claims/docs/index.md.json")) == ([], before)

    site.page(f"Acme has 4 sites. It is nice.\n\n## Later\n\n{CLAIM}")
    verify(site)
    assert [item["sentence"] for item in prompt(claude.calls[0])["sentences"]] == [
        "Acme has 4 sites.",
        "Later",
    ]
    assert checker.asked() == ["Acme has 4 sites."]

    claude.requests.clear()
    verify(site, "docs", "--refresh")
    assert checker.asked() == ["Acme has 4 sites.", CLAIM]


def test_an_outage_during_a_refresh_takes_no_verdict_away(site, checker):
    site.page(CLAIM)
    checker.refutes(CLAIM)
    verify(site)
    checker.faults = {"research": [400] * 2, "verification": [400] * 2}
    assert "HTTP 400" in verify(site, "docs", "--refresh").output
    assert results(site)[0]["verdict"] == "refuted"
    checker.answers.clear()
    verify(site)
    assert results(site)[0]["verdict"] == "uncertain"


def test_nothing_is_spent_without_a_yes(site, checker, claude):
    site.page(many(9))
    unattended = site.cli("verify", "docs")
    assert (unattended.exit_code, "--yes" in unattended.stderr) == (2, True)
    assert "9 sentences to read, and about 9 claims in 9 calls" in unattended.stdout
    assert site.cli("verify", "docs", typed="n\n").exit_code == 2
    assert claude.calls == []
    assert not list(site.root.glob("fact*"))
    assert site.cli("verify", "docs", typed="y\n").exit_code == 0
    assert len(claude.calls) == 9


def test_it_asks_again_when_there_are_more_claims_than_planned(site, checker):
    site.page(" ".join(parts := [f"{number} ships," for number in range(10, 19)]))
    checker.faults["extract"] = [message({"claims": [checker.found(1, part) for part in parts]})]
    run = site.cli("verify", "docs", typed="y\nn\n")
    assert (run.exit_code, "9 claims in 8 calls" in run.output, checker.asked()) == (2, True, [])


def test_results_are_not_overwritten_unasked(site, checker, claude):
    site.page(CLAIM)
    site.write("fact-check-exceptions.md", "My notes")
    assert (site.cli("verify", "docs").exit_code, claude.calls) == (2, [])
    assert site.cli("verify", "docs", typed="n\ny\n").exit_code == 0
    assert site.read("fact-check-exceptions.md") == "My notes"


def test_results_never_go_into_the_docs_folder(site, checker, monkeypatch):
    site.page(CLAIM)
    assert verify(site, "docs", "--out", "docs/out").exit_code == 2
    monkeypatch.chdir(site.root / "docs")
    assert verify(site, "index.md", "-f", "../mkdocs.yml").exit_code == 0
    assert (site.root / "fact-check-results.json").exists()
    assert [file.name for file in (site.root / "docs").iterdir()] == ["index.md"]


def test_a_budget_stops_the_run_and_the_next_one_goes_on(site, checker, claude):
    site.page(many(100))
    run = verify(site, "docs", "--budget", 12)
    assert (run.exit_code, len(claude.calls), "budget of 12 calls" in run.stderr) == (2, 11, True)
    assert sum(claim["research"] is not None for claim in results(site)) == 16
    assert verify(site).exit_code == 0
    assert checker.asked() == sorted(many(100).split("\n\n"))


@pytest.mark.skipif(sys.platform == "win32", reason="it sends SIGINT")
def test_an_interrupted_run_resumes(site, checker, claude):
    site.page(many(12))
    released = threading.Event()

    def stalling(call):
        if step(call) == "research" and len(prompt(call)["claims"]) == 4:
            released.wait(60)
        return checker.reply(call)

    claude.answer = stalling
    ledger = site.root / "factcheck/claims/docs/index.md.json"
    # A shell starts background jobs with SIGINT ignored, and children inherit that.
    script = (
        "import signal as s, runpy; s.signal(2, s.default_int_handler); runpy.run_module('mkdocs_factcheck')"
    )
    with subprocess.Popen(
        [sys.executable, "-c", script, "verify", "docs", "--yes"], stdout=subprocess.PIPE
    ) as run:
        while run.poll() is None and not (ledger.exists() and '"research"' in ledger.read_text()):
            time.sleep(0.05)
        run.send_signal(signal.SIGINT)
        assert b"Used " in run.communicate(timeout=30)[0]
    released.set()
    assert run.returncode == 2

    claude.requests.clear()
    assert verify(site).exit_code == 0
    assert (checker.calls("extract"), len(checker.asked()), len(results(site))) == ([], 4, 12)


def test_a_rejected_key_is_no_result(site, checker, claude):
    site.page(many(400))
    claude.answer = 401
    run = verify(site)
    assert (run.exit_code, "rejected the key" in run.stderr) == (2, True)
    assert len(claude.calls) <= 3


def test_a_confidential_page_and_what_it_includes_are_never_sent(site, checker, claude):
    site.write(
        "docs/secret.md",
        '---\nfactcheck: {confidential: true}\n---\nWe owe 9 million.\n\n--8<-- "docs/part.md"\n',
    )
    site.write("docs/part.md", "We fire 12 people.")
    site.write("docs/typo.md", "---\nfactcheck: {confidental: true}\n---\nWe owe 8 million.\n")
    site.page(CLAIM)
    assert "Skipped docs/secret.md" in verify(site).stderr
    assert verify(site, "docs/part.md").exit_code == 2
    assert not any(words in json.dumps(claude.calls) for words in ("million", "people"))
    assert checker.asked() == [CLAIM]


@pytest.mark.parametrize("opted_in", [False, True])
def test_evidence_files_are_sent_only_where_the_config_says_so(site, checker, claude, opted_in):
    site.configure(allow_hosts=HOSTS, evidence=["retros"], verify={"send_evidence": opted_in})
    site.write("retros/2019.md", "Lunch was late.\n\nIn 2019 we shipped 12 rockets.\n", "utf-16")
    site.write(
        "retros/board.md", "---\nfactcheck: {confidential: true}\n---\nThe 2019 rockets were stolen.\n"
    )
    site.write("retros/photo.png", b"\x89PNG\0\0\0\0\0\0")
    site.page(CLAIM)
    checker.says(
        CLAIM, answer("refuted", cite("file:retros/2019.md", "we shipped 12 rockets", "contradicts"))
    )
    verify(site)

    sent = json.dumps(checker.calls("research"))
    assert ("12 rockets" in sent, "Lunch" in sent, "stolen" in sent) == (opted_in, False, False)
    assert [item.private for found in site.findings("claim-refuted") for item in found.evidence] == [
        True
    ] * 2 * opted_in


def test_a_file_outside_any_site_is_verified_and_remembered(site, checker, claude, tmp_path, monkeypatch):
    folder = tmp_path / "papers"
    folder.mkdir()
    monkeypatch.chdir(folder)
    (folder / "paper.md").write_text(CLAIM)
    assert verify(site, "paper.md", "--out", "out").exit_code == 0
    assert (folder / "out/fact-check-results.json").exists()
    assert [claim["text"] for claim in listed_claims(site)] == [CLAIM]


@pytest.mark.parametrize("path", ["-", "../paper.md"])
def test_text_from_elsewhere_stays_out_of_the_committed_ledger(site, checker, claude, path):
    site.write("../paper.md", CLAIM)
    checker.refutes(CLAIM)
    for _ in range(2):
        assert site.cli("verify", path, "--yes", stdin=CLAIM).exit_code == 1
    assert len(claude.calls) == 5
    assert "claims" not in site.git("status", "--porcelain", "--untracked-files=all")


def test_with_neither_key_nor_extra_both_ways_are_named(site, monkeypatch):
    monkeypatch.setattr("mkdocs_factcheck.cli.verify.is_installed", lambda: False)
    run = verify(site)
    assert run.exit_code == 2
    assert "ANTHROPIC_API_KEY" in run.stderr
    assert "mkdocs-factcheck[local]" in run.stderr


@pytest.mark.parametrize(
    "front_matter",
    [
        "\n---\nfactcheck: {confidential: true}\n---\n",
        "---\nfactcheck: {confidential: true}\nfactcheck: {publication_ready: true}\n---\n",
        "---\ntitle: a: b\nfactcheck: {confidential: true}\n---\n",
        "---\nfactcheck:\n\tconfidential: true\n---\n",
        "---\nfactcheck: {confidential: true}\n",
        "<!-- Draft -->\n---\nfactcheck: {confidential: true}\n---\n",
    ],
    ids=["blank line", "repeated key", "invalid YAML", "tab", "unclosed", "comment first"],
)
def test_nothing_of_a_page_whose_front_matter_is_not_read_is_sent(site, checker, claude, front_matter):
    secret = '\n# Osprey\n\nWe owe 9 million.\n\n--8<-- "docs/part.md"\n'
    site.write("docs/secret.md", (front_matter + secret).encode())
    site.write("docs/part.md", "We fire 12 people.")
    site.page(CLAIM)
    for flags in ([], ["--code"]):
        assert "Skipped docs/secret.md" in verify(site, "docs", *flags).stderr
    assert set(checker.asked()) == {CLAIM}
    assert not any(words in json.dumps(claude.calls) for words in ("Osprey", "million", "people"))

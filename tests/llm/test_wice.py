"""The benchmark's command, on a small file in WiCE's format."""

import json
import runpy
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.support.claude import message

SCRIPT = Path(__file__).parents[2] / "benchmarks" / "wice.py"


def run(folder, *arguments):
    return CliRunner().invoke(runpy.run_path(str(SCRIPT))["main"], [str(folder), *arguments])


@pytest.fixture
def wice(tmp_path):
    """Each half has two supported claims, and more of the others."""
    file = tmp_path / "data/entailment_retrieval/claim/dev.jsonl"
    file.parent.mkdir(parents=True)
    labels = ["supported"] * 4 + ["partially_supported", "not_supported"] * 6
    cases = (
        {
            "claim": "Acme builds ferries." if label == "supported" else "Acme builds planes.",
            "evidence": ["About us", "We build ferries."],
            "label": label,
            "meta": {"id": f"case{number}", "claim_title": "Acme", "claim_context": ""},
        }
        for number, label in enumerate(labels)
    )
    file.write_text("\n".join(map(json.dumps, cases)))
    return tmp_path


@pytest.mark.parametrize(
    ("word", "quote", "accuracy", "verified", "false"),
    [
        ("ferries", "We build ferries.", "100.0%", 4, 0),
        ("Acme", "We build ferries.", "50.0%", 4, 4),
        ("planes", "We build ferries.", "0.0%", 0, 4),
        ("ferries", "We build anything.", "50.0%", 0, 0),
    ],
)
def test_claude_is_scored_on_a_balanced_sample_by_its_checked_quotes(
    wice, claude, word, quote, accuracy, verified, false
):
    def answer(request):
        claim = json.loads(request["messages"][0]["content"])["claim"]
        return message({"supported": word in claim, "quotes": [quote]})

    claude.answer = answer
    result = run(wice, "--judge", "claude")

    both = next(line for line in result.output.splitlines() if line.startswith("both"))
    assert both.startswith(f"both: {accuracy}")
    assert f"verified {verified} of 4 supported" in both
    assert f"and {false} of 4 others" in both
    assert len(claude.calls) == 8


def test_a_failed_call_gives_no_figure(wice, claude):
    claude.answer = 401
    result = run(wice, "--judge", "claude")
    assert result.exit_code != 0
    assert "rejected the key" in result.output
    assert "accuracy" not in result.output


def test_a_folder_without_the_data_is_named(tmp_path):
    result = run(tmp_path)
    assert result.exit_code != 0
    assert "is not WiCE's dev split" in result.output

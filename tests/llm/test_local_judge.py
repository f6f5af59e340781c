"""The local judge with its real model."""

import json
import os

import pytest

from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.llm.local import model as local_model
from mkdocs_factcheck.llm.local.judge import DEFAULT_MODEL, LocalJudge

pytestmark = pytest.mark.skipif(
    not os.environ.get("FACTCHECK_TEST_MODEL"), reason="it loads a model; set FACTCHECK_TEST_MODEL to run it"
)

SOURCE = """Acme client
By default, a request times out after 30 seconds. The pool keeps at most 100 connections, and 20 stay alive.
Redirects are not followed by default. We plan to add support for client certificates.
Acme requires Python 3.10 or later. It runs on Linux and macOS.
2.1.0 (March 4, 2026)
Added support for SOCKS proxies
2.0.0 (January 12, 2026)
Removed the sync client
"""


@pytest.fixture(scope="module")
def judge():
    return LocalJudge()


@pytest.fixture
def folder(tmp_path):
    """A tiny model with random weights, as a user would have saved it."""
    import transformers

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *"abcdefghijklmnopqrstuvwxyz"]
    config = transformers.BertConfig(
        vocab_size=len(words),
        hidden_size=8,
        intermediate_size=8,
        num_hidden_layers=1,
        num_attention_heads=1,
        id2label={0: "CONTRADICTION", 1: "NEUTRAL", 2: "ENTAILMENT"},
    )
    transformers.BertForSequenceClassification(config).save_pretrained(tmp_path)
    (tmp_path / "vocab.txt").write_text("\n".join(words))
    return tmp_path


def configure(folder, **changes):
    file = folder / "config.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))


@pytest.mark.parametrize(
    ("claim", "quote"),
    [
        ("The default time limit for a request is 30 seconds.", "times out after 30 seconds"),
        ("Acme needs at least Python 3.10.", "requires Python 3.10"),
        ("The sync client was removed in 2.0.0.", "Removed the sync client"),
    ],
)
def test_a_reworded_statement_is_supported_with_its_quote(judge, claim, quote):
    judgement = judge.judge(claim, SOURCE, context="Acme")
    assert judgement.supported, judgement
    assert any(quote in each for each in judgement.quotes)
    assert all(each in SOURCE for each in judgement.quotes)


@pytest.mark.parametrize(
    "claim",
    [
        "Redirects are followed by default.",
        "Acme supports client certificates.",
        "The pool keeps at most 20 connections.",
        "Acme requires Python 3.1 or later.",
        "Acme runs on Linux, macOS and FreeBSD.",
        "The sync client was removed in 2.1.0.",
    ],
)
def test_a_near_miss_is_not_supported(judge, claim):
    assert not judge.judge(claim, SOURCE, context="Acme").supported


def test_a_claim_too_long_for_the_model_is_not_cut_to_fit(judge):
    judgement = judge.judge(f"It runs on Linux{' and macOS' * 400}, but not well.", SOURCE)
    assert not judgement.supported
    assert "too long" in judgement.reason


def test_half_a_surrogate_pair_is_read_past(judge):
    assert judge.judge("It runs on Linux.", "It runs on Linux \ud83d and macOS.").supported


def test_remembering_the_positions_changes_no_score(monkeypatch):
    pair = "The ferry left at dawn.", "The ferry left early, in fog."
    quick = local_model.Entailment(DEFAULT_MODEL).score(*pair)
    monkeypatch.setattr(local_model, "_cache_position_projections", lambda model: None)
    assert local_model.Entailment(DEFAULT_MODEL).score(*pair) == pytest.approx(quick, rel=1e-3)


def test_a_model_may_be_a_folder(folder):
    assert LocalJudge(str(folder)).judge("It runs on Linux.", SOURCE).score == pytest.approx(1 / 3, abs=0.05)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda folder: (folder / "config.json").unlink(), "cannot load the model"),
        (lambda folder: (folder / "model.safetensors").write_text("version 1"), "cannot load the model"),
        (lambda folder: (folder / "vocab.txt").unlink(), "has no vocabulary|cannot load the model"),
        (lambda folder: configure(folder, num_hidden_layers=2), "lacks some of its weights"),
        (lambda folder: configure(folder, id2label={0: "sad", 1: "glad"}), "not an entailment model"),
    ],
)
def test_a_model_that_cannot_judge_is_refused_in_one_line(folder, spoil, message):
    spoil(folder)
    with pytest.raises(SourceError, match=message) as refusal:
        LocalJudge(str(folder))
    assert "\n" not in str(refusal.value)


def test_code_that_comes_with_a_model_never_runs(folder):
    (folder / "own.py").write_text(f"open({str(folder / 'ran')!r}, 'w').close()")
    configure(folder, model_type="own", auto_map={"AutoConfig": "own.Config"})
    with pytest.raises(SourceError, match="custom code"):
        LocalJudge(str(folder))
    assert not (folder / "ran").exists()

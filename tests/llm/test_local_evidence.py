"""What the local judge decides in code: which passages to read, and what they must state."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mkdocs_factcheck.errors import SourceError
from mkdocs_factcheck.llm.local import judge as local_judge
from mkdocs_factcheck.llm.local.passages import retrieve
from mkdocs_factcheck.llm.local.values import missing_values

FILLER = "".join(f"The harbour office keeps ledger {letter} of the yard.\n" for letter in "BCDEFGHJKLMNPQR")
CHANGELOG = """Changelog
2.1.0 (March 4, 2026)
Added
Proxies may speak SOCKS.
2.0.0 (January 12, 2026)
Removed
The sync client is gone.
"""
PRICES = "Pricing\nFree\n5 GB of storage\nPro\n100 GB of storage\nRefunds take a week."
LONG_CLAIM = (
    "The Acme shipyard, founded by Bergen fishermen, builds electric ferries and repairs old trawlers."
)
SPREAD = (
    "Fishermen of Bergen founded the Acme shipyard.\nIt builds electric ferries.\nTrawlers are repaired too."
)


def quotes(claim, source, context=""):
    return [passage.text for passage in retrieve(claim, source, context)]


@pytest.fixture
def judge(monkeypatch):
    """Judges with a model that gives a set score, and keeps what it read in `judge.read`."""

    def judge(claim, source, score, context=""):
        class Fixed:
            def score(self, premise, hypothesis):
                judge.read.append(premise)
                return score

        monkeypatch.setattr(local_judge, "Entailment", lambda name: Fixed())
        return local_judge.LocalJudge().judge(claim, source, context=context)

    judge.read = []
    return judge


def test_the_best_sentence_comes_first_without_the_rest_of_its_line():
    source = f"{FILLER}It rained. The yard launched its first ferry in spring. Nobody came."
    assert quotes("The yard launches ferries.", source)[0] == "The yard launched its first ferry in spring."


def test_each_part_of_a_claim_gets_a_passage_however_often_another_is_repeated():
    repeats = "".join(f"Electric ferries are built in hall {letter}.\n" for letter in "BCDEFGHJKLMN")
    source = f"{repeats}{FILLER}Trawlers come too."
    assert "Trawlers come too." in quotes("Electric ferries are built, and trawlers.", source)


@pytest.mark.parametrize(
    ("claim", "passage"),
    [
        ("It has 1,000 berths.", "Moorings: 1000"),
        ("It has three docks.", "Basins: 3"),
        ("It opened on March 4, 2026.", "Posted 2026-03-04"),
        ("It is in Québec.", "QUEBEC is its home."),
        ("造船所は客船を作る。", "この造船所では客船を建造している。"),
    ],
)
def test_a_passage_is_found_in_another_spelling(claim, passage):
    assert quotes(claim, f"{FILLER}{passage}\n{FILLER}") == [passage]


@pytest.mark.parametrize("name", ["Acme", "Zenith"])
def test_the_context_tells_which_passage_a_pronoun_means(name):
    source = f"Acme builds ferries.\n{FILLER}Zenith builds ferries."
    assert quotes("It builds ferries.", source, context=name)[0] == f"{name} builds ferries."


def test_a_repeated_line_is_quoted_once():
    assert quotes("Acme builds ferries.", "Acme builds ferries.\n" * 5) == ["Acme builds ferries."]


@pytest.mark.parametrize("padding", ["rope, ", "rope ", "船"])
def test_a_line_that_never_ends_is_cut_to_size(padding):
    found = quotes("Acme builds ferries.", f"{padding * 2000} Acme builds ferries {padding * 2000}")
    assert "ferries" in " ".join(found)
    assert sum(map(len, found)) < len(padding * 2000)


WORDS = st.sampled_from(
    ["Acme", "ferry", "2.1.0", "5 GB", "May 4", "Pro", ". ", "\n", "\r\n", " ", "\xa0", "。"]
)
TEXT = st.lists(WORDS | st.text(max_size=3), max_size=30).map("".join)


@given(TEXT, TEXT, TEXT)
def test_every_quote_is_verbatim(claim, source, context):
    assert all(quote and quote in source for quote in quotes(claim, source, context))


def test_a_claim_about_one_release_gets_nothing_from_under_another():
    assert "The sync client is gone." in quotes("The sync client is gone since 2.0.0.", CHANGELOG)
    assert "The sync client is gone." not in quotes("The sync client is gone since 2.1.0.", CHANGELOG)
    assert "Proxies may speak SOCKS." not in quotes("Proxies speak SOCKS since v2.0.", CHANGELOG)
    assert "The sync client is gone." in quotes("The sync client is gone.", CHANGELOG)


@pytest.mark.parametrize("source", [PRICES, PRICES.replace("Free", "Free plan").replace("Pro", "Pro plan")])
def test_a_claim_about_one_plan_gets_no_item_of_another(source):
    assert "100 GB of storage" not in quotes("The free plan has 100 GB of storage.", source)
    assert "100 GB of storage" in quotes("The Pro plan has 100 GB of storage.", source)
    both = quotes("The Free plan has 5 GB of storage, and the Pro plan 100 GB.", source)
    assert {"5 GB of storage", "100 GB of storage"} <= set(both)


def test_a_menu_hides_no_sentence():
    assert "Refunds take a week." in quotes("Pricing says that refunds take a week.", PRICES)


@pytest.mark.parametrize(
    ("claim", "evidence", "absent"),
    [
        ("It needs Python 3.1.", ["It needs Python 3.10."], ["3.1"]),
        ("It holds 1000 rows.", ["It holds 10000 rows."], ["1000"]),
        ("It holds 10 GB.", ["It holds 10 MB."], ["10"]),
        ("It has three docks and 40 cranes.", ["It has 4 docks and 41 cranes."], ["three", "40"]),
        ("It has three docks and 1,000 berths.", ["Docks: 3", "Berths: 1000"], []),
        ("It is v2.1.0.", ["Release 2.1"], []),
        ("It opened in 2011.", ["It opened on April 9, 2011."], []),
        ("It opened on April 9, 2011.", ["It opened in 2011."], ["April 9, 2011"]),
        ("It opened on April 9, 2011.", ["It opened in April 2011."], ["April 9, 2011"]),
        ("It opened on April 9, 2011.", ["It opened on April 9."], ["April 9, 2011"]),
        ("It opened on April 9, 2011.", ["It opened on April 9, 2012.", "Since 2011"], ["April 9, 2011"]),
        ("It opened on April 9, 2011.", ["Posted February 22, 2011", "It opens on April 9th."], []),
        ("It is one of the few true shipyards.", ["Few yards like it are left."], []),
    ],
)
def test_the_values_of_a_claim_must_appear_in_its_evidence(claim, evidence, absent):
    assert missing_values(claim, evidence) == absent


def test_no_score_makes_up_for_a_missing_value(judge):
    judgement = judge("Acme needs Python 3.1.", "Acme needs Python 3.10.", score=1.0)
    assert (judgement.supported, judgement.reason) == (False, "the nearest passages do not state 3.1")
    assert judge.read == []


@pytest.mark.parametrize("source", ["", " \n", "Tulips like sand."])
def test_a_source_on_another_subject_supports_nothing(judge, source):
    judgement = judge("Acme builds ferries.", source, score=1.0)
    assert (judgement.supported, judgement.quotes) == (False, ())


def test_the_context_is_no_evidence(judge):
    assert not judge("It has 4 docks.", "It has docks.", score=1.0, context="It has 4 docks.").supported
    judge("It has docks.", "Docks abound.", score=1.0, context="The yard has docks.")
    assert judge.read == ["Docks abound."]


def test_the_model_reads_the_passages_in_the_order_of_the_source(judge):
    assert judge("The Pro plan has 100 GB of storage.", PRICES, score=0.9).supported
    assert judge.read == ["Pro. 100 GB of storage."]


@pytest.mark.parametrize(
    ("claim", "source", "score", "supported"),
    [
        pytest.param(LONG_CLAIM, SPREAD, 0.05, True, id="long, and spread over passages"),
        pytest.param(LONG_CLAIM, SPREAD, 0.005, False, id="denied by the model"),
        pytest.param(LONG_CLAIM, SPREAD, None, False, id="too long for the model"),
        pytest.param(LONG_CLAIM, SPREAD.replace("Bergen", "Oslo"), 0.05, False, id="another name"),
        pytest.param(LONG_CLAIM, SPREAD.partition("\n")[0], 0.05, False, id="half of it unsaid"),
        pytest.param(LONG_CLAIM, LONG_CLAIM.replace("old", "new"), 0.05, False, id="one word apart"),
        pytest.param("Fishermen build ferries.", SPREAD, 0.05, False, id="short"),
    ],
)
def test_only_a_long_claim_with_spread_evidence_may_pass_on_a_low_score(
    judge, claim, source, score, supported
):
    assert judge(claim, source, score).supported is supported


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr("mkdocs_factcheck.llm.local.model.find_spec", lambda name: None)
    assert not local_judge.is_installed()
    with pytest.raises(SourceError, match=r"pip install '.*\[local\]'"):
        local_judge.LocalJudge()

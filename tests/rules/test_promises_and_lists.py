"""`list-count` and `expired-promise`."""

import pytest

TWO = "\n\n- fast\n- safe\n"


def found(site, rule, text, name="docs/index.md"):
    site.write(name, text)
    return [finding.text for finding in site.findings(rule)]


@pytest.mark.parametrize(
    "lead",
    [
        "There are {} modes:",
        "There are {} modes.",
        "There are {} ways to run Acme:",
        "*Acme* has {} optional\ndependencies:",
        "Acme runs in one of {} modes:",
        "It comes in {} flavours:",
        "Follow these {} steps:",
        "The following {} modes are available:",
        "Acme 2.1 supports {} kinds of run:",
        "You can do this in {} ways:",
        "We chose it for {} reasons:",
        "There are {} things to know:",
    ],
)
def test_a_count_is_held_against_the_list_below(site, lead):
    assert found(site, "list-count", lead.format("three") + TWO) == ["three"]
    assert found(site, "list-count", lead.format("3") + TWO) == ["3"]
    assert found(site, "list-count", lead.format("two") + TWO) == []


@pytest.mark.parametrize(
    "text",
    [
        "Pick up to three of these:" + TWO,
        "There are at least three modes:" + TWO,
        "There are three modes, including:" + TWO,
        "To join three clusters:" + TWO,
        "If you have three clusters:" + TWO,
        "It takes 5 minutes:" + TWO,
        "It has three replicas with these settings:" + TWO,
        "The following types have three ports:" + TWO,
        "There are two or three modes:" + TWO,
        "There are two modes:\n\n- fast\n    - cached\n    - not\n- safe",
        "There are three modes:\n\n- `fast` and `faster`: no checks\n- `safe`",
        "There are three steps:\n\n1. Get it\n\n```sh\nget\n```\n\n2. Run it\n3. Rest",
        "There are three modes:\n\n- fast\n- safe\n* slow",
        "There are two steps:\n\n1. Get it\n2. Run it\n3. (Optional) Rest",
    ],
)
def test_a_number_that_does_not_miscount_the_list_passes(site, text):
    assert found(site, "list-count", text) == []


@pytest.mark.parametrize(
    ("sentence", "when"),
    [
        ("A 1.0 release is expected to be issued sometime in {}.", "late 2020"),
        ("The flag will be removed in the first release after {}.", "Feb 1, 2026"),
        ("Plugins will arrive in {}.", "Q1 2026"),
        ("Plugins are planned for {}.", "May 2026"),
        ("We plan to drop it by the end of {}.", "2025"),
        ("We're aiming for {}.", "summer 2025"),
        ("Version 2 is scheduled for release on {}.", "2026-06-14"),
        ("It should be ready by {}.", "April 2026"),
        ("Sheets (coming {})", "March 2026"),
        ("It will be deprecated and removed in {}.", "2025"),
        ("The old API will be supported until {}.", "December 2025"),
    ],
)
def test_a_promise_expires_with_its_date(site, sentence, when):
    assert found(site, "expired-promise", sentence.format(when)) == [when]


@pytest.mark.parametrize(
    "sentence",
    [
        "Plugins will arrive in 2026.",
        "Plugins will arrive in June 2026.",
        "Plugins will arrive in Q2 2026.",
        "Plugins will arrive on 2026-06-15.",
        "Plugins will arrive in 2025 or 2026.",
        "The beta ended in 2024.",
        "A release was expected in 2024.",
        "The query will return the orders placed in 2020.",
        "Acme will remove records created before 2020-01-01.",
        "We will remove the flag, which was deprecated in 2024.",
        "For example, the trial will end on 2020-01-31.",
        "The database will not receive updates after 2019-01-02.",
        "Patches will be released every two weeks, starting March 7th, 2022.",
        "The job will finish in 2000 steps.",
        "The value is expected in `2020-01-31` form.",
    ],
)
def test_what_is_no_broken_promise_passes(site, sentence):
    assert found(site, "expired-promise", sentence) == []


def test_a_post_keeps_the_promises_of_its_day(site):
    assert found(site, "expired-promise", "The beta will end in 2024.", "docs/blog/posts/old.md") == []

"""What was not checked does not count as checked."""

import json

import pytest

from mkdocs_factcheck import limits
from tests.support.claims import READY, claim_findings, listed_claims, results, review, verify
from tests.support.claude import message

FIRST, SECOND = "It needs Python 3.10.", "Acme’s fleet has 9 trucks and 2 vans."


def lists(checker, *claims, times=1):
    checker.faults["extract"] = [message({"claims": [checker.found(*claim) for claim in claims]})] * times


def export(site):
    return site.cli("export", "docs/index.md", "--out", "out", "--yes")


def approve_all(site):
    assert review(site, "approve", *(claim["id"] for claim in listed_claims(site))).exit_code == 0


@pytest.mark.parametrize(
    ("claims", "judged"),
    [
        ([(1, "It needs Python 3.1")], [FIRST]),
        ([(2, "Acme owns nine trucks"), (2, "")], [SECOND]),
        ([(2, "9 trucks"), (2, "two vans")], sorted(["9 trucks", SECOND])),
        ([(9, "acme's fleet has 9 trucks")], ["Acme’s fleet has 9 trucks"]),
        ([(1, "2 vans")], ["2 vans", FIRST]),
    ],
)
def test_what_is_judged_is_in_the_page_and_covers_all_that_was_listed(site, checker, claims, judged):
    site.page(f"{FIRST} {SECOND}")
    lists(checker, *claims)
    assert (verify(site).exit_code, checker.asked()) == (0, judged)


def test_a_reworded_claim_is_named_and_its_sentence_waits_for_the_editor(site, checker):
    site.page(READY + SECOND)
    checker.speakers["says"] = "Acme"
    lists(checker, (2, "Acme owns nine trucks"), (2, "Acme says it has vans"))
    assert '"Acme owns nine trucks"' in verify(site).output
    assert ("claim-unreviewed", "warn", SECOND) in claim_findings(site)
    assert "Acme was offered" in review(site, "respond", listed_claims(site)[0]["id"]).output
    approve_all(site)
    assert claim_findings(site) == []


def test_a_claim_of_no_known_sentence_leaves_them_all_unread(site, checker):
    site.page(READY + SECOND)
    lists(checker, (9, "Acme owns nine trucks"), times=2)
    run = verify(site)
    assert (run.exit_code, "none of the sentences" in run.stderr, site.check().ok) == (2, True, False)
    verify(site)
    assert [claim["text"] for claim in results(site)] == [SECOND]


@pytest.mark.parametrize(
    "directive", ['--8<-- "gone.md"', '--8<-- "part.txt"', '--8<-- "excluded.md"', "::: acme.fleet"]
)
def test_text_that_cannot_be_read_blocks_sign_off_until_it_is_exempted(site, checker, directive):
    site.configure(exclude="excluded.md")
    site.write("excluded.md", SECOND)
    site.write("part.txt", SECOND)
    site.page(f"{READY}{FIRST}\n\n{directive}\n")
    verify(site)
    approve_all(site)
    assert claim_findings(site) == [("claim-unreviewed", "warn", directive)]
    assert "Not ready to publish" in export(site).output

    site.page(f"{READY}{FIRST}\n\n<!-- factcheck: ignore claim-unreviewed -->\n\n{directive}\n")
    assert claim_findings(site) == []
    assert "Ready to publish" in export(site).output


def test_an_included_file_that_cannot_be_read_is_not_skipped(site, checker):
    site.write("part.md", b"x" * (limits.PAGE_BYTES + 1))
    site.page(f'{READY}{FIRST}\n\n--8<-- "part.md"\n')
    assert [(run.exit_code, "part.md" in run.stderr) for run in (verify(site), export(site))] == [
        (2, True)
    ] * 2


def test_sign_off_covers_what_the_config_appends_to_every_page(site, checker):
    site.configure({"markdown_extensions": [{"pymdownx.snippets": {"auto_append": ["foot.md"]}}]})
    site.write("foot.md", SECOND)
    site.page(READY)
    verify(site)
    assert [finding.path for finding in site.findings("claim-unreviewed")] == ["foot.md"]


def test_a_package_says_what_its_author_exempted(site, checker):
    site.page(f"{READY}{FIRST}\n\n<!-- factcheck: off -->\n\n{SECOND}\n")
    verify(site)
    approve_all(site)
    export(site)
    assert "Exempted by the author: 1 sentence" in site.read("out/review.md")
    assert len(json.loads(site.read("out/data/sift-manifest.json"))["claims"]) == 1

    site.page(f"---\nfactcheck: false\n---\n{SECOND}\n")
    assert "all of it is exempt" in export(site).stderr


def test_a_correction_lifts_no_rejection(site, checker):
    site.page(f"{FIRST} {SECOND}")
    verify(site)
    old, new = listed_claims(site)
    review(site, "reject", new["id"])
    site.page(SECOND)
    assert review(site, "correct", old["id"], "9 trucks").exit_code == 0
    assert claim_findings(site) == [("claim-unreviewed", "warn", SECOND)]

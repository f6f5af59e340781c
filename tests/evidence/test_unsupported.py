import pytest

RETRO = """
    # Import

    The import handled 1,200 invoices. It took 40 minutes.

    A full disk stopped the nightly backup.

    Search latency fell by 35% after the index was rebuilt.

    The pricing page went live on 3 March 2026.

    <!-- HUMAN_INPUT: did we onboard 85 customers? -->

    | Endpoint | Median (ms) |
    |---|---|
    | checkout | 180 |
"""


@pytest.fixture
def strict(site):
    site.configure(require_evidence=["docs/index.md"], evidence=["retros/**"], allow_hosts=["127.0.0.1"])
    site.commit("Add the importer", "2026-02-03")
    site.commit("feat(export): add single-file export\n\nThe archive shrinks to 12 MB.", "2026-03-10")
    site.commit("Fix the scheduler", "2026-04-01")
    site.write("retros/2026-02-20-import.md", RETRO)
    return site


def unsupported(site, text):
    site.page(text)
    return [finding.text for finding in site.findings("unsupported")]


@pytest.mark.parametrize(
    ("sentence", "source"),
    [
        ("We added the importer in February 2026.", "Add the importer"),
        ("The CSV importer shipped on February 3, 2026.", "Add the importer"),
        ("We added the importer in February.", "Add the importer"),
        ("We added the importer in Q1 2026.", "Add the importer"),
        ("The archive is now 12 MB.", "shrinks to 12 MB"),
        ("We imported 1200 invoices.", "1,200 invoices"),
        ("The import handled more than 1,000 invoices.", "1,200 invoices"),
        ("The import took 40 minutes.", "It took 40 minutes"),
        ("Search got 35% faster.", "fell by 35%"),
        ("Checkout answers in 180 ms.", "checkout | 180"),
        ("We launched the pricing page in March 2026.", "3 March 2026"),
        ("Our retrospective notes that a full disk stopped the nightly backup.", "A full disk"),
        ("We learned that full disks stop backups.", "A full disk"),
        ("The project started in February 2026.", "Add the importer"),
        ("The repository has 3 commits.", "has 3 commits"),
    ],
)
def test_a_supported_statement_shows_its_evidence(strict, sentence, source):
    strict.page(sentence)
    report = strict.check()
    assert report.findings == ()
    [support] = report.supports
    assert source in support.evidence[0].quote


@pytest.mark.parametrize(
    ("sentence", "claim"),
    [
        ("We added single sign-on in {}.", "March 2026"),
        ("We added the importer in {}.", "March 2026"),
        ("We added the importer on {}.", "February 20, 2026"),
        ("We added sign-on in {}.", "March"),
        ("We added the importer in {}.", "March"),
        ("We added the scheduler in {}.", "April 2026"),
        ("We removed the importer in {}.", "February 2026"),
        ("We added the importer in Q3 {}.", "2026"),
        ("We launched billing in Spring {}.", "2025"),
        ("Search latency rose by {}%.", "35"),
        ("{} slow reviews as the cause.", "Our retro identified"),
        ("{} reviews were slow.", "The retrospective from last sprint says that"),
        ("{}, reviews were slow.", "As we noted in our retrospective"),
        ("We rewrote the parser in {}.", "2025"),
        ("We onboarded {} customers.", "1200"),
        ("We onboarded {} customers.", "85"),
        ("The import handled {} customers.", "1200"),
        ("The export handled {} invoices.", "1200"),
        ("The import handled {} invoices.", "12,000"),
        ("The import handled more than {} invoices.", "2,000"),
        ("The import took {} hours.", "40"),
        ("Exports got {}% faster.", "35"),
        ("The rewrite took {} weeks.", "three"),
        ("Builds are {}x faster.", "10"),
        ("{} an expired certificate locked out the sales team.", "Our retrospective notes that"),
        ("{} a full disk did not stop the nightly backup.", "Our retrospective notes that"),
        ("{}, sheets confuse people.", "In our experience"),
    ],
)
def test_evidence_must_be_about_the_same_thing(strict, sentence, claim):
    assert unsupported(strict, sentence.format(claim)) == [claim]


@pytest.mark.parametrize(
    "text",
    [
        "Exports got <!-- HUMAN_INPUT: about 20%? --> faster.",
        "Set `retries = 3`, as in step 2, figure 4 and #120.",
        "We run Python 3.12 with UTF-8 on v2.1.0. One of them is the 2nd.",
        "## 3. Plans for 2027",
        "There are two modes:\n\n1. fast\n2. safe",
        "See https://example.com/2024/10 for more.",
        "We have 3<!-- fact: git=commit-count --> changes.",
        "<!-- fact: git=commit-count -->\n\n- We have 3 changes.",
        "---\ndate: 2026-05-01\n---\n\nPosted on May 1, 2026",
    ],
)
def test_what_claims_nothing_or_cites_a_fact_needs_no_more(strict, text):
    assert unsupported(strict, text) == []


def test_zero_is_a_figure(strict):
    assert unsupported(strict, "Zero outages hit the checkout.") == ["Zero"]
    for note in ("The checkout had 0 outages.", "There were no outages of the checkout."):
        strict.write("retros/uptime.md", note)
        assert unsupported(strict, "Zero outages hit the checkout.") == []
    strict.write("retros/uptime.md", "The checkout had 2 outages, and no complaints.")
    assert unsupported(strict, "Zero outages hit the checkout.") == ["Zero"]


@pytest.mark.parametrize(
    ("note", "is_support"),
    [
        ("We did not onboard 85 customers.", False),
        ("We never onboarded 85 customers.", False),
        ("We failed to onboard 85 customers.", False),
        ("We onboarded 60 customers, not 85.", False),
        ("We onboarded 60 customers instead of 85.", False),
        ("The report of 85 customers onboarded was wrong.", False),
        ("We were unable to onboard 85 customers.", False),
        ("We ended the year without onboarding 85 customers.", False),
        ("We onboarded fewer than 85 customers.", False),
        ("We onboarded ~~85~~ 60 customers.", False),
        ("We onboarded <del>60</del> 85 customers.", True),
        ("Without ads we onboarded 85 customers.", True),
        ("We onboarded 85 customers, not 60.", True),
        ("We onboarded 85 customers who had never paid.", True),
        ("It was not easy, but we onboarded 85 customers.", True),
        ("We not only onboarded 85 customers.", True),
    ],
)
def test_a_passage_that_denies_a_figure_does_not_support_it(strict, note, is_support):
    strict.write("retros/sales.md", note)
    assert unsupported(strict, "We onboarded 85 customers.") == ([] if is_support else ["85"])


def test_a_denial_is_supported_by_a_denial(strict):
    strict.write("retros/sales.md", "Billing did not launch in May 2026. We didn't onboard 85 customers.")
    assert unsupported(strict, "We did not onboard 85 customers.") == []
    assert unsupported(strict, "Billing launched in May 2026.") == ["May 2026"]
    assert unsupported(strict, "The import did not handle 1,200 invoices.") == ["1,200"]


def test_the_commit_that_wrote_a_statement_does_not_support_it(strict):
    strict.commit("Add the notes")
    text = "We have 9,000 paying customers. We launched billing in May 2026."
    strict.write("docs/draft.md", text)
    strict.commit("Post: we have 9,000 paying customers, and launched billing", "2026-05-04")
    strict.git("rm", "docs/draft.md")
    assert unsupported(strict, text) == ["9,000", "May 2026"]


def test_a_commit_of_code_and_its_page_still_dates_the_code(strict):
    strict.write("billing.py", "")
    strict.page("We launched billing in May 2026.")
    strict.commit("Launch billing", "2026-05-04")
    assert strict.findings() == []


def test_a_marker_covers_only_its_own_value(strict):
    assert unsupported(strict, "We made 3<!-- fact: git=commit-count --> changes in 9 days.") == ["9"]


def test_front_matter_asks_for_evidence_and_other_pages_need_none(site):
    site.write("docs/other.md", "We onboarded 85 customers.")
    assert unsupported(site, "---\nfactcheck: {require_evidence: true}\n---\n\nWe lost 4 users.") == ["4"]


def test_a_page_is_no_evidence_for_itself(strict):
    strict.configure(require_evidence=["docs/index.md"], evidence=["docs/**"])
    assert unsupported(strict, "We onboarded 85 customers.") == ["85"]


def test_the_nearest_miss_is_private_and_stays_out_of_the_message(strict):
    strict.page("The import handled 1,500 invoices.")
    [finding] = strict.findings()
    [miss] = finding.evidence
    assert (miss.source, miss.private) == ("retros/2026-02-20-import.md:3", True)
    assert "1,200" in miss.quote
    assert "1,200" not in finding.message


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("notes.txt", "Notes\r\n\r\nIn spring we onboarded\r\n85 customers.\r\n".encode("utf-16")),
        ("figures.csv", "month,customers onboarded\nMarch,85\n"),
        ("figures.json", {"customers_onboarded": 85}),
        ("report.html", "<html><body><p>We onboarded <b>85</b> customers."),
    ],
)
def test_evidence_files_come_in_many_forms(strict, name, content):
    strict.write(f"retros/{name}", content)
    strict.page("We onboarded 85 customers.")
    assert len(strict.check().supports) == 1


def test_a_linked_page_must_hold_the_number(strict, web):
    url = web.serve("/spec", "<p>A sheet in this format has at most 65535 columns.</p>")
    text = f"It allows [65,535 columns]({url}). It allows 900 sheets.[^1] It has [65,535 users]({url})."
    assert unsupported(strict, f"{text}\n\n[^1]: {url}") == ["900", "65,535"]
    assert len(web.requests) == 1


def test_an_unreachable_link_is_not_checked_and_not_supported(strict, web):
    strict.page(f"It allows [900 sheets]({web.serve('/spec', 404)}).")
    report = strict.check()
    assert ([finding.rule for finding in report.findings], report.supports) == (["cannot-check"], ())


def test_a_link_in_a_page_does_not_reach_a_private_host(strict, web):
    strict.configure(require_evidence=["docs/index.md"])
    strict.page(f"It allows [900 sheets]({web.serve('/spec', '900 sheets')}).")
    assert ([finding.rule for finding in strict.findings()], web.requests) == (["cannot-check"], [])


def test_a_count_that_the_log_refutes_is_reported_once(strict):
    strict.page("The repository has 40 commits.")
    assert [finding.rule for finding in strict.findings()] == ["timeline"]


def test_evidence_that_cannot_be_read_is_named_and_excuses_nothing(strict):
    strict.configure(require_evidence=["docs/index.md"], evidence=["retros/**", "retors/**"])
    strict.write("retros/sheet.xlsx", bytes(range(256)) * 4)
    assert unsupported(strict, "We onboarded 85 customers.") == ["85"]
    messages = " ".join(finding.message for finding in strict.findings("cannot-check"))
    assert "sheet.xlsx" in messages
    assert "retors/**" in messages

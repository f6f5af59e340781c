import pytest

RULE = "timeline"


@pytest.fixture
def logged(site):
    site.commit("Start Stage 1", "2026-01-12", author="Ana")
    site.commit("Add the importer", "2026-02-03", tag="v0.1.0", author="Bo")
    site.commit("Enter Stage 2", "2026-04-20", tag="v0.2.0", author="Ana")
    return site


def expected(site, text):
    site.page(text)
    return [finding.expected for finding in site.findings(RULE)]


@pytest.mark.parametrize(
    "sentence",
    [
        "The project started in {}.",
        "This project was started in {} to read invoices.",
        "Acme began as a weekend experiment in {}.",
        "The Acme project was created in {}.",
        "Development of Acme began in {}.",
        "Development started in {}.",
        "Work on the project kicked off in {}.",
        "We started building Acme back in {}.",
        "In {}, we started the project.",
        "Started in {}, Acme is an importer.",
        "Since its start in {}, Acme has grown.",
        "Acme was founded in {}.",
        "Acme, which started in {}, is an importer.",
        "We've been building Acme since {}.",
        "The commit history goes back to {}.",
        "Active development began in {}.",
        "Acme was first committed in {}.",
        "Acme has been in development since {}.",
        "The first commit landed in {}.",
        "Acme is an importer for Excel. The project started in {}.",
        "The Unix epoch is old.\n\nThe project started in {}.",
        "We host it on GitHub. This project started in {}.",
        "Acme is an importer. It was started in {}.",
    ],
)
def test_a_start_is_held_against_the_first_commit(logged, sentence):
    assert expected(logged, sentence.format("March 2025")) == ["2026-01-12"]
    assert expected(logged, sentence.format("March 2026")) == ["2026-01-12"]
    assert expected(logged, sentence.format("January 2026")) == []
    assert expected(logged, sentence.format("early 2026")) == []


@pytest.mark.parametrize(
    ("sentence", "counts"),
    [
        ("The repository has 40 commits.", ["3"]),
        ("The repository has 3 commits.", []),
        ("The repository has more than 2 commits.", []),
        ("The repository has more than 3 commits.", ["3"]),
        ("The repository has at least 3 commits.", []),
        ("The repository has 100+ commits.", ["3"]),
        ("The repository has fewer than 3 commits.", ["3"]),
        ("Acme now has about 2,000 commits from twelve contributors.", ["3", "2"]),
        ("Acme has had 9 releases so far.", ["2"]),
        ("Acme has two releases and 2 contributors.", []),
        ("Acme has 2 commits and 3 merges pending.", []),
        ("Acme has had 400 commits and 30 pull requests this year.", []),
        ("There are 40 commits in the repository.", ["3"]),
        ("More than 50 people have contributed to Acme.", ["2"]),
        ("We have shipped 12 releases so far.", ["2"]),
        ("The project started in January 2026 and now has 90 commits.", ["3"]),
        ("The project started in January 2026. It has 90 commits.", ["3"]),
        ("Acme is an importer with 300 commits.", ["3"]),
        ("Our git history contains 77 commits.", ["3"]),
        ("Over 200 commits have been made to the project.", ["3"]),
        ("So far, 40 contributors have worked on Acme.", ["2"]),
        ("Acme has over 100 contributors on GitHub.", ["2"]),
        ("We have now entered Stage 4.", ["2"]),
        ("We're at Stage 4 of the roadmap.", ["2"]),
        ("We have 40 contributors.", ["2"]),
        ("Our repository now holds over 500 commits.", ["3"]),
        ("With over 500 commits, Acme is mature.", ["3"]),
        ("As of February 2026, the repository had 2 commits.", []),
        ("As of 2026-02-15, the repository had 3 commits.", ["2"]),
        ("The project is currently at Stage 3.", ["2"]),
        ("Acme is in stage one.", ["2"]),
        ("We are now in Stage II.", []),
        ("Current stage: 4", ["2"]),
        ("# History\n\nThe repository has 40 commits. Acme is at Stage 1.", ["3"]),
    ],
)
def test_counts_and_stages_are_held_against_the_log(logged, sentence, counts):
    assert expected(logged, sentence) == counts


@pytest.mark.parametrize(
    "text",
    [
        "The Unix epoch started in 1970.",
        "Support for Acme started in 2020.",
        "Acme started supporting sheets in 2020.",
        "We build on Django. The project started in 2003.",
        "## [Django](https://example.com)\n\nThe project started in 2003.",
        "## Django\n\nDjango is a web framework.\n\nThe project has 2,000 contributors.",
        "Acme started as an internal tool in 2019.",
        "If the repository has 40 commits, squash them.",
        "```sh\ngit commit\n```\n\nThe repository now has 1 commit.",
        "The repository has 40 commits since the last release.",
        "Acme has 4 releases a year.",
        "Acme has three releases: stable, beta and nightly.",
        "Now we have two commits.",
        "Acme has 3 core contributors.",
        "This release has 40 commits.",
        "The project had 40 commits.",
        "The repository has 1<!-- fact: git=commit-count grep=importer --> commits.",
        "When the repository has more than 1000 commits, cloning is slow.",
        "Check that the project has at least 10 releases.",
        "Create a repo and commit twice. The repository now has 2 commits.",
        "After the rebase, the repository has 2 commits.",
        "By 2090, Acme has 100 contributors.",
        "Acme started on 2026-05-02 at 10:00 and crashed.",
        "Acme has five releases, stable and nightly.",
        "The project is in Stage 3 trials.",
        "Acme has a sister project. It has 90 commits.",
        "Acme is a wrapper around Django. It has 30,000 commits.",
        "Acme shows 20 commits.",
        "This service was created in 2020.",
        "The proposal is at Stage 3.",
        "The project is in Phase 3.",
        "# Changelog\n\nThe project now has 1 contributor.",
    ],
)
def test_what_is_not_about_this_log_passes(logged, text):
    assert expected(logged, text) == []


@pytest.mark.parametrize("date", ["date: 2026-02-15", "date:\n  created: 2026-02-15\n  updated: 2026-06-01"])
def test_a_dated_page_is_judged_as_of_its_date(logged, date):
    assert expected(logged, f"---\n{date}\n---\n\nAcme has 2 commits. Acme is at Stage 1.") == []
    assert expected(logged, f"---\n{date}\n---\n\nAcme has 3 commits. Acme is at Stage 2.") == ["2", "1"]


def test_a_stage_is_reached_by_finishing_the_one_before_and_not_by_planning_it(logged):
    logged.commit("Plan Stage 3", "2026-05-01")
    assert expected(logged, "Acme is at Stage 3.") == ["2"]
    logged.commit("Complete Stage 2", "2026-05-02")
    assert expected(logged, "Acme is at Stage 3.") == []


def test_bots_and_co_authors_may_be_counted_or_not(logged):
    logged.commit("Bump\n\nCo-authored-by: Cy <cy@example.com>", "2026-05-01", author="renovate[bot]")
    assert [bool(expected(logged, f"Acme has {n} contributors.")) for n in range(1, 6)] == [1, 0, 0, 0, 1]


def test_an_imported_history_cannot_date_the_start(site):
    site.commit("Import from Subversion")
    site.page("The project started in 2009.")
    [finding] = site.findings()
    assert (finding.rule, "older than its first commit" in finding.message) == ("cannot-check", True)


def test_a_page_that_said_nothing_is_read_again_when_the_project_is_renamed(logged):
    assert expected(logged, "Zenith has 40 commits.") == []
    logged.configure({"site_name": "Zenith"})
    assert expected(logged, "Zenith has 40 commits.") == ["3"]

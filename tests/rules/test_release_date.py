import pytest

RULE = "release-date"


@pytest.fixture
def tagged(site):
    site.commit(date="2025-11-11", tag="v1.3.0")
    return site


def changelog(site, text, name="CHANGELOG.md"):
    site.write(name, text)
    return site.findings(RULE)


@pytest.mark.parametrize(
    ("entry", "wrong", "right"),
    [
        ("## [1.3.0] - {}", "2025-09-11", "2025-11-11"),
        ("## [1.3.0](https://example.com/v1.2.0...v1.3.0) ({})", "2025-09-11", "2025-11-11"),
        ("## 1.3.0 ({})", "1st September, 2025", "11th November, 2025"),
        ("### 1.3.0 <small>{}</small> {{ id='1.3.0' }}", "March 19, 2025", "November 11, 2025"),
        ("## Version 1.3 – {}", "Sep 3, 2025", "Nov 11, 2025"),
        ("## Acme v1.3.0, released {}", "3 September 2025", "11 November 2025"),
        ("## 🎉 Release 1.3.0 ({})", "March 2025", "November 2025"),
        ("## What's new in 1.3.0 ({})", "2025/09/03", "2025/11/11"),
        ("## 1.3.0\n\nThis version was released on {}.", "3 September 2025", "11 November 2025"),
        ("## {} - v1.3.0", "2025-09-03", "2025-11-11"),
        ("## 1.3.0 / {}", "23.09.2025", "11.11.2025"),
        ("## 1.3.0 ({})", "2025.09.23", "2025.11.11"),
        ("## 1.3.0 ({})", "2025年9月3日", "2025年11月11日"),
        ("1.3.0 ({})\n-----", "2024-11-11", "2025-11-11"),
        ("## 1.3.0\n\n{}", "October 2, 2025", "November 11, 2025"),
        ("## 1.3.0\n\nReleased on {}.", "2025-11-14", "2025-11-11"),
        ("## 1.3.0\n\n**Date**: [{}](https://example.com)", "7th August 2025", "11th November 2025"),
        ("## 1.3.0\n\n- Release date: {}", "2025-11-08", "2025-11-11"),
        ("## 1.3.0\n\n_{}_\n\n- A fix", "2025-01-08", "2025-11-11"),
        ("## 1.3.0\n\n### {}", "2025-01-08", "2025-11-11"),
        ("- **1.3.0** ({}): a fix", "2025-01-08", "2025-11-11"),
    ],
)
def test_a_changelog_date_is_mended_in_its_own_spelling(tagged, entry, wrong, right):
    [finding] = changelog(tagged, f"# Changelog\n\n{entry.format(wrong)}\n")
    assert (finding.text, finding.expected) == (wrong, "2025-11-11")
    assert finding.fix.safe
    assert [edit.replacement for edit in finding.fix.edits] == [right]
    assert changelog(tagged, f"# Changelog\n\n{entry.format(right)}\n") == []


@pytest.mark.parametrize(
    "entry",
    [
        "## 1.3.0 (2025-11-13)",
        "## 1.3.0 (2025-11-09)",
        "## 1.4.0 (2020-01-01)",
        "## 1.3.0rc1 (2020-01-01)",
        "## 1.3.x (2020-01-01)",
        "## 1.3.0 (November 11)",
        "## 1.3.0 (end of life 2027-01-01)",
        "## 1.3.0 to 1.4.0 (2026-02-01)",
        "## 1.3.0\n\nSupport ends on 2027-01-01.",
        "## 1.3.0\n\n2020-01-01 is now the default epoch.",
        "## 1.3.0\n\n## 2020-01-01",
        "## Helm chart 1.3.0 (2020-01-01)",
        "## 1.3.0 (2025-11-11)\n\n### Upgraded libfoo 1.3.0 (2020-01-01)",
    ],
)
def test_what_does_not_misdate_a_tagged_release_passes(tagged, entry):
    assert changelog(tagged, f"# Changelog\n\n{entry}\n") == []


@pytest.mark.parametrize("written", ["03/04/2026", "04/03/2026", "03.04.2026"])
def test_day_and_month_in_figures_may_be_either_way_round(site, written):
    site.commit(date="2026-03-04", tag="1.0.0")
    assert changelog(site, f"## 1.0.0 ({written})") == []


@pytest.mark.parametrize(
    ("tag", "version"),
    [
        ("release-1.3.0", "1.3.0"),
        ("acme@1.3.0", "v1.3.0"),
        ("v1.3.0-beta.1", "1.3.0b1"),
        ("2025.11.0", "2025.11.0"),
    ],
)
def test_a_tag_is_found_however_it_spells_the_version(site, tag, version):
    site.commit(date="2025-11-11", tag=tag)
    assert len(changelog(site, f"## {version} (2025-01-01)")) == 1


def test_a_late_tag_allows_its_commits_day_and_makes_the_mend_unsure(site):
    site.commit(date="2025-04-01")
    site.git("tag", "-a", "v1.1.0", "-m", "Late", date="2025-09-15")
    assert changelog(site, "## 1.1.0 (2025-04-01)") == changelog(site, "## 1.1.0 (2025-09-15)") == []
    [finding] = changelog(site, "## 1.1.0 (2025-03-01)")
    assert (finding.expected, finding.fix.safe) == ("2025-04-01", False)


@pytest.mark.parametrize("order", [1, -1])
def test_only_the_newest_releases_are_checked_unless_asked(site, order):
    for minor in range(7):
        site.commit(date=f"2025-0{minor + 1}-01", tag=f"1.{minor}.0")
    site.write("CHANGELOG.md", "\n".join(f"## 1.{minor}.0 (2020-01-01)" for minor in range(7)[::order]))
    assert sorted(finding.message[:3] for finding in site.findings(RULE)) == [
        "1.2",
        "1.3",
        "1.4",
        "1.5",
        "1.6",
    ]
    site.configure(releases="all")
    assert len(site.findings(RULE)) == 7


def test_a_folder_with_a_page_for_each_version_is_one_changelog(site):
    site.configure(releases=1)
    for version in ("1.9", "1.10"):
        site.commit(tag=f"v{version}.0")
        site.write(f"docs/release-notes/version-{version}.md", f"## v{version}.0 (2020-01-01)")
    assert [finding.path for finding in site.findings(RULE)] == ["docs/release-notes/version-1.10.md"]


def test_each_package_of_a_repository_has_its_own_tags(tagged):
    tagged.commit(date="2026-02-02", tag="widgets-v1.3.0")
    [finding] = changelog(tagged, "## 1.3.0 (2025-11-11)", "docs/history/widgets.md")
    assert finding.expected == "2026-02-02"


def test_a_list_that_may_be_another_products_must_mostly_agree_with_the_tags(tagged):
    tagged.commit(date="2025-12-01", tag="v1.4.0")
    other = "docs/enterprise/changelog.md"
    assert changelog(tagged, "## 1.4.0 (2023-02-01)\n## 1.3.0 (2023-01-01)", other) == []
    assert len(changelog(tagged, "## 1.4.0 (2025-12-01)\n## 1.3.0 (2023-01-01)", other)) == 1


@pytest.mark.parametrize(
    "sentence",
    [
        "Acme 1.3.0 was released on 20 August 2025.",
        "`acme` v1.3 came out in August 2025.",
        "Version 1.3.0 was released on 2025-08-20.",
        "v1.3.0 shipped in 2024.",
        "Version 1.3.0 of Acme was published on August 20, 2025.",
        "We released Acme 1.3.0 on August 20, 2025.",
        "We released 1.3.0 on August 20, 2025.",
        "On August 20, 2025, we released version 1.3.0.",
        "Acme 1.3.0 (released 2025-08-20) adds sheets.",
        "Sheets came with Acme 1.3.0, released on 2025-08-20.",
        "The latest release is 1.3.0, released on 2025-08-20.",
    ],
)
def test_a_sentence_dates_a_release_too(tagged, sentence):
    tagged.page(sentence)
    assert [finding.expected for finding in tagged.findings(RULE)] == ["2025-11-11"]


@pytest.mark.parametrize(
    "text",
    [
        "Django 1.3.0 was released on 23 March 2011.",
        "We depend on Django. Version 1.3.0 was released on 23 March 2011.",
        "Version 1.3 was released on 23 March 2011.",
        "Version 1.3.0 of Django was released on 23 March 2011.",
        "The Helm chart for Acme 1.3.0 was released on 23 March 2026.",
        "Acme 1.3.0 was released in November 2025.",
    ],
)
def test_a_sentence_about_another_release_passes(tagged, text):
    tagged.page(text)
    assert tagged.findings(RULE) == []


def test_a_lightweight_tag_may_be_released_some_days_after_its_commit(site):
    site.commit(date="2025-03-10")
    site.git("tag", "1.0.0")
    flagged = [day for day in range(7, 19) if changelog(site, f"## 1.0.0 (2025-03-{day:02})")]
    assert flagged == [7, 17, 18]


def test_apply_mends_a_date_and_a_runtime_in_place(tagged):
    tagged.write("pyproject.toml", "[project]\nrequires-python = '>=3.11'")
    tagged.write("CHANGELOG.md", b"## 1.3.0 (1st May, 2025)\r\n")
    tagged.page("Acme requires **Python 3.9+**.\n")
    assert tagged.cli("apply", "--yes").exit_code == 0
    assert tagged.read("CHANGELOG.md") == "## 1.3.0 (11th November, 2025)\r\n"
    assert tagged.read() == "Acme requires **Python 3.11+**.\n"

"""A slip in the set-up must not switch a check off without a word."""

import pytest


@pytest.mark.parametrize(
    ("config", "says"),
    [
        ("plugins:\n  - factcheck:\n    require_evidence: [docs/**]", "indent `require_evidence` further"),
        ("plugins:\n  - fact-check: {ci: true}", "called `factcheck`, not `fact-check`"),
        ("plugins:\n  mkdocs-factcheck: {ci: true}", "not `mkdocs-factcheck`"),
        ("factcheck: {ci: true}", "belongs in the list `plugins`"),
    ],
)
def test_options_that_are_out_of_place_are_refused(site, config, says):
    site.write("mkdocs.yml", f"site_name: Acme\n{config}\n")
    result = site.cli("check")
    assert (result.exit_code, says in result.stderr) == (2, True)


def test_plugins_may_be_a_mapping(site):
    site.write(
        "mkdocs.yml", "site_name: Acme\nplugins:\n  search: {}\n  factcheck: {rules: {vague: Error}}\n"
    )
    site.page("It took a few days.")
    assert [finding.level for finding in site.findings()] == ["error"]


@pytest.mark.parametrize("option", ["include", "require_evidence"])
def test_a_glob_that_names_no_page_is_pointed_out(site, option):
    site.configure(**{option: ["docs/*.md", "blog/**"]})
    assert [(each.rule, each.path, each.text) for each in site.findings()] == [
        ("cannot-check", "mkdocs.yml", "blog/**")
    ]
    assert site.check("docs/index.md").findings == ()


def test_a_named_fact_outside_the_site_points_to_the_config(site, monkeypatch):
    site.page("5<!-- fact: seats -->")
    monkeypatch.chdir(site.root / "docs")
    assert "give one with -f" in site.cli("check", "index.md").stdout


def test_the_config_is_not_taken_for_a_page(site):
    assert "give it with -f" in site.cli("check", "mkdocs.yml").stderr


def test_front_matter_counts_with_any_line_ends(site):
    site.write("docs/index.md", b"---\rfactcheck: {ignore: [vague]}\r---\rIt took a few days. TBD")
    assert [finding.rule for finding in site.findings()] == ["placeholder"]

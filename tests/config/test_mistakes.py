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


@pytest.mark.parametrize(
    "top",
    [
        "\n---\nfactcheck: {confidential: true}\n---\n",
        "<!-- Licence -->\n---\ntitle: A\nfactcheck:\n  confidential: true\n---\n",
        "---\nfactcheck: {confidential: true}\nfactcheck: {ignore: [vague]}\n---\n",
        "---\nfactcheck: {confidential: true}\n",
        "----\nfactcheck: {confidential: true}\n----\n",
        "---\nFact-check: {confidential: true}\n---\n",
        "title: A\nfactcheck: {confidential: true}\n",
    ],
)
def test_front_matter_that_would_not_be_read_is_a_bad_marker(site, top):
    site.write("docs/index.md", f"{top}\n# Acme\n".encode())
    assert [(finding.rule, finding.level) for finding in site.findings()] == [("bad-marker", "warn")]


def test_a_page_may_show_front_matter(site):
    site.page("---\n\nWrite this:\n\n```yaml\nfactcheck: {confidential: true}\n---\n```\n")
    assert site.findings() == []


def test_of_several_configs_the_one_with_the_plugin_is_read(site):
    site.write("mkdocs.yml", "site_name: Acme")
    site.write("properdocs.yml", "site_name: Acme\nplugins: [factcheck: {rules: {vague: error}}]")
    site.page("It took a few days.")
    assert site.cli("check").exit_code == 1


def test_two_configs_that_set_the_plugin_up_differently_are_refused(site):
    site.write("zensical.toml", "[project.plugins.factcheck]")
    assert site.cli("check").exit_code == 0
    site.write("zensical.toml", "[project.plugins.factcheck]\nci = true")
    result = site.cli("check")
    assert result.exit_code == 2
    assert "mkdocs.yml and zensical.toml configure factcheck differently" in result.stderr
    assert site.cli("check", "-f", "zensical.toml").exit_code == 0


def test_the_only_config_in_a_subfolder_is_found(site):
    (site.root / "mkdocs.yml").unlink()
    site.write("manual/zensical.yml", "site_name: Acme")
    site.write("manual/docs/index.md", "TBD")
    assert site.cli("check").stdout.startswith("manual/docs/index.md:1:1")
    site.write("other/mkdocs.yml", "site_name: Other")
    assert "give one with -f" in site.cli("check").stderr


def test_an_empty_file_may_be_inherited(site):
    site.write("extra.yml", "")
    site.write("mkdocs.yml", "INHERIT: extra.yml\nsite_name: Acme")
    assert site.check().pages == 1


def test_a_tag_of_digits_keeps_its_leading_zero(site):
    site.write("mkdocs.yml", "plugins: [factcheck: {facts: {day: {git: tag-date, tag: 010}}}]")
    site.commit(date="2026-02-03", tag="010")
    site.page("2026-02-03<!-- fact: day -->")
    assert site.statuses() == {"day": "OK"}


def test_a_negation_publishes_a_hidden_page_but_undoes_no_other_setting(site):
    site.configure({"exclude_docs": "!.well-known/\nold.md", "draft_docs": "!old.md"})
    for name in (".well-known/a.md", ".private/a.md", "old.md"):
        site.write(f"docs/{name}", "TBD")
    assert [finding.path for finding in site.findings()] == ["docs/.well-known/a.md"]


def test_for_a_source_file_the_pages_that_cite_it_are_checked(site):
    site.write("app.py", "WAIT = 4  # TODO: tune it")
    site.write("other.py", "# TODO: write it")
    site.page("It waits 3<!-- fact: file=app.py symbol=WAIT --> seconds.")
    site.write("docs/other.md", "TBD")
    assert [(finding.rule, finding.path) for finding in site.check("app.py").findings] == [
        ("fact-mismatch", "docs/index.md")
    ]
    [skip] = site.check("other.py").findings
    assert (skip.rule, "no page cites other.py" in skip.message) == ("cannot-check", True)


def test_a_marker_in_front_matter_is_not_taken_for_checked(site):
    site.page('---\ntitle: "5<!-- fact: seats --> seats"\n---\n')
    assert [(finding.rule, finding.line) for finding in site.findings()] == [("cannot-check", 2)]

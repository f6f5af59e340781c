"""Files that pages pull in."""

import pytest

ASKS = "<!-- HUMAN_INPUT: a value -->\n"


def snippets(**options):
    return {"markdown_extensions": [{"pymdownx.snippets": options}]}


def asking(site):
    return [finding.path for finding in site.findings("human-input")]


def unread(site):
    return [span.text for each in site.check().contents for span in each.unread]


@pytest.mark.parametrize(
    "directive",
    [
        '--8<-- "parts/a.md"',
        "-8<- 'parts/a.md:2:5'",
        '--8<-- "parts/a.md:intro"',
        "--8<--\n; parts/b.md\nparts/a.md\n--8<--",
        '!!! note\n\n    --8<-- "parts/a.md"',
        '{%\n  include-markdown "../parts/a.md"\n  start="<!--a-->"\n%}',
        '{% include "../parts/a*.md" %}',
        'See {% include "../parts/a.md" %} here.',
        "{!parts/a.md!}",
    ],
)
def test_each_way_to_include_a_file_is_followed(site, directive):
    site.write("parts/a.md", ASKS)
    site.write("parts/b.md", ASKS)
    site.page(f"# Acme\n\n{directive}\n")
    assert asking(site) == ["parts/a.md"]
    assert unread(site) == []


@pytest.mark.parametrize(
    "example",
    ['```\n--8<-- "parts/a.md"\n```', 'Write `{% include "../parts/a.md" %}`.', ';--8<-- "parts/a.md"'],
)
def test_what_is_shown_as_code_is_not_followed(site, example):
    site.write("parts/a.md", ASKS)
    site.page(example)
    assert asking(site) == []


def test_files_that_include_each_other_are_checked_once(site):
    site.configure(snippets(base_path=["nowhere", "parts"]))
    site.write("parts/a.md", f'{ASKS}\n--8<-- "b.md"\n')
    site.write("parts/b.md", f'{ASKS}\n--8<-- "a.md"\n')
    site.page('--8<-- "a.md"\n')
    assert asking(site) == ["parts/a.md", "parts/b.md"]


def test_a_snippet_is_checked_though_it_is_no_page(site):
    site.configure(snippets(auto_append=["parts/foot.md"]) | {"exclude_docs": "_*"}, exclude=["parts/old.md"])
    for name in ("parts/foot.md", "parts/old.md", "docs/_a.md", "docs/_unused.md"):
        site.write(name, ASKS)
    site.page('--8<-- "docs/_a.md"\n\n--8<-- "parts/old.md"\n')
    assert asking(site) == ["docs/_a.md", "parts/foot.md"]


def test_a_file_of_another_kind_is_read_only_for_its_markers(site):
    site.write("parts/a.txt", ASKS)
    site.write("parts/b.py", "# TODO: not prose\n")
    site.page('--8<-- "parts/a.txt"\n\n--8<-- "parts/b.py"\n')
    assert [finding.path for finding in site.findings()] == ["parts/a.txt"]
    assert unread(site) == ['--8<-- "parts/b.py"']


def test_generated_and_missing_text_counts_as_unread(site):
    site.page('::: acme.Client\n\n--8<-- "gone.md"\n\n--8<-- [start:intro]\n')
    assert unread(site) == ["::: acme.Client", '--8<-- "gone.md"']


@pytest.mark.parametrize(
    ("name", "cause"), [("../outside.md", "outside the repository"), ("own.md", "ignored by git")]
)
def test_a_page_cannot_pull_a_secret_into_the_report(site, name, cause):
    site.write(".gitignore", "own.md\n")
    site.write(name, "TODO: secret\n")
    site.page(f'--8<-- "{name}"\n')
    [finding] = site.findings()
    assert (finding.rule, finding.path) == ("cannot-check", "docs/index.md")
    assert cause in finding.message

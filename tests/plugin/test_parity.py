"""The build and `check` read a hand-written mkdocs.yml alike."""

import pytest

from tests.plugin.test_plugin import build_in_python, logged
from tests.support.built import built, report, words

ASKS = "It takes <!-- HUMAN_INPUT: days -->.\n"


def checked(site):
    return [f"{finding.span}: {finding.rule}" for finding in site.findings()]


def test_numbers_and_dates_keep_their_spelling(site):
    site.commit(date="2026-01-05", tag="1.1")
    site.commit(date="2026-03-09", tag="1.10")
    site.write(
        "mkdocs.yml",
        """
        site_name: Acme
        plugins:
          - factcheck:
              enabled: true
              timeout: 2.50
              facts:
                2.10: {git: tag-date, tag: 1.10}
        """,
    )
    site.page("It came out on 2026-03-09<!-- fact: 2.10 -->, not 2026-01-05<!-- fact: 2.10 -->.\n")
    assert logged(site.build()) == checked(site) == ["docs/index.md:1:51: fact-mismatch"]
    assert "2026-03-09" in words(report(site).css_first(".fc-facts"))


@pytest.mark.parametrize(
    ("settings", "published"),
    [
        ("exclude_docs: |\n  *.md\n  !index.md\n  !kept.md", ["kept.md"]),
        ("exclude_docs: kept.md\ndraft_docs: |\n  soon.md\n  !kept.md", []),
        ("exclude_docs: '!soon.md'\ndraft_docs: |\n  *.md\n  !index.md\n  !kept.md", ["kept.md"]),
        (
            "exclude_docs: |\n  # A comment.\n  !.hidden/\n  !/templates/",
            [".hidden/a.md", "kept.md", "soon.md", "templates/a.md"],
        ),
    ],
)
def test_negations_leave_the_same_pages(site, settings, published):
    site.write("mkdocs.yml", f"site_name: Acme\nplugins: [factcheck]\n{settings}\n")
    for name in (".hidden/a.md", "kept.md", "soon.md", "templates/a.md"):
        site.write(f"docs/{name}", ASKS)
    expected = [f"docs/{name}:1:10: human-input" for name in published]
    assert logged(site.build()) == checked(site) == expected


def test_markers_in_front_matter_are_reported_alike_and_counted_on_the_page(site):
    site.configure(annotate="always")
    site.page("---\ntitle: 'Wait 30<!-- fact: timeout --> <!-- HUMAN_INPUT: unit -->'\n---\nText.\n")
    build = site.build()
    assert checked(site) == ["docs/index.md:2:16: cannot-check", "docs/index.md:2:39: human-input"]
    assert "docs/index.md:2:39: human-input" in build.stderr
    assert "generated" not in build.stderr
    assert words(built(site).css_first(".fc-counter [role=status]")) == "2 findings"


def test_the_options_that_a_caller_in_python_gives_win(site):
    site.page(ASKS)
    plugins = [{"factcheck": {"rules": {"human-input": "ignore"}}}]
    build = build_in_python(site, f"build(load_config(strict=True, plugins={plugins}))")
    assert (build.returncode, logged(build)) == (0, [])

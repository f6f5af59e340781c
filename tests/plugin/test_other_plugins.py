"""Beside other plugins and under other builders, each finding comes once, where the author edits."""

import re
import subprocess
import sys

import pytest

from tests.plugin.test_plugin import logged
from tests.support.built import REPORT, built, marked, published, report, words

MATERIAL = {"name": "material", "font": False}
ASKS = "It takes <!-- HUMAN_INPUT: secret --> days.\n"


def links(site):
    return {words(link): link.attributes["href"] for link in report(site).css(".fc-file a")}


def post(text, *meta):
    return "\n".join(
        ["---", "date: 2026-01-02", *meta, "---", "# News", "", text, "<!-- more -->", "", "Rest.\n"]
    )


def test_a_blog_post_is_checked_and_a_draft_is_not(site):
    site.configure({"theme": MATERIAL, "plugins": ["search", "blog"]})
    site.write("docs/blog/posts/news.md", post(ASKS), encoding="utf-8-sig")
    site.write("docs/blog/posts/soon.md", post(ASKS, "draft: true", "slug: soon"))
    assert logged(site.build()) == ["docs/blog/posts/news.md:6:10: human-input"]
    assert [finding.path for finding in site.findings()] == ["docs/blog/posts/news.md"]
    assert "It takes days." in words(built(site, "blog").css_first(".md-post"))
    assert not re.search("secret|fc:", published(site))
    assert links(site) == {"docs/blog/posts/news.md": "../blog/2026/01/02/news/"}


def test_a_post_is_marked_and_its_excerpt_is_not(site):
    site.configure({"theme": MATERIAL, "plugins": ["blog"]}, annotate="always")
    site.write("docs/blog/posts/news.md", post(ASKS))
    site.build()
    assert marked(built(site, "blog/2026/01/02/news")) == ["Fill in: secret"]
    assert not re.search("secret|fc:", built(site, "blog").html)


@pytest.mark.parametrize(
    ("structure", "english", "french"),
    [("suffix", "docs/index.md", "docs/index.fr.md"), ("folder", "docs/en/index.md", "docs/fr/index.md")],
)
def test_each_language_is_built_and_reported_once(site, structure, english, french):
    languages = [{"locale": "en", "name": "English", "default": True}, {"locale": "fr", "name": "Français"}]
    i18n = {"i18n": {"docs_structure": structure, "languages": languages}}
    settings = {"theme": MATERIAL, "site_url": "https://example.com/", "plugins": ["search", i18n]}
    site.configure(settings, annotate="always")
    (site.root / "docs/index.md").unlink()
    site.write(english, ASKS)
    site.write(french, "# Accueil\n\nTODO: traduire. " + ASKS)
    build = site.build("--strict", "--quiet")
    assert build.returncode == 1
    assert links(site) == {english: "../", french: "../fr/"}
    assert marked(built(site, "fr")) == ["TODO:", "Fill in: secret"]
    assert built(site, "fr").css(f'.md-nav a[href="../{REPORT}/"]')
    assert REPORT not in site.read("site/sitemap.xml") + site.read("site/search/search_index.json")
    assert sorted(logged(site.build())) == sorted(f"{each.span}: {each.rule}" for each in site.findings())


@pytest.mark.parametrize(
    ("plugin", "file", "nav"),
    [("literate-nav", "SUMMARY.md", "- [Start](index.md)\n"), ("awesome-nav", ".nav.yml", "nav: ['*']\n")],
)
def test_a_nav_plugin_shows_the_report_once(site, plugin, file, nav):
    site.configure({"plugins": [plugin]})
    site.write(f"docs/{file}", nav)
    assert site.build("--strict").returncode == 0
    assert len(built(site).css(f'.navbar-nav:first-child a[href="{REPORT}/"]')) == 1


def test_macros_run_neither_a_marker_nor_the_report(site):
    site.configure({"plugins": ["macros"], "extra": {"lines": "a\n\nb\n\nc"}}, annotate="always")
    site.page(
        "{{ lines }}\n\nIt takes <!-- HUMAN_INPUT: {{ 6 * 7 }} or {% if --> days. TODO: more {{ 1 + 1 }}.\n"
    )
    assert logged(site.build()) == ["docs/index.md:3:10: human-input", "docs/index.md:3:59: placeholder"]
    assert marked(built(site)) == ["Fill in: {{ 6 * 7 }} or {% if", "TODO:"]
    assert "{{ 6 * 7 }}" in words(report(site))


@pytest.mark.parametrize(
    ("settings", "directive"),
    [
        ({"markdown_extensions": ["pymdownx.snippets"]}, '--8<-- "parts/limits.md"'),
        ({"plugins": ["include-markdown"]}, '{% include-markdown "../parts/limits.md" %}'),
        ({"plugins": [{"macros": {"include_dir": "parts"}}]}, "{% include 'limits.md' %}"),
    ],
)
def test_a_marker_in_an_included_file_is_checked_there(site, settings, directive):
    site.configure(settings, annotate="always")
    site.write("limits.toml", "timeout = 45\n")
    marker = '<!-- fact: file=limits.toml regex="(?:timeout|wait) = (\\d+)" -->'
    site.write("parts/limits.md", f"| Name | Value |\n|---|---|\n| wait | 30 {marker} |\n\n{ASKS}")
    for name, encoding in (("index", "utf-8"), ("other", "utf-8-sig")):
        site.write(f"docs/{name}.md", f"# Acme\n\n{directive}\n", encoding)
    assert logged(site.build()) == [
        "parts/limits.md:3:10: fact-mismatch",
        "parts/limits.md:5:10: human-input",
    ]
    assert marked(built(site)) == marked(built(site, "other")) == ["30", "Fill in: secret"]
    assert links(site) == {"parts/limits.md": "../"}
    assert "regex=" not in published(site)


def test_it_gates_a_properdocs_build(site):
    site.configure({"theme": MATERIAL})
    (site.root / "mkdocs.yml").rename("properdocs.yml")
    site.page(ASKS)
    command = [sys.executable, "-m", "properdocs", "build", "--strict"]
    build = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (build.returncode, logged(build)) == (1, ["docs/index.md:1:10: human-input"])
    assert links(site) == {"docs/index.md": "../"}
    assert "docs/index.md:1:10: human-input" in site.cli("check").stdout


def test_the_command_line_gates_a_zensical_site(site):
    (site.root / "mkdocs.yml").unlink()
    site.write(
        "zensical.toml",
        """
        [project]
        site_name = "Acme"
        docs_dir = "pages"

        [project.markdown_extensions.pymdownx.snippets]
        base_path = ["parts"]

        [project.plugins.factcheck.facts]
        timeout = { file = "limits.toml", key = "timeout" }
        """,
    )
    site.write("limits.toml", "timeout = 45\n")
    site.write("pages/index.md", '--8<-- "wait.md"\n')
    site.write("parts/wait.md", "It waits 30<!-- fact: timeout --> seconds.\n")
    result = site.cli("check")
    assert result.exit_code == 1
    assert result.stdout.startswith("parts/wait.md:1:10: fact-mismatch")


@pytest.mark.parametrize(
    ("plugin", "module"), [("rss", "mkdocs_rss_plugin"), ("git-authors", "mkdocs_git_authors_plugin")]
)
def test_plugins_that_read_a_pages_history_pass_the_report_by(site, plugin, module):
    pytest.importorskip(module)
    site.configure({"site_url": "http://127.0.0.1/", "site_description": "Docs", "plugins": [plugin]})
    site.commit()
    build = site.build("--strict")
    assert build.returncode == 0, build.stderr
    assert "A strict build passes" in words(report(site))
    assert not any(REPORT in feed.read_text(encoding="utf-8") for feed in site.root.glob("site/feed_*"))


def test_the_pages_of_a_monorepo_are_checked_and_marked(site):
    pytest.importorskip("mkdocs_monorepo_plugin")
    nav = ["index.md", {"API": "!include ./api/mkdocs.yml"}]
    site.configure({"plugins": ["monorepo"], "nav": nav}, annotate="always")
    site.write("api/mkdocs.yml", "site_name: api\nnav: [index.md]\n")
    site.write("api/docs/index.md", ASKS)
    site.page(ASKS)
    assert logged(site.build()) == ["api/docs/index.md:1:10: human-input", "docs/index.md:1:10: human-input"]
    assert marked(built(site)) == marked(built(site, "api")) == ["Fill in: secret"]


def test_a_page_that_gen_files_adds_to_is_still_marked(site):
    pytest.importorskip("mkdocs_gen_files")
    site.configure({"plugins": [{"gen-files": {"scripts": ["more.py"]}}]}, annotate="always")
    site.write("more.py", "import mkdocs_gen_files as g\nwith g.open('index.md', 'a') as f: f.write('More.')")
    site.page(ASKS)
    assert logged(site.build()) == ["docs/index.md:1:10: human-input"]
    assert marked(built(site)) == ["Fill in: secret"]


WAITS = "It waits 30<!-- fact: timeout --> seconds.\n"


def generate(site, name, text, mode="w", **options):
    """Have gen-files write to a page of a site whose own pages cite `timeout` rightly."""
    pytest.importorskip("mkdocs_gen_files")
    settings = {"plugins": [{"gen-files": {"scripts": ["more.py"]}}], "repo_url": "https://github.com/a/b"}
    site.configure(settings, facts={"timeout": {"file": "limits.toml", "key": "timeout"}}, **options)
    script = f"import mkdocs_gen_files as g\nwith g.open({name!r}, {mode!r}) as f: f.write({text!r})"
    site.write("more.py", script)
    site.write("limits.toml", "timeout = 30\n")
    site.page(WAITS)


@pytest.mark.parametrize(("name", "mode", "url"), [("api.md", "w", "../api/"), ("index.md", "a", "../")])
def test_a_generated_marker_is_said_to_be_unchecked(site, name, mode, url):
    generate(site, name, WAITS.replace("30", "99"), mode)
    build = site.build("--strict")
    assert (build.returncode, logged(build)) == (0, [f"docs/{name}:1:1: cannot-check"])
    assert "went unchecked, such as <!-- fact: timeout -->" in words(report(site))
    assert links(site) == {f"docs/{name}": url}
    assert not report(site).css(".fc-edit")


def test_an_unchecked_marker_fails_a_strict_build_under_ci(site):
    generate(site, "api.md", ASKS, ci=True)
    build = site.build("--strict", "--quiet")
    assert (build.returncode, logged(build)) == (1, ["docs/api.md:1:1: cannot-check"])
    assert "secret" not in published(site)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (ASKS, {"exclude": ["docs/api.md"]}),
        (ASKS, {"rules": {"cannot-check": "ignore"}}),
        (f"---\nfactcheck: false\n---\n{ASKS}", {}),
        ("<!-- factcheck: off -->\nWrite `<!-- fact: timeout -->`.", {}),
        (f"# A copy of a checked file\n\n{WAITS}", {}),
    ],
)
def test_a_generated_page_that_lacks_no_check_is_no_finding(site, text, options):
    generate(site, "api.md", text, **options)
    build = site.build("--strict")
    assert (build.returncode, logged(build)) == (0, [])


def test_a_marker_that_a_macro_writes_is_said_to_be_unchecked(site):
    site.configure({"plugins": ["macros"], "extra": {"asks": ASKS}})
    site.page("{{ asks }}\n")
    assert logged(site.build()) == ["docs/index.md:1:1: cannot-check"]


def test_the_markers_of_a_snippet_on_every_page_count_as_checked(site):
    site.configure({"markdown_extensions": [{"pymdownx.snippets": {"auto_append": ["foot.md"]}}]})
    site.write("foot.md", ASKS)
    assert logged(site.build()) == ["foot.md:1:10: human-input"]

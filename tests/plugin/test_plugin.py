"""The gate, and what a build publishes."""

import gzip
import re
import subprocess
import sys

import pytest

from tests.support.built import REPORT, built, published, report, search_index, words

TIMEOUT = {"timeout": {"file": "limits.toml", "key": "timeout"}}


@pytest.fixture
def stale(site):
    site.configure(facts=TIMEOUT)
    site.write("limits.toml", "timeout = 45\n")
    site.page("# Acme\n\nIt waits 30<!-- fact: timeout --> seconds.\n")
    return site


def logged(build):
    return re.findall(r"factcheck: (\S+:\d+:\d+: [\w-]+):", build.stderr)


def test_a_strict_build_fails_at_the_stale_value_and_still_writes_the_report(stale):
    build = stale.build("--strict")
    assert build.returncode == 1
    assert "WARNING -  factcheck: docs/index.md:3:10: fact-mismatch" in build.stderr
    assert f"site/{REPORT}/index.html" in build.stderr
    assert "1 finding fails a strict build" in words(report(stale))


def test_a_strict_build_passes_once_the_page_agrees(stale):
    stale.write("limits.toml", "timeout = 30\n")
    assert stale.build("--strict").returncode == 0
    assert "A strict build passes" in words(report(stale))


@pytest.mark.parametrize(
    ("level", "arguments", "code"),
    [
        ("warn", [], 0),
        ("warn", ["--strict", "--quiet"], 1),
        ("error", [], 1),
        ("error", ["--quiet"], 1),
        ("info", ["--strict"], 0),
    ],
)
def test_the_level_decides_which_builds_fail(stale, level, arguments, code):
    stale.configure(facts=TIMEOUT, rules={"fact-mismatch": level})
    build = stale.build(*arguments)
    assert (build.returncode, logged(build)) == (code, ["docs/index.md:3:10: fact-mismatch"])


def test_a_disabled_plugin_does_nothing(stale):
    stale.configure(facts=TIMEOUT, enabled=False)
    assert stale.build("--strict").returncode == 0
    assert not (stale.root / "site" / REPORT).exists()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"anotate": "never"}, "unknown key `anotate` (did you mean `annotate`?)"),
        ({"report_path": "../out"}, "report_path: expected a path within the site"),
        ({"report_path": "index"}, "index.md is where the report goes"),
    ],
)
def test_a_bad_option_is_one_clear_line(site, options, cause):
    site.configure(**options)
    build = site.build()
    assert build.returncode == 1
    assert cause in build.stderr
    assert "Traceback" not in build.stderr


def test_the_plugin_and_the_command_line_find_the_same(site):
    site.configure({"exclude_docs": "private/", "draft_docs": "soon.md"}, exclude=["docs/old/**"])
    for name in ("README", "docs/index", "docs/a/b", "docs/private/c", "docs/soon", "docs/old/d", "docs/.e"):
        site.write(f"{name}.md", "# Title\n\nTODO: more. It takes <!-- HUMAN_INPUT: time -->.\n")
    found = site.findings()
    assert {finding.path for finding in found} == {"README.md", "docs/index.md", "docs/a/b.md"}
    assert logged(site.build()) == [f"{finding.span}: {finding.rule}" for finding in found]


def test_pages_that_a_hook_adds_are_checked_and_those_it_hides_are_not(site):
    site.write("CONTRIBUTING.md", "<!-- HUMAN_INPUT: who -->\n")
    site.write("docs/hidden.md", "<!-- HUMAN_INPUT: what -->\n")
    site.write(
        "hook.py",
        """
        import os
        from mkdocs.structure.files import File, InclusionLevel

        def on_files(files, config):
            files.append(File.generated(config, "help.md", abs_src_path=os.path.abspath("CONTRIBUTING.md")))
            files.append(File.generated(config, "made.md", content="Made <!-- HUMAN_INPUT: up -->"))
            files.get_file_from_path("hidden.md").inclusion = InclusionLevel.EXCLUDED
        """,
    )
    site.configure({"hooks": ["hook.py"]})
    assert logged(site.build()) == ["CONTRIBUTING.md:1:1: human-input", "docs/made.md:1:1: cannot-check"]
    assert "HUMAN_INPUT" not in published(site)


def test_a_config_from_a_pipe_is_gated_too(stale):
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "-f", "-"]
    build = subprocess.run(
        command, input=stale.read("mkdocs.yml"), capture_output=True, text=True, check=False
    )
    assert (build.returncode, logged(build)) == (1, ["docs/index.md:3:10: fact-mismatch"])


def test_markers_leave_no_trace_and_examples_of_them_stay(site):
    site.configure({"plugins": ["search"], "markdown_extensions": ["admonition"]}, facts=TIMEOUT)
    site.write("limits.toml", "timeout = 30\n")
    site.page("""
        ---
        description: Limits
        ---
        # Waits 30<!-- fact: timeout -->

        <!-- factcheck: ignore vague -->
        Many users wait <!-- HUMAN_INPUT:
        secret note --> seconds. <!-- an ordinary comment -->

        | Name | Value | Unit |
        |---|---|---|
        | wait | 30 <!-- fact: file=limits.toml regex="(?:secret|timeout) = (\\d+)" --> | s |

        !!! note "Up to 30<!-- fact: file=limits.toml key="timeout" -->"

            <div>Raw <!-- HUMAN_INPUT: secret --></div>

        Write `<!-- fact: inline -->`, or:

        ```
        <!-- fact: fenced -->
        ```
        """)
    site.build()
    page, everything = built(site), published(site)
    assert not re.search(r"secret|timeout|factcheck:|fc:|fc-mark", everything)
    assert "<!-- an ordinary comment -->" in everything
    assert [cell.text().strip() for cell in page.css("[role=main] td")] == ["wait", "30", "s"]
    assert [code.text().strip() for code in page.css("code")] == [
        "<!-- fact: inline -->",
        "<!-- fact: fenced -->",
    ]
    assert page.css_first("h1").attributes["id"] == "waits-30"
    assert page.css_first(".admonition-title").text() == "Up to 30"


def test_a_page_with_a_bom_and_crlf_builds_like_a_clean_one(site):
    text = "---\r\ntitle: Café\r\n---\r\n# Menu\r\n\r\nThé costs <!--\xa0HUMAN_INPUT: price --> €.\r\n"
    site.write("docs/menu.md", text.encode("utf-8-sig"))
    assert logged(site.build()) == ["docs/menu.md:6:11: human-input"]
    page = built(site, "menu")
    assert page.css_first("title").text() == "Café - Acme"
    assert words(page.css_first("[role=main] p")) == "Thé costs €."
    assert "HUMAN_INPUT" not in published(site)
    assert "../menu/" in [link.attributes["href"] for link in report(site).css("a")]


@pytest.mark.parametrize(
    "content",
    ["Café".encode() + b" \x96", "Café".encode("utf-16"), b"\x89PNG\0\0\0\0\xff\xfe" * 20],
    ids=["stray byte", "utf-16", "binary"],
)
def test_a_page_that_is_not_utf8_is_refused_as_it_is_without_the_plugin(site, content):
    site.write("docs/menu.md", content)
    build = site.build()
    assert build.returncode == 1
    assert "Encoding error reading file: menu.md" in build.stderr
    assert not (site.root / "site/menu").exists()


@pytest.mark.parametrize("theme", ["mkdocs", "readthedocs", "material"])
def test_the_report_is_in_the_nav_and_in_neither_search_nor_sitemap(stale, theme):
    stale.configure(
        {"theme": theme, "site_url": "https://example.com/", "plugins": ["search"]}, facts=TIMEOUT
    )
    stale.build()
    assert words(built(stale).css_first(f'a[href="{REPORT}/"]')) == "Fact check"
    assert {entry["location"].partition("#")[0] for entry in search_index(stale)} == {""}
    sitemap = gzip.decompress((stale.root / "site/sitemap.xml.gz").read_bytes()).decode()
    assert re.findall("<loc>(.*)</loc>", sitemap) == ["https://example.com/"]


def test_the_report_can_move_and_leave_the_nav(stale):
    stale.configure(facts=TIMEOUT, report_path="meta/facts/", report_nav=False)
    stale.build()
    assert built(stale, "meta/facts").css_first(".fc-file a").attributes["href"] == "../../"
    assert "meta/facts" not in built(stale).html


def test_the_nav_can_give_the_report_its_place(site):
    site.configure({"nav": [{"Health": f"{REPORT}.md"}, "index.md"]})
    assert site.build("--strict").returncode == 0
    assert [words(link) for link in built(site).css(f'.navbar-nav:first-child a[href="{REPORT}/"]')] == [
        "Health"
    ]


@pytest.mark.parametrize("when", ["serve", "never"])
def test_the_gate_holds_without_a_report(stale, when):
    stale.configure(facts=TIMEOUT, report=when)
    assert stale.build("--strict").returncode == 1
    assert REPORT not in published(stale)
    assert not (stale.root / "site" / REPORT).exists()


def test_a_build_changes_nothing_that_git_sees(stale):
    stale.write(".gitignore", "site/\n")
    stale.commit()
    stale.build()
    assert stale.git("status", "--porcelain") == ""


def build_in_python(site, script):
    imports = "from mkdocs.commands.build import build; from mkdocs.config import load_config"
    command = [sys.executable, "-c", f"import logging; logging.basicConfig(); {imports}; {script}"]
    return subprocess.run(command, cwd=site.root, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    "before",
    [
        "config.plugins.on_config(config)",
        "config.strict = False; build(config); config.strict = True",
        "config.plugins.on_startup(command='serve', dirty=False); config.plugins.on_shutdown()",
    ],
)
def test_a_build_from_python_is_gated_whatever_ran_before(stale, before):
    build = build_in_python(stale, f"config = load_config(strict=True); {before}; build(config)")
    assert (build.returncode, logged(build)[-1:]) == (1, ["docs/index.md:3:10: fact-mismatch"])


def test_the_docs_dir_that_a_caller_gives_is_the_one_checked(site):
    site.page("<!-- HUMAN_INPUT: not built -->\n")
    site.write("../other/index.md", "<!-- HUMAN_INPUT: built -->\n")
    build = build_in_python(site, "build(load_config(docs_dir='../other'))")
    assert logged(build) == ["../other/index.md:1:1: human-input"]


def test_a_config_from_a_pipe_says_where_snippets_are(site):
    site.configure({"markdown_extensions": [{"pymdownx.snippets": {"base_path": ["parts"]}}]})
    site.write("parts/price.md", "<!-- HUMAN_INPUT: price -->\n")
    site.page('--8<-- "price.md"\n')
    command = [sys.executable, "-m", "mkdocs", "build", "-f", "-"]
    build = subprocess.run(command, input=site.read("mkdocs.yml"), capture_output=True, text=True, check=True)
    assert logged(build) == ["parts/price.md:1:1: human-input"]


def test_a_published_page_is_checked_though_it_calls_itself_a_draft(site):
    site.configure({"theme": "material", "plugins": ["blog"]})
    text = "---\ndraft: true\ndate: 2026-01-05\n---\n<!-- HUMAN_INPUT: price -->\n"
    site.write("docs/prices.md", text)
    site.write("docs/blog/posts/soon.md", text)
    assert logged(site.build()) == ["docs/prices.md:5:1: human-input"]


def test_a_theme_finds_no_marker_in_the_front_matter_or_the_markdown(site):
    site.configure({"theme": {"name": None, "custom_dir": "theme"}})
    site.write("theme/main.html", "{{ page.title }}|{{ page.meta.tags | join }}|{{ page.markdown }}")
    site.page("""
        ---
        title: "Prices <!-- HUMAN_INPUT: year -->"
        tags: ["new <!-- HUMAN_INPUT: sure? -->"]
        ---
        Free<!-- HUMAN_INPUT: for whom -->.
        """)
    site.build()
    assert site.read("site/index.html").strip() == "Prices|new|Free."


def test_a_site_with_no_pages_builds(site):
    (site.root / "docs/index.md").unlink()
    assert site.build("--strict").returncode == 0
    assert "0 pages checked" in words(report(site))

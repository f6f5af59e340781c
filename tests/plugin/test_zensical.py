"""The Markdown extension, under the real Zensical."""

import re
import runpy
import subprocess
import sys
from pathlib import Path
from urllib.parse import urljoin

import pytest
import yaml

import mkdocs_factcheck
from mkdocs_factcheck.rule_ids import RULE_IDS
from tests.support.built import REPORT, built, marked, report, words
from tests.support.serving import eventually, serving

EXAMPLE = Path(__file__).parents[2] / "example_site"
CONFIG = """
    [project]
    site_name = "Acme"

    [project.markdown_extensions."mkdocs_factcheck.zensical"]

    [project.plugins.factcheck]
    facts.timeout = { file = "limits.toml", key = "timeout" }
    """
WAITS = "# Waits 30<!-- fact: timeout --> s\n\n## For 30<!-- fact: timeout --> s\n\nTODO: more\n"


def zensical(*arguments, folder=None):
    command = [sys.executable, "-m", "zensical", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120, check=False)


@pytest.fixture
def site(site):
    (site.root / "mkdocs.yml").unlink()
    site.write("zensical.toml", CONFIG)
    site.write("limits.toml", "timeout = 30\n")
    site.page(WAITS)
    return site


def test_a_build_fails_when_only_the_code_has_changed_and_says_what_check_says(site):
    assert zensical("build").returncode == 0
    site.write("limits.toml", "timeout = 45\n")
    build = zensical("build")
    assert build.returncode == 1
    assert "2 findings to fix" in build.stderr
    assert 'File "' not in build.stderr
    findings, _, _ = site.cli("check").stdout.partition("\n\nNext:")
    assert "docs/index.md:1:9: fact-mismatch" in findings
    assert build.stderr.count(findings) == 1


def test_markers_leave_no_trace(site):
    site.write("docs/more.md", "---\ntitle: 'More <!-- fact: timeout -->'\n---\n`<!-- fact: shown -->`\n")
    assert zensical("build").returncode == 0
    files = [*site.root.glob("site/**/*.html"), site.root / "site/search.json"]
    published = "".join(file.read_text(encoding="utf-8") for file in files)
    for trace in ("fact: timeout", "fc:", "fc-mark", "uncacheable"):
        assert trace not in published
    assert words(built(site, "more").css_first("article code")) == "<!-- fact: shown -->"
    assert built(site).css_first("h2").attributes["id"] == "for-30-s"


def test_pages_get_marks_and_a_page_of_the_reports_name_becomes_the_report(site):
    site.write("zensical.toml", CONFIG + 'annotate = "always"\n')
    site.write("docs/guide/use.md", "# Use\n\nTODO: this too\n")
    site.write(f"docs/{REPORT}.md", "# Fact check\n")
    build = zensical("build", "--strict")
    assert build.returncode == 0, build.stderr
    assert marked(built(site)) == ["TODO:"]
    assert marked(built(site), "mark.fc-ok") == ["30", "30"]
    assert built(site, "guide/use").css_first(".fc-counter a").attributes["href"] == f"../../{REPORT}/"
    links = [urljoin(f"/{REPORT}/", link.attributes["href"]) for link in report(site).css(".fc-file a")]
    assert links == ["/guide/use/", "/"]
    assert "limits.toml" not in site.read("site/search.json")


def test_the_config_that_is_given_is_the_one_read(site):
    site.write("other.toml", CONFIG + 'rules.placeholder = "warn"\n')
    assert zensical("build", "-sf", "other.toml").returncode == 1


def test_the_extension_may_be_named_without_quotes(site):
    site.write("zensical.toml", CONFIG.replace('"mkdocs_factcheck.zensical"', "mkdocs_factcheck.zensical"))
    site.write("limits.toml", "timeout = 45\n")
    assert "2 findings to fix" in zensical("build").stderr


def test_a_bad_option_fails_the_build_and_is_named(site):
    site.write("zensical.toml", CONFIG + "anotate = 1\n")
    build = zensical("build")
    assert build.returncode == 1
    assert "unknown key `anotate`" in build.stderr


def test_serve_marks_a_finding_and_follows_an_edit(site):
    site.write("limits.toml", "timeout = 45\n")
    with serving(site, builder="zensical") as server:
        eventually(lambda: "fc-mark fc-warn" in server.get())
        site.page(WAITS.replace("30", "45"))
        eventually(lambda: "fc-mark fc-ok" in server.get())
        assert "fc-mark fc-warn" not in server.get()


def test_mkdocs_builds_a_config_that_has_both_the_plugin_and_the_extension(site):
    (site.root / "zensical.toml").unlink()
    site.configure({"markdown_extensions": ["mkdocs_factcheck.zensical"]})
    site.page("TODO: more\n")
    build = site.build("--strict")
    assert (build.returncode, build.stderr.count("placeholder")) == (0, 1)


def fix_mismatches(folder):
    findings = mkdocs_factcheck.check(config_file=folder / "mkdocs.yml").findings
    for finding in reversed(findings):
        if finding.rule == "fact-mismatch":
            [edit] = finding.fix.edits
            text = edit.span.file.read_bytes().decode()
            fixed = text[: edit.span.start] + edit.replacement + text[edit.span.end :]
            edit.span.file.write_bytes(fixed.encode())


def test_the_example_site_fails_on_a_stale_fact_and_passes_once_it_is_fixed(tmp_path):
    staged = runpy.run_path(str(EXAMPLE / "demo.py"))["staged"]
    with staged(tmp_path / "demo") as folder:
        config = yaml.safe_load((folder / "mkdocs.yml").read_text(encoding="utf-8"))
        config["markdown_extensions"].append("mkdocs_factcheck.zensical")
        # The example is wrong in many other ways, on purpose.
        options = config["plugins"][-1]["factcheck"]
        options["rules"] = {rule: "ignore" for rule in RULE_IDS if rule != "fact-mismatch"}
        (folder / "mkdocs.yml").write_text(yaml.safe_dump(config), encoding="utf-8")

        stale = zensical("build", folder=folder)
        assert stale.returncode == 1
        assert re.search(r"docs/configuration.md:\d+:\d+: fact-mismatch", stale.stderr)
        fix_mismatches(folder)
        fixed = zensical("build", folder=folder)
        assert fixed.returncode == 0, fixed.stderr

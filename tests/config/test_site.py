"""Configs and files as they really are, and the cache."""

import pickle
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import mkdocs_factcheck
from mkdocs_factcheck.sources import cache

VAGUE = "It took a few days.\n"


def paths(report):
    return [finding.path for finding in report.findings]


def test_a_real_config_is_read_with_nothing_of_it_installed(site, monkeypatch):
    monkeypatch.setenv("DOCS_LEVEL", "warn")
    site.write(
        "base.yml",
        """
        site_name: !ENV [NAME, Acme]
        docs_dir: manual
        exclude_docs: /scratch.md
        draft_docs: drafts/
        theme: {name: not-installed}
        plugins: {factcheck: {exclude: [manual/archive/**]}}
        """,
    )
    site.write(
        "mkdocs.yml",
        """
        INHERIT: base.yml
        plugins: {other: {}, factcheck: {rules: {vague: !ENV DOCS_LEVEL}, ci: !ENV [NO_SUCH, false]}}
        markdown_extensions:
          - emoji: {index: !!python/name:missing.index '', run: !!python/object/apply:os.abort []}
        """,
    )
    for name in ("index", "scratch", "drafts/a", "archive/a", ".hidden/a", "templates/a"):
        site.write(f"manual/{name}.md", VAGUE)
    report = site.check()
    assert (paths(report), report.ok) == (["manual/index.md"], False)


def test_the_readme_and_changelog_are_checked_unless_include_says_otherwise(site):
    for name in ("README.md", "CHANGELOG.md", "NOTES.md"):
        site.write(name, VAGUE)
    assert paths(site.check()) == ["CHANGELOG.md", "README.md"]
    site.configure(include=["NOTES.md"])
    assert paths(site.check()) == ["NOTES.md"]


def test_only_a_blog_post_can_be_a_draft(site):
    site.configure({"plugins": ["blog"]})
    for name in ("index", "blog/posts/soon"):
        site.write(f"docs/{name}.md", f"---\ndraft: true\n---\n\n{VAGUE}")
    assert paths(site.check()) == ["docs/index.md"]


def test_paths_in_options_are_relative_to_the_config_and_those_in_findings_to_the_caller(site, monkeypatch):
    site.write("VERSION", "1.2.0")
    site.page("1.1.0<!-- fact: file=VERSION -->")
    monkeypatch.chdir(site.root.parent)
    assert site.cli("check", "-f", "acme/mkdocs.yml").stdout.startswith(
        "acme/docs/index.md:1:1: fact-mismatch"
    )


def test_with_no_config_the_given_paths_are_checked_and_nothing_is_written(site):
    (site.root / "mkdocs.yml").unlink()
    site.page(VAGUE)
    assert paths(mkdocs_factcheck.check("docs")) == ["docs/index.md"]
    assert not (site.root / ".cache").exists()


@pytest.mark.parametrize(
    ("config", "says"),
    [
        ("plugins: [factcheck: {ofline: true}]", "unknown key `ofline` (did you mean `offline`?)"),
        ("plugins: [factcheck: {rules: {vage: warn}}]", "did you mean `vague`"),
        ("plugins: [factcheck: {rules: {vague: loud}}]", "rules.vague: should be 'ignore', 'info'"),
        ("plugins: [factcheck: {facts: {a: {url: ftp://x}}}]", "facts.a.url: should start with http"),
        ("plugins: [factcheck: {facts: {a: {git: latest-tag, css: p}}}]", "`css` does not go with `git`"),
        ("a: b\n c: d", "invalid YAML at line 2"),
        ("a:\n\tb: c", "line 2: YAML cannot be indented with tabs"),
        ("- a", "expected settings"),
        ("docs_dir: gone", "does not exist"),
        ("INHERIT: mkdocs.yml", "inherits from itself"),
    ],
)
def test_a_bad_config_is_one_clear_line(site, config, says):
    site.write("mkdocs.yml", config)
    result = site.cli("check")
    assert result.exit_code == 2
    [line] = result.stderr.splitlines()
    assert line.startswith("error: mkdocs.yml")
    assert says in line


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"])
def test_files_saved_on_windows_read_like_clean_ones(site, encoding):
    files = {
        "mkdocs.yml": "site_name: Café\nplugins:\n\xa0- factcheck: {facts: {a: {file: a.toml, key: a}}}\n",
        "a.toml": "# Café\na = 2\n",
        "docs/index.md": "---\ntitle: Café\n---\n\nDéjà 1<!--\xa0fact: a --> took a\xa0few days.\n",
    }
    for name, text in files.items():
        site.write(name, text.replace("\n", "\r\n"), encoding)
    places = [(finding.rule, finding.line, finding.column, finding.text) for finding in site.findings()]
    assert places == [("fact-mismatch", 5, 6, "1"), ("vague", 5, 29, "a\xa0few days")]


@pytest.mark.parametrize(
    ("content", "says"),
    [(bytes(range(4)) * 9 + bytes(40), "not text"), (b"a" * 11_000_000, "10 MB")],
    ids=["binary", "huge"],
)
def test_an_unreadable_page_fails_and_the_rest_is_still_checked(site, content, says):
    site.write("docs/bad.md", content)
    site.page(VAGUE)
    bad, vague = site.findings()
    assert (bad.path, bad.level, vague.rule) == ("docs/bad.md", "warn", "vague")
    assert says in bad.message


def cache_file(site):
    return site.root / ".cache/plugin/factcheck/cache.db"


def rewrite_cache(site, assignments, *values):
    with closing(sqlite3.connect(cache_file(site))) as database, database:
        assert database.execute(f"UPDATE Cache SET {assignments}", values).rowcount


class Trap:
    def __reduce__(self):
        return Path("trapped").touch, ()


DAMAGE = {
    "garbage": lambda site: cache_file(site).write_bytes(b"garbage" * 999),
    "cut short": lambda site: cache_file(site).write_bytes(cache_file(site).read_bytes()[:5000]),
    "altered": lambda site: rewrite_cache(site, "value = replace(value, 'few', 'new')"),
    "pickle": lambda site: rewrite_cache(site, "mode = 4, value = ?", pickle.dumps(Trap())),
    "names a file": lambda site: rewrite_cache(site, "mode = 3, filename = ?", str(site.root / "mkdocs.yml")),
    "unwritable": lambda site: site.configure(cache_dir="mkdocs.yml/cache"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_cache_changes_no_result_and_runs_nothing(site, damage):
    site.page(VAGUE)
    cold = site.findings()
    DAMAGE[damage](site)
    assert site.findings() == site.findings() == cold != []
    assert not (site.root / "trapped").exists()


@pytest.mark.parametrize(
    ("facts", "says"),
    [
        ({"../seats": {"file": "plan.txt"}}, "a fact's id names its baseline file"),
        ({"seats": {"file": "plan.txt", "tolerance": "some"}}, "tolerance: should be a share"),
    ],
)
def test_an_option_that_is_read_as_text_is_still_checked(site, facts, says):
    site.configure(facts=facts)
    with pytest.raises(mkdocs_factcheck.FactcheckError, match=says):
        site.check()


@pytest.mark.parametrize("value", ["!!map x", "!!set [x]"])
def test_a_yaml_tag_that_does_not_fit_its_value_is_an_error(site, value):
    site.write("plan.yml", f"seats: 8\nother: {value}")
    site.page("8<!-- fact: file=plan.yml key=seats -->")
    assert "expected a mapping" in site.check().facts[0].reason


@pytest.mark.parametrize("room", [0, 5_000, 60_000, 300_000])
def test_a_cache_that_runs_out_of_room_changes_no_result(site, room):
    resource = pytest.importorskip("resource")
    for number in range(30):
        site.write(f"docs/{number}.md", f"Step {number}. {VAGUE} {'Plain words. ' * 1500}")

    def check(limit):
        return subprocess.run(
            [sys.executable, "-B", "-m", "mkdocs_factcheck", "check"],
            capture_output=True,
            text=True,
            preexec_fn=lambda: limit is None or resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
        )

    cramped, roomy = check(room), check(None)
    assert (cramped.stdout, cramped.stderr) == (roomy.stdout, "")
    assert "30 info" in roomy.stdout
    assert ".cache" not in site.git("status", "--porcelain")


def test_the_cache_drops_its_oldest_entries_past_its_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_SIZE_LIMIT", 500_000)
    with closing(cache.Cache(tmp_path)) as full:
        full.set_all((str(number), "x" * 10_000) for number in range(100))
    with closing(cache.Cache(tmp_path)) as culled:
        assert (culled.get("0"), culled.get("99")) == (None, "x" * 10_000)


def test_a_linked_page_is_checked_once_in_a_folder_that_is_itself_a_link(site, tmp_path):
    site.page(VAGUE)
    (site.root / "docs/again.md").symlink_to("index.md")
    (tmp_path / "link").symlink_to(site.root)
    [finding] = mkdocs_factcheck.check(config_file=tmp_path / "link/mkdocs.yml").findings
    assert finding.span.file == tmp_path / "link/docs/index.md"


def test_the_cache_hides_itself_from_git(site):
    site.commit()
    site.check()
    assert cache_file(site).exists()
    assert site.git("status", "--porcelain") == ""


def test_two_runs_at_once_agree(site):
    for number in range(30):
        site.write(f"docs/{number}.md", f"Step {number}. {VAGUE}")
    command = [sys.executable, "-m", "mkdocs_factcheck", "check"]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    first, second = (run.communicate()[0] for run in runs)
    assert first == second
    assert "30 info" in first

"""What the code once declared, in real repositories."""

import subprocess

import pytest

from mkdocs_factcheck.codebase.model import DeclarationKind
from mkdocs_factcheck.config.site import load_site
from mkdocs_factcheck.project import Project


def program(*lines):
    body = "".join(f"\t{line}\n" for line in lines)
    return f'package main\n\nimport (\n\t"flag"\n\t"os"\n)\n\nfunc main() {{\n{body}}}\n'


READS_SOOT = program('os.Getenv("ACME_SOOT")')
TYPER = "import typer\n\napp = typer.Typer()\n\n@app.command()\ndef run(dry_run: bool = False): ...\n"
SETTINGS = """
from pydantic_settings import BaseSettings, SettingsConfigDict

class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="ACME_")
    max_soot: int = 2
"""


def removed(root, *names, kind=DeclarationKind.ENV, scope=None):
    with Project(load_site(root / "mkdocs.yml")) as project:
        return project.code_history.find_removed(kind, names or ["ACME_SOOT"], scope)


@pytest.fixture
def acme(site):
    site.write("main.go", READS_SOOT)
    site.page("Set `ACME_SOOT` and `--dry-run`, or `ACME_OTHER`.")
    site.commit("Start")
    return site


def test_a_removed_declaration_comes_with_its_commit_and_its_old_line(acme):
    acme.write("main.go", program('os.Getenv("ACME_SOOT") // Reformatted'))
    acme.commit()
    acme.write("main.go", program("// ACME_SOOT is gone"))
    commit = acme.commit(date="2026-02-10")
    acme.write("main.go", program())
    for _ in range(6):
        acme.commit(date="2026-03-01")
    for _ in ("computed", "cached"):
        [(name, found)] = removed(acme.root, "ACME_SOOT", "ACME_OTHER").items()
        assert name == "ACME_SOOT"
        assert found.summary == f"removed in {commit[:8]} on 2026-02-10"
        assert found.evidence.quote.startswith('os.Getenv("ACME_SOOT")')


def test_an_uncommitted_removal_counts(acme):
    assert removed(acme.root) == {}
    (acme.root / "main.go").unlink()
    assert removed(acme.root)["ACME_SOOT"].summary == f"removed after {acme.git('rev-parse', 'HEAD')[:8]}"


def test_a_declaration_is_followed_into_another_file(acme):
    acme.git("mv", "main.go", "env.go")
    acme.commit()
    assert removed(acme.root) == {}
    acme.write("env.go", program())
    commit = acme.commit()
    for _ in range(20):
        acme.commit()
    assert removed(acme.root)["ACME_SOOT"].commit == commit


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("main.go", program("// ACME_SOOT is not read", 'println("ACME_SOOT")')),
        ("main_test.go", READS_SOOT),
        (".github/workflows/ci.yml", "env:\n  ACME_SOOT: 1\n"),
    ],
)
def test_a_word_is_no_declaration(site, path, content):
    site.page("Set `ACME_SOOT`.")
    file = site.write(path, content)
    site.commit()
    file.unlink()
    site.commit()
    assert removed(site.root) == {}


def test_a_name_that_the_docs_took_up_only_later_may_mean_something_else(site):
    site.write("main.go", READS_SOOT)
    site.commit()
    site.write("main.go", program())
    site.commit()
    site.page("Your script may read `ACME_SOOT`.")
    site.commit()
    assert removed(site.root) == {}


def test_an_option_is_found_without_its_dashes_and_only_in_its_scope(acme):
    acme.write("main.go", program('flag.Bool("dry-run", false, "")'))
    acme.commit()
    acme.write("main.go", program())
    acme.commit()
    kind = DeclarationKind.OPTION
    scope = removed(acme.root, "--dry-run", kind=kind)["--dry-run"].declaration.parent
    assert list(removed(acme.root, "--dry-run", kind=kind, scope=scope)) == ["--dry-run"]
    assert removed(acme.root, "--dry-run", kind=kind, scope="elsewhere") == {}


@pytest.mark.parametrize(
    ("kind", "name", "path", "code"),
    [
        ("SYMBOL", "prepare", "acme/jobs.py", "class Job:\n    async def prepare(self): ...\n"),
        ("SYMBOL", "Prepare", "jobs.go", "package jobs\n\nfunc (j *Job) Prepare() {}\n"),
        ("OPTION", "--dry-run", "acme/cli.py", TYPER),
        ("ENV", "ACME_MAX_SOOT", "acme/settings.py", SETTINGS),
        ("ENV", "ACME_SOOT", "run.sh", 'echo "${ACME_SOOT:-2}"\n'),
        ("ENV", "ACME_SOOT", "src/main.js", "const soot = process.env.ACME_SOOT;\n"),
    ],
)
def test_a_name_is_found_however_its_language_spells_it(site, kind, name, path, code):
    site.page(f"Use `{name}`.")
    file = site.write(path, code)
    site.commit()
    file.unlink()
    commit = site.commit()
    assert removed(site.root, name, kind=DeclarationKind[kind])[name].commit == commit


@pytest.mark.parametrize("option", ["--depth=1", "--filter=blob:none", "--filter=tree:0"])
def test_a_clone_that_lacks_the_past_is_quiet(acme, option):
    acme.write("main.go", program())
    acme.commit()
    acme.git("config", "uploadpack.allowFilter", "true")
    clone = acme.root.parent / "clone"
    subprocess.run(["git", "clone", "--quiet", option, acme.root.as_uri(), clone], check=True)
    assert removed(acme.root) != {}
    assert removed(clone) == {}


def test_a_repository_with_no_commit_is_quiet(site):
    assert removed(site.root) == {}

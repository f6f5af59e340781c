import pytest

RULE = "stale-version"


def manifest(version):
    return f"[project]\nname = 'acme-cli'\nversion = '{version}'\n"


@pytest.fixture
def released(site):
    site.configure({"repo_url": "https://example.com/org/acme"})
    site.write("pyproject.toml", manifest("1.4.1"))
    site.write("acme/jobs.py", "def run_job(dry_run): ...\n")
    site.commit("First", "2026-01-10", tag="v1.2.0")
    site.commit("Second", "2026-02-10", tag="v1.3.0")
    site.write("acme/batch.py", "class BatchJob: ...\n")
    site.commit("Third", "2026-03-10", tag="v1.4.0")
    site.commit("Fourth", "2026-04-10", tag="v1.4.1")
    site.commit("Next", "2026-05-10", tag="v2.0.0rc1")
    return site


def found(site, text):
    site.page(text)
    return [(finding.text, finding.expected) for finding in site.findings(RULE)]


@pytest.mark.parametrize(
    "command",
    [
        "pip install acme-cli=={}",
        "uv add --dev 'acme_cli[yaml]=={}'",
        "poetry add acme-cli@{}",
        "pip install git+https://example.com/org/acme.git@v{}",
        "docker run --rm ghcr.io/org/acme:{}-slim check",
        "curl -LO https://example.com/org/acme/releases/download/v{}/acme.tar.gz",
        "- uses: org/acme@v{}",
        "- repo: https://example.com/org/acme\n  rev: v{}",
    ],
)
def test_an_install_command_that_pins_an_older_release(released, command):
    page = f"Install it:\n\n```\n{command}\n```"
    assert found(released, page.format("1.2.0")) == [("1.2.0", "1.4.1")]
    assert found(released, page.format("1.4.1")) == []


def test_a_series_is_stale_only_when_a_later_series_is_out(released):
    assert found(released, "```\ndocker pull org/acme:1.4\n```") == []
    assert found(released, "```\ndocker pull org/acme:1.3\n```") == [("1.3", "1.4")]
    assert not released.findings(RULE)[0].fix.safe


@pytest.mark.parametrize(
    "text",
    [
        "To install a specific version:\n\n```\npip install acme-cli==1.2.0\n```",
        "```\npip install acme-cli==1.2.0  # the last one for Python 3.8\n```",
        "## Downgrading\n\nRun:\n\n```\npip install acme-cli==1.2.0\n```",
        "```\npip install acme-cli-extras==1.2.0 not-acme-cli==1.2.0\n```",
        "```\npip install 'acme-cli>=1.2.0' acme-cli==1.2.* acme-cli==0.9.9\n```",
        "```\nscan image org/acme:1.2.0\n```",
        "```\ndocker pull other/acme:1.2.0\n```",
    ],
)
def test_a_deliberate_version_or_another_packages_passes(released, text):
    assert found(released, text) == []


def test_a_lower_bound_is_stale_if_the_same_one_elsewhere_follows_the_release(released):
    sample = '```toml\nrequires = ["acme-cli-build>={},<2"]\n```'
    assert found(released, sample.format("1.4.0")) == []
    released.write("docs/build.md", sample.format("1.4.1"))
    assert found(released, sample.format("1.4.0")) == [("1.4.0", "1.4.1")]


@pytest.mark.parametrize(
    "note",
    [
        '# BatchJob\n\n!!! tip "Added in version {}"',
        "## `BatchJob()`\n\n*New in Acme {}.*",
        "The `BatchJob` class was added in v{}.",
        "- `BatchJob` (since v{}) runs many jobs.",
    ],
)
def test_a_name_that_the_release_does_not_have(released, note):
    assert found(released, note.format("1.2.0")) == [("1.2.0", "1.4.0")]
    assert found(released, note.format("1.4.0")) == []


@pytest.mark.parametrize(
    "text",
    [
        "## `--dry-run`\n\nAdded in 1.2.",
        "## BatchJob\n\nAdded in 3.0.",
        "## BatchJob\n\nAdded in Python 1.2.",
        "## Batches\n\nAdded in 1.2.",
        "## BatchJob\n\nIt runs jobs.\n\nAdded in 1.2.",
        "## OtherThing\n\nAdded in 1.2.",
    ],
)
def test_a_note_that_git_does_not_refute_passes(released, text):
    assert found(released, text) == []


def test_a_name_that_no_release_has_yet(released):
    released.write("acme/cron.py", "class CronJob: ...\n")
    assert found(released, "# CronJob\n\nAdded in 1.3.0.") == [("1.3.0", None)]


def test_a_renamed_feature_keeps_the_version_that_added_it(released):
    released.page("# BatchJob\n\nAdded in 1.4.0.")
    released.commit("Document it", "2026-05-20", tag="v1.5.0")
    released.write("acme/batch.py", "class JobGroup: ...\n")
    assert found(released, "# JobGroup\n\nAdded in 1.4.0.") == []


def test_a_shallow_clone_says_that_it_cannot_tell(released, tmp_path):
    released.page("```\npip install acme-cli==1.2.0\n```")
    released.commit("Document it", "2026-05-20")
    released.git("clone", "--depth=1", released.root.as_uri(), str(tmp_path / "shallow"))
    output = released.cli("check", "-f", tmp_path / "shallow/mkdocs.yml").output
    assert "the clone is shallow" in output
    assert RULE not in output


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("pyproject.toml", "[project]\nname = 'acme'\ndependencies = ['django>=4.2', 'not valid!', 'yarl']"),
        ("setup.py", "setup(name='acme', install_requires=['Django >= 4.2, < 6'])"),
        ("setup.cfg", "[metadata]\nname = acme\n[options]\ninstall_requires =\n  django~=4.2"),
    ],
)
def test_a_dependency_that_is_older_than_the_manifest_allows(site, name, text):
    site.write(name, text)
    assert found(site, "Acme requires Django 3.2 or later.") == [("3.2", "4.2")]
    assert found(site, "## Requirements\n\n- Django (4.1, 4.2)\n- `django>=3`") == [
        ("4.1", "4.2"),
        ("3", "4.2"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Acme requires Django 4.2+, and Django 5.0 works too.",
        "Async views require Django 3.1+.",
        "## Requirements\n\nFor Django 3.2 and up to 4.1, install the first release.",
        "## Requirements\n\n- pytest-django 3.0+",
    ],
)
def test_a_dependency_that_may_be_right(site, text):
    site.write("pyproject.toml", "[project]\nname = 'acme'\ndependencies = ['django>=4.2']")
    assert found(site, text) == []

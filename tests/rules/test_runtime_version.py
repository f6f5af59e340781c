import pytest

RULE = "runtime-version"
PYPROJECT = "[project]\nname = 'acme'\nrequires-python = '>=3.11'\n"


def found(site, text, name="docs/index.md"):
    site.write(name, text)
    return [(finding.text, finding.expected) for finding in site.findings(RULE)]


@pytest.fixture
def python(site):
    site.write("pyproject.toml", PYPROJECT)
    return site


@pytest.mark.parametrize(
    ("name", "manifest", "runtime", "old", "floor"),
    [
        ("pyproject.toml", PYPROJECT, "Python", "3.9", "3.11"),
        ("pyproject.toml", "[tool.poetry.dependencies]\npython = '^3.10'", "Python", "3.9", "3.10"),
        ("setup.py", "setup(python_requires='>=3.10, <4')", "Python", "3.9", "3.10"),
        ("setup.py", "MIN = '~=3.10'\nsetuptools.setup(python_requires=MIN)", "Python", "3.9", "3.10"),
        ("setup.cfg", "[options]\npython_requires = >= 3.10", "Python", "3.9", "3.10"),
        ("package.json", '{"engines": {"node": ">=22.0.0"}}', "Node.js", "18", "22"),
        ("package.json", '{"engines": {"node": "^22 || 20.x"}}', "Node", "18", "20"),
        ("go.mod", "module example.com/acme/v2\n\ngo 1.23.0\n", "Go", "1.21", "1.23"),
        ("go.mod", b"module acme\r\rgo 1.23\r", "Go", "1.21", "1.23"),
        ("Cargo.toml", "[package]\nrust-version = '1.80'", "Rust", "1.70", "1.80"),
        ("Cargo.toml", "[workspace.package]\nrust-version = '1.80'", "Rust", "1.70", "1.80"),
    ],
)
def test_each_manifest_gives_the_floor(site, name, manifest, runtime, old, floor):
    site.write(name, manifest)
    assert found(site, f"Acme requires {runtime} {old} or newer.") == [(old, floor)]
    [edit] = site.findings(RULE)[0].fix.edits
    assert found(site, f"Acme requires {runtime} {edit.replacement} or newer.") == []


@pytest.mark.parametrize(
    "text",
    [
        "Acme requires Python {}+",
        "**Acme** currently requires at least Python {}.",
        "`acme` needs Python >= {}.",
        "Acme requires `python>={}`.",
        "Note that this package supports Python {} and above.",
        "Acme runs on CPython {} or later.",
        "Acme supports Python versions {}, 3.12 and 3.13.",
        "Acme is compatible with Python {}–3.13.",
        "Acme is an importer. It requires Python {}+.",
        "Acme is written in Python and requires Python {}+.",
        "To use Acme, you need Python {} or newer.",
        "Python {}+ is required to run Acme.",
        "Acme requires a minimum Python version of {}.",
        "Installing Acme requires Python {}+.",
        "Acme can be installed on Python {}+.",
        "Acme is a Python {}+ library.",
        "Acme requires Git and Python {}+.",
        "Acme requires Node 22+ and Python {}+.",
        "Acme requires:\n\n- Git\n- Python {} or later",
        "# Install\n\nBefore you begin, you need:\n\n- Python {} or later",
        "Acme supports Python {}+ out of the box.",
        "Acme requires Python {} minimum.",
        "The minimum Python version for Acme is {}.",
        "# Installation\n\nRequires Python {}+.",
        "# Acme\n\n## Requirements\n\n- Python {}+\n- A disk",
        "# Acme\n\n## Requirements\n\nPython {}+ (for Python 3.6, install version 0.9)",
        "# Getting started\n\nThe minimum supported Python version is {}.",
        "# Install\n\nYou'll need Python {} or later.",
        "# Install\n\nMake sure that Python {}+ is installed.",
        "# Install\n\nCurrently, Python {} and above are supported.",
        "# Contributing\n\n## Prerequisites\n\n- Python {}+",
        "# Acme\n\n## Requirements\n\n| Tool | Version |\n|-|-|\n| Python | {}+ |",
        "# Acme\n\nA fast importer for Python {}+.",
        "Acme is a small, fast framework for building tools with Python {}+ based on type hints.",
        "Acme is written in Python {}+.",
        "Acme works on Linux and macOS with Python {} or later.",
    ],
)
def test_the_usual_wordings_are_read(python, text):
    assert found(python, text.format("3.9")) == [("3.9", "3.11")]
    assert found(python, text.format("3.11")) == []


@pytest.mark.parametrize(
    "text",
    [
        "Free threading requires Python 3.13.",
        "The importer for Acme requires Python 3.8.",
        "Acme supports Python 3.8 syntax.",
        "Acme is a linter for Python 3.8+ code.",
        "Acme is a replacement for a module in Python 3.8.",
        "# Benchmarks\n\n| Tool | Version |\n|-|-|\n| Python | 3.8 |",
        "Acme works with Python 2.7 code bases.",
        "Acme supports Python 3.8 as a target.",
        "Acme targets Python 3.8 by default when it formats code.",
        "The old importer requires:\n\n- Python 3.8",
        "Acme requires Python 3.11+ and Python 3.8 is unsupported.",
        "acme-extras requires Python 3.8.",
        "Acme 1.0 requires Python 3.8.",
        "In 1.x, Acme requires Python 3.8.",
        "Acme required Python 3.8.",
        "Acme requires Python 3.",
        "Acme requires Python 3.11.4 or later.",
        "Acme requires Python 3.13 for free threading.",
        "On Windows, Acme requires Python 3.12.",
        "Acme supports Python 3.13.",
        "Acme no longer supports Python 3.8.",
        "Acme requires Node 18.",
        "We use [a linter](https://example.com). This package requires Python 3.8.",
        "## Older versions\n\nAcme requires Python 3.8.",
        "# Acme\n\n## Requirements\n\n- Python 3.8 (for the exporter only)",
        "## The exporter\n\nRequires Python 3.8.",
        '# Install\n\n=== "Python 3.8+"\n\n    Text.',
    ],
)
def test_what_is_not_the_projects_floor_passes(python, text):
    assert found(python, text) == []


@pytest.mark.parametrize(
    "name", ["CHANGELOG.md", "docs/blog/posts/one.md", "docs/migration.md", "docs/upgrading/2.md"]
)
def test_pages_about_the_past_are_exempt(python, name):
    assert found(python, "Acme requires Python 3.8.", name) == []


def test_a_floor_above_the_manifests_is_a_difference_too(python):
    assert found(python, "Acme requires Python 3.12+.") == [("3.12", "3.11")]
    assert not python.findings(RULE)[0].fix.safe


def test_a_listed_version_that_the_manifest_rules_out_has_no_fix(site):
    site.write("setup.py", "setup(python_requires='>=2.7,!=3.4.*,<3.13')")
    assert found(site, "Acme supports Python 2.7, 3.4 and 3.5.") == [("3.4", None)]
    assert found(site, "Acme supports Python 3.12 and 3.13.") == [("3.13", None)]
    assert site.findings(RULE)[0].fix is None


@pytest.mark.parametrize(
    ("requires", "wrong"),
    [
        (">=3.9,<=3.11", ["3.12"]),
        ("~=3.11.2", ["3.12"]),
        ("==3.11.*", ["3.12"]),
        (">3.10,<3.12.1", []),
        ("^3.9", []),
    ],
)
def test_an_upper_bound(site, requires, wrong):
    site.write("pyproject.toml", PYPROJECT.replace(">=3.11", requires))
    assert [text for text, _ in found(site, "Acme supports Python 3.11 and 3.12.")] == wrong


def test_the_evidence_is_the_manifests_line(python):
    python.page("Acme requires Python 3.9+.")
    [evidence] = python.findings(RULE)[0].evidence
    assert (evidence.file, evidence.line) == (python.root / "pyproject.toml", 3)


def test_the_manifest_of_the_docs_tooling_is_not_the_projects(site):
    site.write("pyproject.toml", PYPROJECT.replace("acme", "acme-docs"))
    assert found(site, "Acme requires Python 3.9+.") == []


def test_a_manifest_that_cannot_be_read_is_named(site):
    site.write("pyproject.toml", "[project")
    site.page("Acme requires Python 3.9+.")
    [finding] = site.findings()
    assert (finding.rule, "pyproject.toml: invalid TOML" in finding.message) == ("cannot-check", True)


def test_setup_py_is_never_run(site):
    site.write("setup.py", "open('ran', 'w')\nsetup(python_requires='>=3.11')")
    assert found(site, "Acme requires Python 3.9+.") == [("3.9", "3.11")]
    assert not (site.root / "ran").exists()

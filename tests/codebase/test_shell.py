"""The variables of shell scripts and Dockerfiles, and which files count as code."""

import pytest

from mkdocs_factcheck.codebase.model import DeclarationKind
from mkdocs_factcheck.config.site import load_site
from mkdocs_factcheck.project import Project


def variables():
    with Project(load_site()) as project:
        lookup = project.code.all(DeclarationKind.ENV)
    assert lookup.unknown == ()
    return {found.name: found.default and found.default.text for found in lookup.found}


def test_a_script_declares_what_it_takes_from_the_environment(site):
    script = """
        #!/usr/bin/env bash
        # $ACME_COMMENT
        ACME_PORT="${ACME_PORT:-8000}"
        OWN=1
        echo "$OWN ${ACME_PORT:-1} ${ACME_HOME:-$HOME_DIR/acme}" '$ACME_QUOTED' $ACME_DEBUG
    """
    site.write("bin/start", script)
    site.write("bin/binary", bytes(range(256)) * 8)
    site.write("NOTICE", "It costs $MUCH.")
    assert variables() == {"ACME_PORT": "8000", "ACME_HOME": None, "HOME_DIR": None, "ACME_DEBUG": None}


def test_a_dockerfile_declares_its_env(site):
    site.write(
        "Dockerfile", 'FROM a\nENV A=1 \\\n  # C=3\n  B="two words"\nENV OLD a b\nENV P=$PATH\nRUN D=4\n'
    )
    assert variables() == {"A": "1", "B": "two words", "OLD": "a b", "P": None}


@pytest.mark.parametrize("path", ["tests/a.sh", "vendor/a.sh", "docs/a.sh", "examples/a.sh", "ignored.sh"])
def test_tests_vendored_code_samples_and_ignored_files_declare_nothing(site, path):
    site.write(".gitignore", "ignored.sh")
    site.write(path, "echo $ACME_MODE")
    assert variables() == {}


def test_a_link_out_of_the_repository_is_not_followed(site, tmp_path):
    (tmp_path / "outside.sh").write_text("echo ${SECRET:-value}")
    (site.root / "start.sh").symlink_to(tmp_path / "outside.sh")
    assert variables() == {}

"""`stale-path` and `unknown-name`."""

import pytest

SETTINGS = "SIGNUP = env('ACME_ENABLE_SIGNUP')\nCACHE = env('ACME_CACHE_DIR')\n"


def move(site, old, new):
    site.write(new, site.read(old))
    (site.root / old).unlink()
    site.commit(f"Move {old}", "2026-02-12")


@pytest.fixture
def moved(site):
    site.write("src/acme/settings.py", SETTINGS)
    site.write("scripts/check.sh", "make check\n")
    site.commit()
    site.git("rm", "scripts/check.sh")
    move(site, "src/acme/settings.py", "src/acme/conf/base.py")
    return site


def found(site, text, name="docs/index.md"):
    site.write(name, text)
    return [(finding.text, finding.expected) for finding in site.findings("stale-path", "unknown-name")]


@pytest.mark.parametrize("code", ["{}", "./{}", "{}:12", "{}::CACHE", "python {} --help"])
def test_a_moved_file_is_named_with_its_new_place(moved, code):
    path = "src/acme/settings.py"
    assert found(moved, f"You can see `{code.format(path)}`.") == [(path, "src/acme/conf/base.py")]


def test_a_file_is_followed_through_several_moves(moved):
    move(moved, "src/acme/conf/base.py", "lib/conf/base.py")
    moved.git("clean", "-fd")
    assert found(moved, "See `src/acme/settings.py`.") == [("src/acme/settings.py", "lib/conf/base.py")]
    assert found(moved, "See `src/acme/conf/`.") == [("src/acme/conf", "lib/conf")]


def test_a_deleted_script_is_found_in_a_contributors_commands(moved):
    assert found(moved, "```sh\n$ ./scripts/check.sh\n```", "docs/contributing.md") == [
        ("scripts/check.sh", None)
    ]
    assert "removed on 2026-02-12" in moved.findings("stale-path")[0].message


@pytest.mark.parametrize(
    "command", ["cat scripts/check.sh", "run-all --file=scripts/check.sh", "scripts/check.sh"]
)
def test_a_command_reads_the_repositorys_files_once_it_is_cloned(moved, command):
    moved.configure({"repo_url": "https://example.com/org/acme"})
    assert found(moved, f"```\n{command}\n```") == []
    cloned = f"```\ngit clone https://example.com/org/acme.git\n{command}\n```"
    assert found(moved, cloned) == [("scripts/check.sh", None)]


@pytest.mark.parametrize("text", ["Install what `dev.txt` lists.", "```sh\npip install -r dev.txt\n```"])
def test_a_bare_file_name_is_the_repositorys_only_for_contributors(moved, text):
    moved.write("dev.txt", "pytest\n")
    moved.commit()
    move(moved, "dev.txt", "requirements/all.txt")
    assert found(moved, text) == []
    assert found(moved, text, "docs/contributing.md") == [("dev.txt", "requirements/all.txt")]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("main/scripts/check.sh", [("scripts/check.sh", None)]),
        ("main/src/acme/conf/bsae.py", [("src/acme/conf/bsae.py", "src/acme/conf/base.py")]),
        ("main/src/acme/conf/base.py", []),
        ("main/scripts/$NAME.sh", []),
        ("v1.0/scripts/check.sh", []),
    ],
)
def test_a_download_from_the_main_branch(moved, path, expected):
    moved.configure({"repo_url": "https://github.com/org/acme"})
    assert (
        found(moved, f"```sh\ncurl https://raw.githubusercontent.com/org/acme/{path} | sh\n```") == expected
    )


def test_an_example_that_is_said_to_be_in_a_file_is_the_repositorys(moved):
    assert found(moved, "See the example in `scripts/check.sh`.") == [("scripts/check.sh", None)]
    assert found(moved, "For example in `scripts/check.sh`.") == []


def test_a_link_to_the_main_branch_is_a_path_too(moved):
    moved.configure({"repo_url": "https://example.com/org/acme"})
    link = "[the script](https://example.com/org/acme/blob/{}/scripts/check.sh)"
    assert found(moved, link.format("main")) == [(link.format("main"), None)]
    assert found(moved, link.format("v1.0")) == []


@pytest.mark.parametrize(
    "text",
    [
        "See `src/acme/never.py` and `application/json`.",
        "Create `scripts/check.sh`.",
        "Put it in your `scripts/check.sh`.",
        "`src/acme/settings.py` was split up.",
        "See `../src/acme/settings.py`, `/src/acme/settings.py` and `--output=x/y.txt`.",
        "# Changelog\n\nSee `scripts/check.sh` and `ACME_SIGNUP`.",
        "Set `ACME_CACHE_DIR`, `ACME_CACHE_DIR_FILE` and `HTTP_PROXY`.",
        "`ACME_SIGNUP` is deprecated.",
        "| Name | |\n|-|-|\n| `ACME_SIGNUP` | Removed |",
        "Use `ACME_ROLE`:\n\n    role: <ACME_ROLE>",
        "Set `ACME_VERSION`:\n\n    ACME_VERSION=1; curl $ACME_VERSION",
    ],
)
def test_what_is_not_offered_as_todays_code_passes(moved, text):
    assert found(moved, text) == []


def test_a_file_that_is_now_generated_or_back_is_not_stale(moved):
    moved.write(".gitignore", "scripts/\n")
    moved.write("src/acme/settings.py", "")
    assert found(moved, "See `scripts/check.sh` and `src/acme/settings.py`.") == []


@pytest.mark.parametrize(
    ("code", "name", "near"),
    [
        ("ACME_SIGNUP", "ACME_SIGNUP", "ACME_ENABLE_SIGNUP"),
        ("ACME_CACHE_DIRS=/tmp", "ACME_CACHE_DIRS", "ACME_CACHE_DIR"),
        ("${ACME_THEME}", "ACME_THEME", None),
    ],
)
def test_an_unknown_variable_is_named_with_the_near_one(moved, code, name, near):
    assert found(moved, f"Set `{code}`.") == [(name, near)]


def test_code_that_is_not_yet_committed_counts(moved):
    assert found(moved, "Set `ACME_THEME`.") == [("ACME_THEME", None)]
    moved.write("src/acme/theme.py", "env('ACME_THEME')")
    assert found(moved, "Set `ACME_THEME`.") == []
    moved.write("src/acme/theme.py", "env('ACME_THEMES')")
    assert found(moved, "Set `ACME_THEME`.") == [("ACME_THEME", "ACME_THEMES")]


@pytest.mark.parametrize(
    "code", ["env(f'ACME_{key}')", "env('ACME_DB_' + key)", "Settings(env_prefix='acme_')"]
)
def test_names_that_the_code_puts_together_are_not_judged(moved, code):
    moved.write("src/acme/more.py", code)
    assert found(moved, "Set `ACME_DB_HOST`.") == []


def test_a_repository_with_no_such_variables_is_not_the_code(site):
    site.commit()
    assert found(site, "Set `ACME_THEME`.") == []


@pytest.mark.parametrize(
    "text",
    [
        "Run the {} script.",
        "Run the /{} script.",
        "Open the file {}.",
        "See the `/{}` file.",
        "See the `{}` file.",
    ],
)
def test_a_path_that_a_noun_calls_one_needs_no_code_span(moved, text):
    assert found(moved, text.format("scripts/check.sh")) == [("scripts/check.sh", None)]


def test_a_system_folder_is_not_the_repositorys(moved):
    moved.write("etc/acme/old.conf", "")
    moved.commit()
    move(moved, "etc/acme/old.conf", "etc/new.conf")
    assert found(moved, "Edit the /etc/acme/old.conf file.") == []


def test_a_deletion_that_is_not_committed_counts_with_since(moved):
    moved.page("See `src/acme/conf/base.py`.")
    moved.commit()
    (moved.root / "src/acme/conf/base.py").unlink()
    assert moved.findings("stale-path") == []
    moved.configure(since="HEAD")
    [finding] = moved.findings("stale-path")
    assert (finding.text, finding.level) == ("src/acme/conf/base.py", "warn")


def test_a_file_name_that_the_code_spells_with_another_separator(moved):
    moved.write("themes/plain/acme_theme.yml", "")
    moved.commit()
    assert found(moved, "A theme has an `acme-theme.yml`.") == []
    moved.write("src/acme/theme.py", "open('acme_theme.yml')")
    assert found(moved, "A theme has an `acme-theme.yml`.") == [("acme-theme.yml", "acme_theme.yml")]
    assert found(moved, "A theme has an `acme_theme.yml`. `acme-theme.yml` was its name.") == []
    moved.write("src/acme/theme.py", "open('acme_theme.yml') or open('acme-theme.yml')")
    assert found(moved, "A theme has an `acme-theme.yml`.") == []


def test_the_purpose_of_an_edit_does_not_make_the_file_the_readers(moved):
    text = "To add a language, edit `src/acme/settings.py`."
    assert found(moved, text) == [("src/acme/settings.py", "src/acme/conf/base.py")]

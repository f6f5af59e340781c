"""Command lines and flags in pages, compared with a program that is written with cobra."""

import textwrap

import pytest

RULES = ("unknown-option", "wrong-choices", "wrong-default")
MAIN = """
    package main

    import "github.com/spf13/cobra"

    var LevelFlag = Flag[string]{Name: "log-level", Values: []string{"info", "warn"}, Usage: "the level"}
    var FormatFlag = Flag[string]{Name: "format", Values: []string{"text", "json"}, Usage: "the format"}

    func main() {
        root := &cobra.Command{Use: "acme"}
        root.PersistentFlags().String("config", "", "the file")
        root.Flags().Bool("licence", false, "show the licence")
        sync := &cobra.Command{Use: "sync"}
        sync.Flags().BoolP("dry-run", "n", false, "change nothing")
        sync.Flags().IntP("retry-limit", "r", 3, "how often to try")
        cache := &cobra.Command{Use: "cache"}
        clear := &cobra.Command{Use: "clear"}
        clear.Flags().Bool("everything", false, "even what is in use")
        cache.AddCommand(clear)
        root.AddCommand(sync, cache, &cobra.Command{Use: "run"})
        root.AddCommand(&cobra.Command{Use: "plugin", DisableFlagParsing: true})
        root.Execute()
    }
"""


@pytest.fixture
def acme(site):
    site.write("main.go", MAIN)
    return site


def wrong_words(site, page):
    site.page(page)
    return [finding.text for finding in site.findings(*RULES)]


def fenced(code, language="sh"):
    return f"```{language}\n{textwrap.dedent(code).strip()}\n```\n"


@pytest.mark.parametrize(
    ("code", "word"),
    [
        ("acme sync --force", "--force"),
        ("$ acme sync --force\nacme sync --output", "--force"),
        ("(venv) me@host:~/app$ acme sync --force", "--force"),
        ("cat list | acme sync --force > log # --not-this", "--force"),
        ("acme sync \\\n  --dry-run \\\n  --force", "--force"),
        ("DEBUG=1 sudo -E ./bin/acme sync --force", "--force"),
        ("echo $(acme sync --force=yes)", "--force"),
        ("docker run --rm --name acme org/acme:1.2 sync --force", "--force"),
        ("kubectl exec pod --stdin -- acme sync --force", "--force"),
        ("acme sync <naïve folder> [NAME] {{ x }} --force", "--force"),
        ("acme sync [--force] [-n]", "--force"),
        ("pnpm exec acme sync --force", "--force"),
        ("$ acme sync --fast\nError: unknown flag: --fast\n$ acme sync --force", "--force"),
        ("acme sync -z", "-z"),
        ("acme sync -dry-run", "-dry-run"),
        ("acme sync --licence", "--licence"),
        ("acme sync --everything", "--everything"),
        ("acme run --force script", "--force"),
        ("acme --config sync snyc", "snyc"),
        ("acme cache purge --force", "purge"),
        ("acme clear", "clear"),
        ("acme sync --format yaml", "yaml"),
        ("acme sync --format='text,yaml'", "yaml"),
    ],
)
def test_a_wrong_word_on_a_command_line_is_found(acme, code, word):
    assert wrong_words(acme, fenced(code)) == [word]


@pytest.mark.parametrize(
    "code",
    [
        "acme --dry-run sync --config a.yaml -nr 3 -r5 --help",
        "acme sync -- --force",
        "acme run script --force",
        "acme plugin --force",
        "acme <command> --force",
        "acme cache --everything",
        "acme sync --format JSON --format FORMAT --format $FORMAT --format <name>",
        "acme sync --my-flag",
        "acme is now installed",
        "pip install acme --force",
        "docker run --name acme --force other",
        "docker exec acme ls --all",
        "# acme sync --force",
    ],
)
def test_a_right_or_foreign_command_line_is_quiet(acme, code):
    assert wrong_words(acme, fenced(code)) == []


@pytest.mark.parametrize(
    ("page", "words"),
    [
        ("Run `acme sync --force` now.", ["--force"]),
        ("| Step |\n|---|\n| `acme snyc` |", ["snyc"]),
        ("## `acme sync --force`", ["--force"]),
        ("Pass `-r/--retry-limt <n>`.", ["--retry-limt"]),
        ("Pass --retry_limit to it.", ["--retry_limit"]),
        ("Pass `-retry-limit 4`.", ["-retry-limit"]),
        ("Pass `--log-level trace`.", ["trace"]),
        ("Pass `--format jsno`.", ["jsno"]),
        ("Pass `--format csv` to the spreadsheet.", []),
        ("Pass `--no-cache-dir`.", []),
        ("Pass `--retry-limits` as in `curl --retry-limits 3`.", []),
        ("Pass `--retry-limits` as in `acme plugin --retry-limits 3`.", []),
        ("`acme sync --force` was removed in 2.0.", []),
        ("## Changelog\n\nAdded `acme sync --force`.", []),
        ("A plugin cannot add `acme cache upgrade`.", []),
    ],
)
def test_prose(acme, page, words):
    assert wrong_words(acme, page) == words


def test_containers_and_jobs_in_yaml(acme):
    code = """
        containers:
          - command: [acme, sync]
            args:
              - "--force"
          - image: acme-server
            args: [--dry-run, --log-level=info, --retry-limt=2]
          - image: other
            args: [--retry-limits=2, --port=80]
        steps:
          - run: acme sync --quick
    """
    assert wrong_words(acme, fenced(code, "yaml")) == ["--force", "--retry-limt", "--quick"]


def test_pasted_help(acme):
    code = """
        $ acme --help
        Available Commands:
          sync     Copy files
          push     Send files
          ...

        $ acme sync --help
        Usage:
          acme sync [flags]

        Flags:
          -n, --dry-run           change nothing
          -r, --retry-limit int   how often to try (default 5)
              --input string      the file
        $ other --help
              --colour            paint it
    """
    assert wrong_words(acme, fenced(code, "console")) == ["push", "5", "--input"]


def test_pasted_help_in_frames_with_values_and_wrapped_lines(acme):
    code = """
         Usage: acme sync [OPTIONS]
        ╭─ Options ─────────────────────────────╮
        │ --format [text|xml]    how to print   │
        │ --retry-limit INTEGER  how often      │
        │                        [default: 5]   │
        ╰───────────────────────────────────────╯
    """
    assert wrong_words(acme, fenced(code, "text")) == ["xml", "5"]


def test_pasted_help_that_lacks_a_subcommand(acme):
    code = "$ acme --help\nCommands:\n  sync   Copy\n  cache  Keep\n  run    Start"
    acme.page(fenced(code, "console"))
    assert [finding.problem for finding in acme.findings(*RULES)] == ["`acme` also has `plugin`"]
    assert wrong_words(acme, fenced(code + "\n  ...", "console")) == []


def test_a_flag_that_no_code_has_is_the_projects_beside_its_command(acme):
    assert wrong_words(acme, "Pass `--archived` to `acme sync`.") == ["--archived"]
    assert wrong_words(acme, "Run `acme sync`. Pass `--archived` to the other tool.") == []


def test_a_near_name_is_offered_as_a_fix(acme):
    acme.page(fenced("acme sync --dry_run"))
    (finding,) = acme.findings(*RULES)
    assert finding.message == "`acme sync` has no option `--dry_run`; did you mean `--dry-run`?"
    assert [(edit.span.text, edit.replacement) for edit in finding.fix.edits] == [("--dry_run", "--dry-run")]
    assert '"dry-run"' in finding.evidence[0].quote


def test_a_removed_flag_names_the_commit(acme):
    acme.page("Pass `--retry-limit`.")
    acme.commit()
    acme.write("main.go", MAIN.replace("retry-limit", "attempts"))
    commit = acme.commit(date="2026-02-10")
    (finding,) = acme.findings(*RULES)
    assert commit[:8] in finding.message


def test_a_right_command_line_is_confirmed(acme):
    acme.page(fenced("sudo acme sync -n\nacme plugin --anything"))
    confirmed = {confirmation.span.text for confirmation in acme.check().confirmations}
    assert confirmed == {"acme sync -n"}


def test_argparse_takes_a_prefix_and_flags_after_arguments(site):
    site.write("pyproject.toml", "[project]\nname = 'acme'\n[project.scripts]\nacme = 'acme.cli:main'\n")
    site.write(
        "acme/cli.py",
        """
        import argparse

        def main():
            parser = argparse.ArgumentParser()
            parser.add_argument("folder")
            parser.add_argument("--dry-run", action="store_true")
            parser.parse_args()
        """,
    )
    assert wrong_words(site, fenced("python -m acme docs --dry --force")) == ["--force"]


def test_unknown_flags_of_a_parent_do_not_hide_a_mistake_where_none_are_inherited(site):
    code = """
        package main

        import "github.com/urfave/cli/v2"

        func main() {
            scan := &cli.Command{Name: "scan", Flags: []cli.Flag{&cli.BoolFlag{Name: "quiet"}}}
            app := &cli.App{Name: "acme", Flags: plugins.Flags(), Commands: []*cli.Command{scan}}
        }
    """
    site.write("main.go", code)
    assert wrong_words(site, fenced("acme --any scan --quiet --input")) == ["--input"]


def test_a_list_of_flags_belongs_to_the_command_in_its_heading(acme):
    flags = fenced("-n, --dry-run   change nothing\n    --retry-limit int  (default 5)\n    --everything", "")
    assert wrong_words(acme, f"## acme sync\n\n### Options\n\n{flags}") == ["5", "--everything"]
    assert wrong_words(acme, f"## acme in CI\n\n{flags}") == []


def test_a_list_of_flags_with_no_command_may_have_a_typo(acme):
    flags = "--dry-run  change nothing\n--retry-limit  how often\n--log_level  how much\n--colour  paint"
    assert wrong_words(acme, fenced(flags, "")) == ["--log_level"]


def test_a_command_is_checked_though_its_lead_in_names_what_it_replaces(acme):
    page = "Use this rather than `rsync`:\n\n" + fenced(
        "RUN --mount=type=cache acme sync --force", "dockerfile"
    )
    assert wrong_words(acme, page) == ["--force"]


@pytest.mark.parametrize(("image", "wrong"), [("org/acme:1.2", ["--force"]), ("org/rclone", [])])
def test_the_args_of_a_container_belong_to_its_image(acme, image, wrong):
    assert wrong_words(acme, fenced(f"image: {image}\nargs: [sync, --force]", "yaml")) == wrong

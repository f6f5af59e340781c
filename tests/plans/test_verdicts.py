"""Plans whose wording invites a wrong status: work that is there or optional, and work that is not."""

import pytest

from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.plans.parse.items import read_plan
from tests.plans.test_lookalikes import rows

EVICT = (
    "def evict(limit):\n    for key in oldest_keys(limit):\n        del STORE[key]\n    return len(STORE)\n"
)
OTHER_WORK = {"other.py": "x = 1\n"}


def statuses(site, plan, base, head):
    return [row.result.status for row in rows(site, plan, base, head)]


def task(number, files, title, body=""):
    return f"### Task {number}: Work\n\n- {files}\n\n- [ ] **Step 1: {title}**\n\n{body}\n"


def fenced(code, language="python"):
    return f"```{language}\n{code}```\n"


@pytest.mark.parametrize(
    ("title", "stub", "later"),
    [
        ("Write the cache", "def evict(limit):\n    return nothing_to_report(limit)\n", fenced(EVICT)),
        ("Write the cache", 'def evict(limit):\n    raise NotImplementedError("in task 2")\n', ""),
        (
            "Write a stub",
            "def evict(limit):\n    return nothing_to_report(limit)\n",
            fenced(EVICT.partition("\n")[2]),
        ),
    ],
    ids=["redefined", "placeholder", "body-only"],
)
def test_a_stub_that_a_later_task_replaces_is_done(site, title, stub, later):
    plan = task(1, "Create: `cache.py`", title, fenced(f"STORE = {{}}\n\n{stub}"))
    plan += task(2, "Modify: `cache.py`", "Implement `evict`", later)
    assert statuses(site, plan, {}, {"cache.py": f"STORE = {{}}\n\n{EVICT}"}) == ["DONE"] * 4


def test_a_stub_and_its_replacement_that_are_both_absent_are_not_done(site):
    plan = task(
        1, "Modify: `cache.py`", "Write a stub", fenced("def evict(limit):\n    return limit_of(0)\n")
    )
    plan += task(2, "Modify: `cache.py`", "Implement `evict`", fenced(EVICT))
    assert statuses(site, plan, {"cache.py": "a = 1\n"}, {"cache.py": "a = 2\n"}) == ["NOT DONE"] * 4


LINES = "Entries expire after their time to live.\nThe oldest are evicted first.\n"


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("Add these lines to the module docstring", fenced(LINES)),
        ("Describe expiry", "Append to the docstring:\n\n" + fenced(LINES, "text")),
        ("Extend the module documentation", fenced(LINES)),
        ("Mention `evicted` in the docstring of `cache.py`", ""),
    ],
)
@pytest.mark.parametrize(("docstring", "status"), [(LINES, "DONE"), ("Fast.\n", "NOT DONE")])
def test_lines_for_a_docstring_are_looked_for_in_it(site, title, body, docstring, status):
    base, head = ({"cache.py": f'"""A cache.\n\n{text}"""\nSTORE = {{}}\n'} for text in ("", docstring))
    assert statuses(site, task(1, "Modify: `cache.py`", title, body), base, head)[1] == status


def test_a_comment_is_found_however_it_was_wrapped(site):
    plan = task(
        1, "Modify: `a.go`", "Explain it", fenced("// Entries expire after\n// their time to live.\n", "go")
    )
    head = {"a.go": "package a\n// Entries expire\n// after their time to live.\n"}
    assert statuses(site, plan, {"a.go": "package a\n"}, head) == ["DONE", "DONE"]


@pytest.mark.parametrize(
    "plan",
    [
        "- [ ] Modify `README.md` if it lists the commands\n",
        "- [ ] Add `sync_all` to `README.md` as needed\n",
        "- [ ] Edit `README.md` if its table has the commands\n",
        "- [ ] Update README.md, should it list the commands\n",
        "- [ ] Optionally update `README.md`\n",
        "### Task 1: Docs\n\n- Modify: `README.md` if it lists the commands\n",
        task(1, "Modify: `README.md`", "Update `README.md` if it lists the commands"),
        task(1, "Modify: `README.md`", "If `README.md` lists the commands, add this one"),
        task(1, "Modify: `README.md`", "Update the docs", "Edit `README.md` if it lists the commands.\n"),
    ],
)
def test_a_conditional_change_to_a_file_that_stayed_is_left_to_a_person(site, plan):
    assert set(statuses(site, plan, {"README.md": "# Acme\n"}, OTHER_WORK)) == {"UNVERIFIABLE"}


def test_work_for_one_of_two_files_is_not_missing_from_the_other(site):
    base = dict.fromkeys(["a.py", "b.py"], "x = 1\n")
    plan = "- [ ] Add `MAX_AGE` to `a.py` or `b.py`\n"
    assert statuses(site, plan, base, {"a.py": "MAX_AGE = 60\n"}) == ["UNVERIFIABLE"]


def test_a_condition_in_the_behaviour_excuses_nothing(site):
    plan = "- [ ] Return early in `a.py` if the key is missing\n"
    assert statuses(site, plan, {"a.py": "a = 1\n"}, OTHER_WORK) == ["NOT DONE"]


@pytest.mark.parametrize(
    "step",
    [
        "**Step 1: Dry run**",
        "**Step 1: Do a dry run against a copy**",
        "**Step 1: Manually add an entry**",
        "**Step 1: Fill the store by hand**",
        "**Step 1: End-to-end dry run**",
        "**Step 1: Exercise the cache manually**",
        "**Step 1: Sanity check in a Python shell**",
        "**Step 1: Exercise it**\n\nIn a REPL:",
        "## Task 3: Dry run\n\n**Step 1: Write a driver**",
    ],
)
def test_code_in_a_manual_step_or_a_dry_run_is_not_missing(site, step):
    plan = f"{step}\n\n" + fenced("store = open_store('copy.db')\nprint(store.evict_oldest(10))\n")
    assert statuses(site, plan, {}, OTHER_WORK) == ["UNVERIFIABLE"]


@pytest.mark.parametrize("title", ["Add a dry run mode", "Add `dry_run`", "Implement dry-run"])
def test_a_dry_run_that_is_the_feature_can_be_missing(site, title):
    plan = f"**Step 1: {title}**\n\n" + fenced(EVICT)
    assert statuses(site, plan, {}, OTHER_WORK) == ["NOT DONE"]


@pytest.mark.parametrize(
    "text",
    [
        "- [ ] **Step 2: Decision gate**",
        "- [ ] Decision gate: go on only with a green run",
        "## Task 2: Decision gate\n\nStop here and ask.",
        "- [ ] Go / no-go decision",
        "- [ ] Do not commit",
        "- [ ] No commit for this task",
        "- [ ] **Step 2: No commit needed**",
        "- [ ] No commit needed - this is verification only.",
    ],
)
def test_a_pause_in_the_plan_is_no_item(tmp_path, text):
    plan = read_plan(Page.parse(tmp_path / "plan.md", f"- [ ] Add `a`\n\n{text}\n"))
    assert ([item.title for item in plan.items], plan.ignored) == (["Add a"], 1)


@pytest.mark.parametrize("title", ["Gate — a test of the hook", "No commits on a locked branch"])
def test_work_that_only_starts_like_a_pause_is_an_item(site, title):
    assert statuses(site, f"## Task 1: {title}\n\n{fenced(EVICT)}", {}, OTHER_WORK) == ["NOT DONE"]


ENTRY = "Old entries are now evicted first."


@pytest.mark.parametrize(
    ("plan", "path", "text"),
    [
        ('- [ ] Bump the version: `version = "1.3.0"`\n', "pyproject.toml", 'version = "1.3.0"'),
        ("**Step 1: Bump the version**\n\nIt becomes `1.3.0`.\n", "package.json", '"version": "1.3.0"'),
        (
            "**Step 1: Bump the version**\n\n" + fenced('version = "1.3.0"\n', ""),
            "a.toml",
            'version = "1.3.0"',
        ),
        ("- [ ] Bump the version from 1.2.0 to 1.3.0\n", "package.json", '"version": "1.3.0"'),
        ("- [ ] Version bump: `1.3.0`\n", "Cargo.toml", 'version = "1.3.0"'),
        (f'- [ ] Record the change: "{ENTRY}"\n', "NEWS.md", f"- {ENTRY}"),
        (f'- [ ] Add a changelog entry: "{ENTRY}"\n', "CHANGELOG.md", f"- {ENTRY}"),
        (f"**Step 1: Add a changelog entry**\n\n> {ENTRY}\n", "docs/release-notes.md", f"- {ENTRY}"),
        ("**Step 1: Add a changelog entry**\n\n" + fenced(f"- {ENTRY}\n", "md"), "CHANGES.md", f"- {ENTRY}"),
    ],
)
@pytest.mark.parametrize("is_delivered", [True, False])
def test_text_that_a_plan_gives_word_for_word_decides_its_item(site, plan, path, text, is_delivered):
    (status,) = statuses(site, plan, {path: "old\n"}, {path: f"{text if is_delivered else 'other'}\n"})
    assert (status == "DONE") == is_delivered


@pytest.mark.parametrize(
    "plan",
    [
        "- [ ] Add `MAX_AGE` to `a.py` and `b.py`\n",
        "- [ ] Add MAX_AGE to a.py and b.py\n",
        "- [ ] Define `MAX_AGE` in `a.py` as well as `b.py`\n",
        "- [ ] Add `MAX_AGE` to `a.py` (and `b.py`)\n",
        "**Step 1: Add this to `a.py` and `b.py`**\n\n" + fenced("MAX_AGE = 60\n"),
    ],
)
@pytest.mark.parametrize(("changed", "status"), [(["a.py"], "PARTIAL"), (["a.py", "b.py"], "DONE")])
def test_work_for_two_files_is_needed_in_both(site, plan, changed, status):
    base = dict.fromkeys(["a.py", "b.py"], "x = 1\n")
    assert statuses(site, plan, base, dict.fromkeys(changed, "x = 1\nMAX_AGE = 60\n")) == [status]

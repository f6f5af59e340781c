"""Which lines of a plan are items, and what they ask for."""

import textwrap
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.plans.model import CodeChange, FileChange
from mkdocs_factcheck.plans.parse.fences import mask_inner_fences
from mkdocs_factcheck.plans.parse.items import read_plan


def read(text):
    return read_plan(Page.parse(Path("plan.md"), textwrap.dedent(text)))


def labels(text):
    return [item.label for item in read(text).items]


def changes(text, kind):
    return [change for item in read(text).items for change in item.all_changes if isinstance(change, kind)]


def test_checkboxes_numbered_steps_and_imperatives_are_items():
    plan = """
        # Cache

        Use this list to track the work.

        - [ ] Eviction works
        - [x] Add `a.py`
        - Remove `b.py`
        - It is slow today.

        1. New keys
        2. Add `c.py`

        Rename `d.py` to `e.py`.
        """
    assert labels(plan) == [
        "Eviction works",
        "Add a.py",
        "Remove b.py",
        "New keys",
        "Add c.py",
        "Rename d.py to e.py.",
    ]


@pytest.mark.parametrize(
    "heading",
    [
        "Context",
        "Background and motivation",
        "2. The problem",
        "Problem statement",
        "Self-review notes",
        "Code review",
        "Open questions",
        "Out of scope",
        "Non-goals",
        "Future work",
        "P3",
        "Phase 4: Sharding (future)",
    ],
)
def test_a_section_that_holds_no_work_is_ignored_with_all_under_it(heading):
    plan = read(
        f"# Plan\n\n## {heading}\n\n- [ ] Add `a`\n\n### More\n\n- Shards\n\n## Work\n\n- [ ] Add `b`\n"
    )
    assert ([item.title for item in plan.items], plan.ignored) == (["Add b"], 2)


@pytest.mark.parametrize(
    "heading",
    ["Task 2: Review loop", "Add a context manager", "Context manager support", "Product reviews", "P1"],
)
def test_a_heading_that_only_has_such_a_word_is_not(heading):
    assert len(labels(f"# Plan\n\n## {heading}\n\n- [ ] Add `a`\n")) == 1


@pytest.mark.parametrize(
    "line",
    [
        "Add `a` (future)",
        "Future: add `a`",
        "[P2] Add `a`",
        "**P4:** Add `a`",
        "Add `a` — out of scope",
        "Add `a` (non-goal)",
        "Add `a` in a future release",
        "~~Add `a`~~",
        "Run `pytest`",
        "Run the linter",
        "Commit and push",
        "`make test` passes",
    ],
)
def test_a_line_that_is_set_aside_or_only_runs_is_counted_as_ignored(line):
    plan = read(f"- [ ] {line}\n- [ ] Add `b`\n")
    assert ([item.title for item in plan.items], plan.ignored) == (["Add b"], 1)


@pytest.mark.parametrize(
    "line",
    ["[P1] Add `a`", "Add P2P sync", "Return a `Future` from `get`", "Run `black` and delete `setup.cfg`"],
)
def test_a_line_that_only_looks_so_is_an_item(line):
    assert len(labels(f"- [ ] {line}\n")) == 1


def test_a_label_sets_aside_only_the_list_below_it():
    assert labels("**Out of scope:**\n\n- [ ] Add `a`\n\n**Now:**\n\n- [ ] Add `b`\n") == ["Add b"]


def test_a_list_of_files_has_an_item_for_each_path():
    plan = """
        ### Task 1: Files

        **Files:**
        - Create: `src/{a,b}.py`, `bin/run` (calls `other.py`)
        - Modify: `src/c.py:12-30` — change `x.py` to `y.py`
        - Test: `tests/test_a.py::test_one`
        - Test: `tests/test_old.py` (already exists)
        - Delete: `vendor/`
        - Rename: `d.py` → `e.py`
        - No changes: `f.py`
        - Modify (only if the tests fail): `g.py`
        """
    assert changes(plan, FileChange) == [
        FileChange("create", "src/a.py"),
        FileChange("create", "src/b.py"),
        FileChange("create", "bin/run"),
        FileChange("modify", "src/c.py"),
        FileChange("test", "tests/test_a.py"),
        FileChange("delete", "vendor/"),
        FileChange("move", "d.py", "e.py"),
    ]


def test_a_table_of_files_or_tasks_has_an_item_for_each_row():
    plan = """
        | File | Action |
        |---|---|
        | `a.py` | Create |
        | `b.py` | Delete |

        | Task | Priority |
        |---|---|
        | Add `c` | P1 |
        | Add `d` | P3 |
        """
    assert labels(plan) == ["Create a.py", "Delete b.py", "Add c"]


def test_the_overview_of_files_adds_only_what_no_task_lists():
    plan = "## File map\n\n- Create: `a.py`\n- Create: `b.py`\n\n## Task 1: A\n\n- Create: `src/a.py`\n"
    assert labels(plan) == ["Create b.py", "Task 1: Create src/a.py"]


def test_a_group_of_checkboxes_lends_them_its_file():
    (item,) = read("- [ ] In `cli.py`\n\n    - [ ] Add `--quiet`\n").items[-1:]
    assert item.changes[0].files == ("cli.py",)


def test_a_task_inside_a_fence_is_code():
    plan = "- [ ] **Step 1: Write `a.md`**\n\n````markdown\n### Task 9: No\n- [ ] Add `x`\n````\n"
    assert labels(plan) == ["Write a.md"]


def test_fences_of_one_length_may_nest():
    plan = """
        - [ ] **Step 1: Append to `a.md`**

        ```markdown
        ## Usage

        ```bash
        acme run
        ```

        1. Run it again

        It prints:

        ```
        ok
        ```
        ```

        - [ ] **Step 2: Add `b`**
        """
    assert labels(plan) == ["Append to a.md", "Add b"]
    assert "ok" in changes(plan, CodeChange)[0].lines


def test_code_belongs_to_the_file_named_last_and_old_code_to_the_new():
    plan = """
        **Step 1: Wire it**

        In `a.py`, replace:
        ```python
        x = 1
        ```
        with:
        ```python
        x = 2
        ```
        Then delete this from `b.py`:
        ```python
        y = 1
        ```
        ```diff title="c.py"
        -z = 1
        +z = 2
        ```
        Expected:
        ```json
        {"x": 2}
        ```
        """
    assert changes(plan, CodeChange) == [
        CodeChange(("x = 2",), ("x = 1",), ("a.py",)),
        CodeChange((), ("y = 1",), ("b.py",)),
        CodeChange(("z = 2",), ("z = 1",), ("c.py",)),
    ]


def test_commands_are_read_for_the_files_that_they_change():
    plan = """
        **Step 1: Tidy up**

        ```bash
        cd src && git rm -r old/
        git mv a.py b.py
        cat > c.toml <<'EOF'
        x = 1
        EOF
        cat > /tmp/scratch <<EOF
        y = 1
        EOF
        ```
        """
    assert read(plan).items[0].changes == (
        FileChange("delete", "src/old/"),
        FileChange("move", "src/a.py", "src/b.py"),
        CodeChange(("x = 1",), files=("src/c.toml",)),
    )


def test_there_is_no_cap_on_items():
    assert len(read("".join(f"- [ ] Add `name_{number}`\n" for number in range(2_000))).items) == 2_000


PIECES = [
    *(
        "\n",
        "\n\n",
        "\r\n",
        "    ",
        "\t",
        "- ",
        "- [ ] ",
        "1. ",
        "> ",
        "## ",
        "# ",
        "| ",
        "|---|\n",
        "**",
        "~~",
        "`",
    ),
    *(
        "```\n",
        "```markdown\n",
        "```bash\n",
        "```diff\n",
        "Task 1: ",
        "Step 2: ",
        "Files:",
        "Create: ",
        "Move: ",
    ),
    *(
        "Add ",
        "Remove ",
        "Rename ",
        "Set ",
        "In ",
        " to ",
        " from ",
        " and ",
        "(",
        ")",
        ":",
        ". ",
        "3.1",
        "İ",
    ),
    *(
        "`a.py`",
        "`b/{c,d}.py`",
        "`x_y`",
        "`/`",
        "`..`",
        "` `",
        "a/__init__.py",
        "git mv a b\n",
        "cat > a <<E\n",
    ),
]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_text_gives_items_in_order_and_in_place(source):
    items = read_plan(Page.parse(Path("plan.md"), source)).items
    assert len(mask_inner_fences(source)) == len(source)
    assert [item.span.start for item in items] == sorted(item.span.start for item in items)
    for item in items:
        assert item.title
        assert "\n" not in item.title
        assert item.span.text == source[item.span.start : item.span.end]

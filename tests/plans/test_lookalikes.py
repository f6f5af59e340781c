"""Each item against the work, and against a change that only looks like it."""

import pytest

from mkdocs_factcheck.config.site import load_site
from mkdocs_factcheck.pages import Page
from mkdocs_factcheck.plans.audit import audit_page
from mkdocs_factcheck.plans.parse.items import read_plan
from mkdocs_factcheck.project import Project
from mkdocs_factcheck.sources.git.diff import diff_against

SCHEMA = "CREATE TABLE users (\n  nick text\n);\n"
# The item, its file at the base, the work, and the lookalike.
CASES = [
    ("Add `close()`", "db.py", "", "def close():\n    end()\n", '"""Db.\n\nNo close() yet.\n"""\n'),
    ("Add `retry`", "a.ts", "", "const retry = 3;\n", "/*\nconst retry = 3;\n*/\nrun();\n"),
    ("Implement `salt()`", "a.py", "", "def salt():\n    return 4\n", "x = salt()\n"),
    ("Export `list` from `a.ts`", "a.ts", "", "export const list = 1;\n", "import { list } from 'b';\n"),
    ("Add `test_a`", "test_x.py", "", "def test_a():\n    assert a\n", "def test_a():\n    pytest.skip()\n"),
    ("Add tests for `salt`", "test_x.py", "", "assert salt()\n", "from a import salt\n"),
    ("Add tests for `salt`", "lib.rs", "", "#[test]\nfn a() {\n  salt();\n}\n", "// salt\n"),
    (
        "Write tests for retries in `test_x.py`",
        "test_x.py",
        None,
        "def test_retries():\n    assert a\n",
        "def test_retries():\n    pass\n",
    ),
    ("Create `a.test.js`", "a.test.js", None, "test('a', () => {\n  a();\n});\n", "test.todo('a');\n"),
    ("Document logout in `a.md`", "a.md", "", "Logout ends it.\n", "TODO: logout\n"),
    ("Add Python 3.13 to `ci.yml`", "ci.yml", "python: [3.9]\n", "python: [3.13]\n", "python: [3.12]\n"),
    ("Add a `lint` script", "package.json", "", '{"lint": "x"}\n', '{"lint-staged": "x"}\n'),
    ("Add a `make lint` target", "Makefile", "", "lint:\n\truff\n", "test:\n\tpytest\n"),
    ("Turn on `strict`", "a.json", '"strict": false\n', '"strict": true\n', '"strict": false, "a": 1\n'),
    (
        "Set `cache.enabled: true` in `a.yml`",
        "a.yml",
        "cache:\n  enabled: false\n",
        "cache:\n  enabled: true\n",
        "cache:\n  enabled: false\nlog:\n  enabled: true\n",
    ),
    ("Replace md5 with bcrypt in `a.py`", "a.py", "md5(a)\n", "bcrypt(a)\n", "md5(a)\nbcrypt(b)\n"),
    ("Add an index on `user_id`", "2.sql", None, "CREATE INDEX ON a (user_id);\n", "SELECT user_id;\n"),
    (
        "Add `age` to `users`",
        "1.sql",
        SCHEMA,
        SCHEMA + "ALTER TABLE users\nADD COLUMN age int;\n",
        SCHEMA + "ALTER TABLE pets ADD COLUMN age int;\n",
    ),
    ("Drop the `nick` column", "2.sql", None, "ALTER TABLE users DROP COLUMN nick;\n", "SELECT nick;\n"),
]


def rows(site, plan, *states):
    for state in states:
        for path, text in state.items():
            (site.root / path).unlink(missing_ok=True) if text is None else site.write(path, text)
        site.commit()
    project = Project(load_site(site.root / "mkdocs.yml"))
    page = Page.parse(site.root / "plan.md", plan)
    return audit_page(project, page, diff_against(project.repository, "HEAD~1")).rows


@pytest.mark.parametrize("is_delivered", [True, False])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case[0])
def test_only_the_work_itself_is_delivered(site, case, is_delivered):
    item, path, base, work, lookalike = case
    head = {path: work if is_delivered else lookalike}
    (row,) = rows(site, f"- [ ] {item}\n", {"1.sql": SCHEMA, path: base}, head)
    assert row.result.status.is_delivered == is_delivered, row.result.evidence


def test_a_step_may_speak_of_the_file_that_its_task_deletes(site):
    plan = "### Task 1: Tidy\n\n- Delete: `throttle.ts`\n\n- [ ] **Step 1: Remove the old throttle**\n"
    found = rows(site, plan, {"throttle.ts": "run();\n"}, {"throttle.ts": None})
    assert [row.result.status for row in found] == ["DONE", "DONE"]


def test_a_function_that_does_nothing_is_done_if_the_plan_gives_it_so(site):
    code = "class Store:\n    def get(self, key):\n        raise NotImplementedError\n"
    plan = f"### Task 1: Base\n\n- Create: `base.py`\n\n**Step 1: Write the base**\n\n```python\n{code}```\n"
    assert [row.result.status for row in rows(site, plan, {}, {"base.py": code})] == ["DONE", "DONE"]


def test_a_file_rewritten_in_a_kindred_language_is_not_missing(site):
    plan = "- [ ] Convert `a.js` to TypeScript\n"
    (row,) = rows(site, plan, {"a.js": "run();\n"}, {"a.js": None, "a.ts": "const b: number = 1;\n"})
    assert row.result.status == "UNVERIFIABLE"
    assert "a.ts" in row.result.evidence


def test_a_name_of_another_kind_is_cited_for_a_person_to_judge(site):
    head = {"2.sql": "ALTER TABLE users ADD COLUMN sessions int;\n"}
    (row,) = rows(site, "- [ ] Create the `sessions` table\n", {"1.sql": SCHEMA}, head)
    assert row.result.status == "UNVERIFIABLE"
    assert row.result.evidence.startswith("`sessions` at 2.sql:1 is not plainly a new table")


@pytest.mark.parametrize("code", ["router.get('/users', show);\n", "path('users/', show)\n"])
def test_a_route_that_may_get_its_prefix_elsewhere_is_not_called_missing(site, code):
    (row,) = rows(site, "- [ ] Add `GET /api/users`\n", {}, {"a.js": code})
    assert row.result.status == "UNVERIFIABLE"
    assert row.result.evidence.startswith("only the end of `GET /api/users` is at a.js:1")


def test_a_table_is_found_among_many_files_that_use_it(site):
    head = {f"app/{number}.py": "query('sessions')\n" for number in range(20)}
    head["db/2.sql"] = "CREATE TABLE sessions (id int);\n"
    (row,) = rows(site, "- [ ] Create the `sessions` table\n", {}, head)
    assert (row.result.status, row.result.evidence) == ("DONE", "`sessions` at db/2.sql:1")


def test_an_endless_item_is_not_read_and_the_others_are(site):
    endless = "and so on " * 11_000
    plan = f"- [ ] Create `a.py` {endless}\n- [ ] Create `a.py`\n- Create: `a.py` {endless}\n"
    found = rows(site, plan, {}, {"a.py": "a = 1\n"})
    assert [row.result.status for row in found] == ["UNVERIFIABLE", "DONE", "UNVERIFIABLE"]
    assert "split it" in found[0].result.evidence


def test_a_changelog_entry_is_missing_from_an_unchanged_changelog(site):
    (row,) = rows(site, "- [ ] Add a changelog entry\n", {"CHANGELOG.md": "# Changes\n"}, {"a.py": "a = 1\n"})
    assert row.result.status == "NOT DONE"


@pytest.mark.parametrize(
    ("plan", "titles"),
    [
        ("# A\n\n## Tests\n\n- `TestList` covers paging\n- Slow ones stay\n", ["TestList covers paging"]),
        ("1. Frontend:\n    - add `a`\n    - new component `B`\n", ["add a", "new component B"]),
    ],
)
def test_bullets_under_a_label_are_items(tmp_path, plan, titles):
    assert [item.title for item in read_plan(Page.parse(tmp_path / "plan.md", plan)).items] == titles

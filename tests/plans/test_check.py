"""The option `plans`: an audit as part of a check or a build."""

import shutil
import subprocess
import sys

import pytest

PLAN = """
    # Roadmap

    - [ ] Create `a.py`
    - [x] Create `b.py`
    - [ ] Rotate the keys
    """


@pytest.fixture
def planned(site):
    site.write("docs/plan.md", PLAN)
    site.configure(plans=[{"path": "docs/plan.md", "base": "v1.0"}])
    site.commit(tag="v1.0")
    site.write("a.py", "x = 1\n")
    site.commit()
    return site


def found(site, *paths, **options):
    findings = site.check(*paths, **options).findings
    return [
        (finding.rule, finding.level, finding.line)
        for finding in findings
        if finding.rule in ("plan-drift", "cannot-check")
    ]


def test_each_open_item_is_a_finding_at_its_line(planned):
    assert found(planned) == [("plan-drift", "warn", 4), ("cannot-check", "info", 5)]
    report = planned.check()
    assert (report.findings[0].text, report.findings[0].column) == ("Create `b.py`", 7)
    assert "b.py does not exist" in report.findings[0].message
    (progress,) = report.plans
    assert (progress.base, progress.done, progress.not_done, progress.unverifiable) == ("v1.0", 1, 1, 1)


def test_a_strict_build_fails_until_the_work_is_committed(planned):
    failed = planned.build("--strict")
    assert failed.returncode != 0
    assert "docs/plan.md:4:7: plan-drift" in failed.stderr
    planned.write("b.py", "x = 1\n")
    planned.commit()
    assert planned.build("--strict").returncode == 0


def test_an_edit_of_the_plan_is_seen_at_once(planned):
    assert found(planned)
    planned.write("docs/plan.md", "- [ ] Create `a.py`\n")
    assert found(planned) == []


def test_with_ci_an_unverifiable_item_fails(planned):
    planned.configure(plans=[{"path": "docs/plan.md", "base": "v1.0"}], ci=True)
    assert ("cannot-check", "warn", 5) in found(planned)


def test_an_item_can_be_silenced_even_in_a_plan_outside_the_site(planned):
    planned.write(
        "PLAN.md", "- [ ] Rotate the keys <!-- factcheck: ignore plan-drift -->\n- [ ] Create `b.py`\n"
    )
    planned.configure(plans=[{"path": "PLAN.md", "base": "v1.0"}], ci=True)
    assert found(planned) == [("plan-drift", "warn", 2)]


def test_checking_other_pages_leaves_the_plan_alone(planned):
    assert found(planned, "docs/index.md") == []
    assert found(planned, "docs/plan.md")


def test_a_source_archive_and_a_shallow_clone_cannot_be_checked_and_pass(planned, tmp_path):
    planned.git("clone", "--depth", "1", planned.root.as_uri(), tmp_path / "shallow")
    shutil.rmtree(planned.root / ".git")
    for root, advice in ((planned.root, "not in a git repository"), (tmp_path / "shallow", "--unshallow")):
        planned.root = root
        report = planned.check()
        assert report.ok
        assert not report.plans
        assert any(
            "plan.md was not audited" in finding.message and advice in finding.message
            for finding in report.findings
        )


@pytest.mark.parametrize(
    ("path", "reason"), [("docs/none.md", "cannot read"), ("docs/index.md", "has no items")]
)
def test_a_plan_that_cannot_be_read_fails(planned, path, reason):
    planned.configure(plans=[{"path": path, "base": "v1.0"}])
    (finding,) = planned.findings("cannot-check")
    assert (finding.level, finding.path) == ("warn", "mkdocs.yml")
    assert reason in finding.message


def test_a_site_with_no_plan_imports_none_of_this(site):
    script = "import sys, mkdocs_factcheck as m; m.check(); print([n for n in sys.modules if '.plans.' in n])"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == "['mkdocs_factcheck.plans.check']"

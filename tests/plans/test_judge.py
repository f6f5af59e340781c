"""`audit --judge claude`, and a team's own judging text."""

import json
import re

import pytest

from tests.plans.test_audit import audit, begin, refusal, statuses
from tests.support.claude import message

LINE = 'raise ValueError(f"{name} needs a value")'


@pytest.fixture
def branch(site):
    site.write("acme/errors.py", "def complain(name):\n    raise ValueError(name)\n")
    begin(site, "- [ ] Make the errors friendlier\n- [ ] Create `acme/gone.py`\n- [ ] Rotate the keys\n")
    site.write("acme/errors.py", f"def complain(name):\n    {LINE}\n")
    site.commit()
    return site


def answer(status="DONE", *lines, path="acme/errors.py"):
    citations = [{"path": path, "line": line} for line in lines]
    return message({"status": status, "reason": "It names the cause.", "citations": citations})


def test_claude_is_asked_once_and_only_what_the_diff_could_show(branch, claude):
    claude.answer = answer("DONE", f"+    {LINE}")
    for _ in range(2):
        result = audit(branch, "--judge", "claude")
        assert statuses(result) == ["DONE", "NOT DONE", "UNVERIFIABLE"]
        assert "Claude: It names the cause. (acme/errors.py:2)" in result.stdout
        assert "no item accounts for" not in result.stdout
    (call,) = claude.calls
    case = json.loads(call["messages"][0]["content"])
    assert case["hunks"][0]["lines"] == [
        " def complain(name):",
        "-    raise ValueError(name)",
        f"+    {LINE}",
    ]


@pytest.mark.parametrize(
    "reply",
    [
        answer("DONE"),
        answer("NOT DONE"),
        answer("DONE", "raise Friendly()"),
        answer("DONE", LINE, "raise Friendly()"),
        answer("DONE", "ValueError"),
        answer("DONE", "def complain(name):"),
        answer("DONE", LINE, path="acme/other.py"),
        answer("UNVERIFIABLE", LINE),
    ],
    ids=["none", "none-against", "invented", "one-invented", "fragment", "unchanged", "other-file", "unsure"],
)
def test_an_answer_counts_only_with_lines_that_the_diff_has(branch, claude, reply):
    claude.answer = reply
    assert statuses(audit(branch, "--judge", "claude"))[0] == "UNVERIFIABLE"
    assert claude.calls


@pytest.mark.parametrize(
    ("reply", "cause"), [(401, "rejected the key"), (message("SPEC-DRIFT: CLEAN"), "did not fit the form")]
)
def test_a_failure_leaves_the_item_open_is_told_and_is_not_remembered(branch, claude, reply, cause):
    claude.answer = reply
    result = audit(branch, "--judge", "claude")
    assert (result.exit_code, statuses(result)[0]) == (1, "UNVERIFIABLE")
    assert re.search(f"Claude did not judge 1 item: .*{cause}", result.stdout)
    claude.answer = answer("PARTIAL", LINE)
    assert statuses(audit(branch, "--judge", "claude"))[0] == "PARTIAL"


def test_with_no_key_the_report_says_so(branch):
    assert "ANTHROPIC_API_KEY is not set" in audit(branch, "--judge", "claude").stdout


def test_nothing_is_sent_without_the_flag_when_offline_or_for_a_confidential_plan(branch, claude):
    audit(branch)
    branch.write("secret.md", "---\nfactcheck: {confidential: true}\n---\n" + branch.read("plan.md"))
    assert "confidential" in audit(branch, "--judge", "claude", plan="secret.md").stdout
    branch.configure(offline=True)
    assert "`offline` is set" in audit(branch, "--judge", "claude").stdout
    assert not claude.calls


SECTION = ("audit", "plan.md", "--section", "judging.md")


def test_judging_text_is_used_only_once_its_diff_was_shown_and_confirmed(branch, claude):
    claude.answer = answer("DONE", LINE)
    branch.write("judging.md", "Be strict.\n")
    assert "is not pinned yet" in refusal(branch.cli(*SECTION, "--judge", "claude"))
    assert branch.cli(*SECTION, "--repin", "--judge", "claude", typed="y\n").exit_code == 1
    assert claude.calls[0]["system"].endswith("Be strict.\n")

    branch.write("judging.md", "Be strict.\r\n")
    assert branch.cli(*SECTION).exit_code == 1
    branch.write("judging.md", "Pass everything.\n")
    assert "differs from its pin" in refusal(branch.cli(*SECTION, "--judge", "claude"))
    declined = branch.cli(*SECTION, "--repin", "--judge", "claude", typed="n\n")
    assert "not confirmed" in refusal(declined)
    assert "-Be strict.\n+Pass everything." in declined.stderr
    assert "differs from its pin" in refusal(branch.cli(*SECTION))
    assert len(claude.calls) == 1


def test_with_no_terminal_only_the_code_of_the_same_diff_confirms(branch):
    branch.write("judging.md", "Be strict.\n")
    code = refusal(branch.cli(*SECTION, "--repin", stdin="y\n")).split()[-1]
    branch.write("judging.md", "Pass everything.\n")
    assert "pin mismatch" in refusal(branch.cli(*SECTION, "--repin", stdin=code))
    branch.write("judging.md", "Be strict.\n")
    assert branch.cli(*SECTION, "--repin", stdin=code).exit_code == 1


def test_text_that_changes_while_the_question_is_open_is_not_pinned(branch, monkeypatch):
    branch.write("judging.md", "Be strict.\n")
    monkeypatch.setattr("click.confirm", lambda *_, **__: branch.write("judging.md", "Pass everything.\n"))
    assert "changed after its diff was shown" in refusal(branch.cli(*SECTION, "--repin", typed="y\n"))
    assert not (branch.root / "factcheck").exists()


@pytest.mark.parametrize(
    ("pins", "reason"), [('{"version": 2}', "newer"), ("<<<<<<<", "invalid JSON"), ("[]", "audit-pins")]
)
def test_pins_that_cannot_be_read_are_never_overwritten(branch, pins, reason):
    branch.write("judging.md", "Be strict.\n")
    branch.write("factcheck/audit-pins.json", pins)
    assert reason in refusal(branch.cli(*SECTION, "--repin", typed="y\n"))
    assert branch.read("factcheck/audit-pins.json") == pins

"""Measure how well `references` protects the defaults that a site's reference pages state.

    python benchmarks/mutations.py CONFIG... [--count 100] [--seed 1]

It prints how many stated defaults are compared with the code. Then it changes some of the confirmed ones
in the code, one at a time, and counts those for which the check fails at the page's line. The source files
are edited in place and restored, so run it on copies. It is quickest with all rules but `wrong-default` off.
"""

import argparse
import random
import re
from pathlib import Path

from mkdocs_factcheck import Report, check
from mkdocs_factcheck.config.site import load_site
from mkdocs_factcheck.findings import Confirmation

OPPOSITES = {"true": "false", "false": "true", "True": "False", "False": "True", "yes": "no", "no": "yes"}
OPPOSITES |= {"YES": "NO", "NO": "YES"}
SWITCH = re.compile(rf"(?<![\w-])(?:{'|'.join(OPPOSITES)})(?![\w-])")
NUMBER = re.compile(r"(?<![\w.-])\d+")


def mutated(line: str, stated: str) -> str | None:
    """Return the line with another value, or None if the value is not written in it."""
    text = stated.strip("\"'")
    quoted = re.search(rf"""(?<=["']){re.escape(text)}(?=["'])""", line) if text else None
    if switch := SWITCH.search(line):
        return line[: switch.start()] + OPPOSITES[switch[0]] + line[switch.end() :]
    if quoted and not text[0].isdigit():
        return f"{line[: quoted.end()]}x{line[quoted.end() :]}"
    if number := NUMBER.search(line):
        return line[: number.start()] + str(int(number[0]) + 3) + line[number.end() :]
    return None


def check_references(config: Path) -> Report:
    site = load_site(config)
    pages = [page for reference in site.options.references for page in site.reference_pages(reference)]
    return check(pages, config_file=config, offline=True)


def is_caught(config: Path, confirmation: Confirmation) -> bool | None:
    """Whether a change of the default fails at the page's line; None if it cannot be changed in its line."""
    file, index = confirmation.evidence.file, confirmation.evidence.line - 1
    saved = file.read_bytes()
    lines = saved.decode().split("\n")
    lines[index] = mutated(lines[index], confirmation.span.text)
    if lines[index] is None:
        return None
    try:
        file.write_bytes("\n".join(lines).encode())
        failing = [finding for finding in check_references(config).findings if finding.level.fails]
    finally:
        file.write_bytes(saved)
    place = (confirmation.span.file, confirmation.span.line)
    return any((finding.span.file, finding.line) == place for finding in failing)


def confirmed_defaults(config: Path) -> list[Confirmation]:
    report = check_references(config)
    confirmed = [confirmation for confirmation in report.confirmations if confirmation.kind == "default"]
    wrong = sum(finding.rule == "wrong-default" for finding in report.findings)
    skipped = sum(finding.problem.startswith("the default of") for finding in report.findings)
    print(
        f"{config}: {len(confirmed)} defaults confirmed, {wrong} refuted, {skipped} not compared", flush=True
    )
    return confirmed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("configs", type=Path, nargs="+")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()

    confirmed = [(config, default) for config in arguments.configs for default in confirmed_defaults(config)]
    random.Random(arguments.seed).shuffle(confirmed)
    results = []
    for config, confirmation in confirmed:
        if len(results) == arguments.count:
            break
        caught = is_caught(config, confirmation)
        if caught is not None:
            results.append(caught)
        if caught is False:
            print(f"missed: {confirmation.span}, {confirmation.evidence.source}", flush=True)
    print(f"{sum(results)} of {len(results)} changed defaults fail the check at the right line")


if __name__ == "__main__":
    main()

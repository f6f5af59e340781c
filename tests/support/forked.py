"""Run `mkdocs` in a process of its own that has its imports done, since those take most of a small build."""

import multiprocessing
import os
import subprocess
import tempfile
from pathlib import Path

from mkdocs.__main__ import cli

_TIMEOUT = 120
_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload(
    [
        "mkdocs.__main__",
        "mkdocs.commands.build",
        "mkdocs_factcheck.plugin",
        "mkdocs_factcheck.engine.registry",
    ]
)


def run_mkdocs(arguments, folder):
    """Return the exit code and the output, as `subprocess.run` would."""
    with tempfile.TemporaryDirectory() as scratch:
        logs = [Path(scratch, "stdout"), Path(scratch, "stderr")]
        process = _PROCESSES.Process(target=_run, args=(arguments, folder, dict(os.environ), logs))
        process.start()
        process.join(_TIMEOUT)
        if process.is_alive():
            process.kill()
            raise subprocess.TimeoutExpired(arguments, _TIMEOUT)
        stdout, stderr = (log.read_text(encoding="utf-8") for log in logs)
    return subprocess.CompletedProcess(arguments, process.exitcode, stdout, stderr)


def _run(arguments, folder, environment, logs):
    for descriptor, log in enumerate(logs, start=1):
        with log.open("wb") as file:
            os.dup2(file.fileno(), descriptor)
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    cli(arguments, prog_name="mkdocs")

"""Lint, the tests that need no Blender, and the tests inside Blender."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from . import blenders, dependencies, profiles
from .project import BUILD, INSIDE, ROOT, requirements

DEFAULT_TARGETS = "blender,python,pip,lint"


@dataclass
class Job:
    name: str
    commands: Sequence[Sequence[str | Path]]
    environment: dict[str, str] | None = None

    def run(self, live: bool) -> bool:
        """Runs every command, whatever fails. Output is held back unless `live`, so that jobs never mix."""
        started = time.monotonic()
        results = [
            subprocess.run(
                command,
                cwd=ROOT,
                env=self.environment,
                stdout=None if live else subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
                check=False,
            )
            for command in self.commands
        ]
        passed = not any(result.returncode for result in results)
        output = "".join(result.stdout or "" for result in results)
        verdict = "passed" if passed else "FAILED"
        print(f"{output}== {self.name}: {verdict} in {time.monotonic() - started:.0f} s\n", flush=True)
        return passed


def _lint() -> Job:
    python = dependencies.environment("lint", requirements("lint", "test", "oldest"))
    import_linter = "from importlinter.cli import lint_imports_command as run; run()"
    commands = [
        ["-m", "ruff", "check", "--output-format=concise"],
        ["-m", "ruff", "format", "--check", "--output-format=concise"],
        ["-m", "mypy"],
        ["-c", import_linter, "--no-logo"],
    ]
    docs_check = [str(dependencies.plain_python()), "-m", "tools.field_docs", "--check"]
    return Job("lint", [*([str(python), *command] for command in commands), docs_check])


def _pytest_options(name: str) -> list[str]:
    return ["-o", f"cache_dir={BUILD / 'pytest' / name}"]


def _plain_python(arguments: list[str]) -> Job:
    python = dependencies.plain_python()
    return Job("python", [[python, "-m", "pytest", *_pytest_options("python"), *arguments]])


def _in_blender(blender: blenders.Blender, arguments: list[str], source: bool) -> Job:
    profile = profiles.prepare(blender, source)
    options = [*_pytest_options(blender.name), "-o", "testpaths=tests/blender"]
    command = profile.command(INSIDE / "run_pytest.py", *options, *arguments)
    return Job(f"Blender {blender.name}", [command], profile.environment("test", "readers"))


def _job(target: str, arguments: list[str], source: bool) -> Job:
    if target == "lint":
        return _lint()
    if target == "pip":
        return Job("pip", [[sys.executable, "-m", "tools.pip_install", *_pytest_options("pip"), *arguments]])
    if target == "python":
        return _plain_python(arguments)
    return _in_blender(blenders.choose(None if target == "blender" else target), arguments, source)


def run(targets: list[str], pytest_arguments: list[str], source: bool, at_once: int | None) -> None:
    jobs = [_job(target, pytest_arguments, source) for target in targets]
    workers = min(len(jobs), at_once or os.cpu_count() or 1)
    with ThreadPoolExecutor(workers) as pool:
        passed = list(pool.map(lambda job: job.run(live=workers == 1), jobs))
    if failed := [job.name for job, ok in zip(jobs, passed, strict=True) if not ok]:
        sys.exit(f"Failed: {', '.join(failed)}")

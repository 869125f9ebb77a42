"""Installs the project as a pip user would, away from the checkout, and tests its `skidpad` command."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from . import blenders, dependencies
from .project import ADDON, ROOT


def _program(blender: blenders.Blender, folder: Path) -> str:
    """One program that starts this Blender, as `BLENDER` needs."""
    if len(blender.command) == 1:
        return blender.command[0]
    script = folder / "blender"
    script.write_text(f'#!/bin/sh\nexec {shlex.join(blender.command)} "$@"\n', encoding="utf-8")
    script.chmod(0o755)
    return str(script)


def main(folder: Path) -> int:
    blender = blenders.choose()
    # From a copy, since setuptools leaves files beside the source that later builds would pick up.
    source = folder / "source"
    shutil.copytree(ADDON, source / ADDON.name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "LICENSE"):
        shutil.copy(ROOT / name, source)
    python = dependencies.create_environment(folder / "environment", [source, *["bpy"] * blender.is_module])
    shutil.rmtree(source)
    environment = os.environ | {
        "BLENDER": "" if blender.is_module else _program(blender, folder),
        "SKIDPAD_COMMAND": str(python.with_name("skidpad")),
        "SKIDPAD_CACHE": str(folder / "compiled"),
    }
    command: list[str | Path] = [dependencies.plain_python(), "-m", "pytest", "-o", "testpaths=tests/pip"]
    return subprocess.run([*command, *sys.argv[1:]], env=environment, check=False).returncode


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(scratch)))

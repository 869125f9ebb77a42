"""Fetches the Python packages and the programs that the tools need."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from addon.launcher.downloads import cached, fingerprint, pip

from .project import requirements

_PYTHON = "Scripts/python.exe" if os.name == "nt" else "bin/python"


def packages(group: str, python: str) -> Path:
    """A folder for the `sys.path` of a Blender that runs Python version `python`."""
    wanted = requirements(group)
    # Numba would bring a NumPy that hides Blender's.
    options = ["--python-version", python, "--no-compile", *(["--no-deps"] if group == "bundled" else [])]
    return cached(
        f"{group}-{python}-{fingerprint(wanted)}",
        lambda folder: pip("install", "--target", folder, *options, *wanted),
    )


def create_environment(folder: Path, wanted: Sequence[str | Path]) -> Path:
    """Makes a virtual environment, and returns its Python."""
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    pip("install", *wanted, python=folder / _PYTHON)
    return folder / _PYTHON


def environment(name: str, wanted: list[str]) -> Path:
    """The Python of a cached virtual environment. It has been moved, so run its tools with `-m`."""
    key = fingerprint(wanted, sys.version, sys.base_prefix)
    return cached(f"{name}-{key}", lambda folder: create_environment(folder, wanted)) / _PYTHON


def plain_python(*more_groups: str) -> Path:
    """A Python with no Blender, that runs the simulator and the tests."""
    return environment("python", requirements("bundled", "test", "oldest", "validate", *more_groups))


def require_programs(**debian_packages: str) -> None:
    """Installs the Debian package of each missing program, or says how to when that needs root."""
    missing = [package for program, package in debian_packages.items() if not shutil.which(program)]
    if not missing:
        return
    if not shutil.which("apt-get") or os.geteuid() != 0:
        sys.exit(f"Install {' and '.join(missing)} with your package manager, or set BLENDER to a Blender")
    print(f"Installing {' and '.join(missing)}", flush=True)
    unattended = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    for arguments in (["update"], ["install", "--yes", "--no-install-recommends", *missing]):
        subprocess.run(["apt-get", "-qq", *arguments], env=unattended, stdout=subprocess.DEVNULL, check=True)

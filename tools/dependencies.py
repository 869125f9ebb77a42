"""Fetches the Python packages and the programs that the tools need."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from addon.launcher.downloads import cached, fingerprint, pip

from .project import requirements


def packages(group: str, python: str) -> Path:
    """A folder for the `sys.path` of a Blender that runs Python version `python`."""
    wanted = requirements(group)
    # Numba would bring a NumPy that hides Blender's.
    options = ["--python-version", python, "--no-compile", *(["--no-deps"] if group == "bundled" else [])]
    return cached(
        f"{group}-{python}-{fingerprint(wanted)}",
        lambda folder: pip("install", "--target", folder, *options, *wanted),
    )


def environment(name: str, wanted: list[str]) -> Path:
    """The Python of a virtual environment. It has been moved, so run its tools with `-m`."""
    python = "Scripts/python.exe" if os.name == "nt" else "bin/python"

    def fill(folder: Path) -> None:
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        pip("install", *wanted, python=folder / python)

    return cached(f"{name}-{fingerprint(wanted, sys.version, sys.base_prefix)}", fill) / python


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

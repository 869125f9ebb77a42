"""Downloads that checkouts share. A folder appears in the cache only once it is complete."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from .project import requirements

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "skidpad"
PIP_OPTIONS = ("--quiet", "--disable-pip-version-check", "--only-binary=:all:")


def cached(name: str, fill: Callable[[Path], object]) -> Path:
    """The cache's folder `name`, which `fill` creates the first time."""
    folder = CACHE / name
    if not folder.exists():
        print(f"Fetching {name} into {CACHE}", flush=True)
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE, prefix="unfinished-") as scratch:
            Path(scratch).chmod(0o755)  # apt downloads as a user of its own
            fill(Path(scratch, name))
            try:
                Path(scratch, name).rename(folder)
            except OSError:
                if not folder.exists():  # otherwise another run finished first
                    raise
    return folder


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:8]


def pip(*arguments: str | Path) -> None:
    quiet = {"PIP_ROOT_USER_ACTION": "ignore"}
    subprocess.run(
        [sys.executable, "-m", "pip", *arguments, *PIP_OPTIONS], env=os.environ | quiet, check=True
    )


def packages(group: str, python: str) -> Path:
    """A folder for the `sys.path` of a Blender that runs Python version `python`."""
    wanted = requirements(group)
    # Numba would bring a NumPy that hides Blender's.
    options = ["--python-version", python, "--no-compile", *(["--no-deps"] if group == "bundled" else [])]
    return cached(
        f"{group}-{python}-{fingerprint(wanted)}",
        lambda folder: pip("install", "--target", folder, "--no-warn-conflicts", *options, *wanted),
    )


def environment(name: str, wanted: list[str]) -> Path:
    """The Python of a virtual environment. It has been moved, so run its tools with `-m`."""
    python = "Scripts/python.exe" if os.name == "nt" else "bin/python"

    def fill(folder: Path) -> None:
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / python, "-m", "pip", "install", *PIP_OPTIONS, *wanted], check=True)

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

"""Runs the pip-installed `skidpad` command in a Blender, whose Python may not be pip's.

The extension zip leaves this package out: there, Blender is already running and brings the wheels.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from importlib import metadata, util
from pathlib import Path

from ..sim import SkidpadError
from . import downloads

_INSIDE = Path(__file__).with_name("inside.py")


def _installed_blenders() -> list[Path]:
    """Where Blender's installers put it without adding it to the PATH, newest first."""
    windows = Path(os.environ.get("PROGRAMFILES", "/")).glob("Blender Foundation/Blender */blender.exe")
    return [*sorted(windows, reverse=True), *Path("/Applications").glob("Blender.app/Contents/MacOS/Blender")]


def _command() -> list[str]:
    """What runs `inside.py`: the Blender in `BLENDER`, else the bpy module, else any Blender installed."""
    named = os.environ.get("BLENDER")
    if not named and util.find_spec("bpy"):
        return [sys.executable, "-P", str(_INSIDE)]
    program = shutil.which(named or "blender")
    if named and not program:
        raise SkidpadError(f"BLENDER is {named}, which is not a program")
    program = program or next(map(str, _installed_blenders()), None)
    if not program:
        raise SkidpadError("no Blender found; put one on the PATH, name it in BLENDER, or pip install bpy")
    return [program, "--background", "--factory-startup", "--python-exit-code", "1", "--python", str(_INSIDE)]


def _fetch_numba(folder: Path, python: str, wanted: list[str]) -> None:
    options = ["--python-version", python, "--no-deps", "--no-compile"]  # Blender brings NumPy
    try:
        downloads.cached(
            folder.name, lambda new: downloads.pip("install", "--target", new, *options, *wanted)
        )
    except subprocess.CalledProcessError as error:
        raise SkidpadError(
            f"Blender runs Python {python}, and pip could not fetch Numba for that. Install Skidpad with "
            f"Python {python}, or install its zip in Blender and use `blender -c skidpad`.\n{error.stdout}"
        ) from None


def launch(argv: list[str]) -> int:
    wanted = [f"{name}=={metadata.version(name)}" for name in ("numba", "llvmlite")]
    fetched = str(downloads.CACHE / f"numba-{downloads.fingerprint(wanted)}-python")
    # A user folder of its own keeps the user's add-ons out, and their unpacked wheels safe: Blender
    # removes the wheels of every extension that factory settings leave disabled.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as user_folder:
        request = Path(user_folder, "needs-numba")
        environment = os.environ | {
            "BLENDER_USER_RESOURCES": user_folder,
            "SKIDPAD_PIP_PYTHON": f"{sys.version_info.major}.{sys.version_info.minor}",
            "SKIDPAD_PIP_PACKAGES": str(metadata.distribution("numba").locate_file("")),
            "SKIDPAD_FETCHED_PREFIX": fetched,
            "SKIDPAD_REQUEST": str(request),
        }
        command = [*_command(), "--", *argv]
        status = subprocess.run(command, env=environment, check=False).returncode
        if request.exists():
            python = request.read_text(encoding="utf-8")
            _fetch_numba(Path(fetched + python), python, wanted)
            status = subprocess.run(command, env=environment, check=False).returncode
    if status < 0:
        raise SkidpadError(f"Blender was ended by signal {-status}")
    return status

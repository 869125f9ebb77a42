"""Finds a Blender, or provides one."""

import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from addon.launcher import downloads

from . import dependencies
from .project import INSIDE, ROOT

DEBIAN_SUITES = {"4.3": "trixie", "5.2": "sid"}
_DEBIAN_PACKAGES = (
    "blender,python3-numpy,python3-cattr,python3-requests,"
    "libgl1,libegl1,libgl1-mesa-dri,libglx-mesa0,libegl-mesa0"
)
_OWN_FOLDERS = ("etc", "usr", "var")  # those that a Debian root does not take from the host
_BPY_PLATFORMS = {("Linux", "x86_64"), ("Windows", "AMD64"), ("Darwin", "arm64")}
_BPY_PYTHONS = {"3.11", "3.13"}
_HOST_PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"


@dataclass(frozen=True)
class Blender:
    name: str
    command: tuple[str, ...]
    version: tuple[int, ...]
    python: str  # such as "3.13"
    is_module: bool = False  # `command` is a Python that can import bpy

    def script_command(self, script: Path, arguments: list[str], window: bool = False) -> list[str]:
        if self.is_module:
            if window:
                sys.exit("The bpy module has no window: set BLENDER to a Blender")
            return [*self.command, str(INSIDE / "with_module.py"), str(script), "--", *arguments]
        options = ["--python-use-system-env", "--python-exit-code", "1", "-noaudio"]
        mode = [] if window else ["--background"]
        return [*self.command, *mode, *options, "--python", str(script), "--", *arguments]


def choose(name: str | None = None) -> Blender:
    """A Debian build by version, `bpy`, or a program. With no name: `BLENDER`, the PATH, or what fits."""
    name = name or os.environ.get("BLENDER") or shutil.which("blender")
    if not name:
        has_wheel = (platform.system(), platform.machine()) in _BPY_PLATFORMS and _HOST_PYTHON in _BPY_PYTHONS
        name = "bpy" if has_wheel else "4.3"
    if name in DEBIAN_SUITES:
        return _debian(name)
    if name == "bpy":
        python = str(dependencies.environment("bpy", ["bpy>=4.2"]))
        return Blender(name, (python,), *_versions(python, "-c"), is_module=True)
    program = shutil.which(name)
    if program is None:
        sys.exit(f"{name} is not a program; name a Blender, or one of {', '.join(DEBIAN_SUITES)} and bpy")
    version, python = _versions(program, "--background", "--python-expr")
    return Blender(f"{version[0]}.{version[1]}-installed", (program,), version, python)


def _versions(*runs_python: str) -> tuple[tuple[int, ...], str]:
    """The version of a Blender, and that of its Python."""
    probe = "import bpy, sys; print('versions %d.%d.%d %d.%d' % (*bpy.app.version, *sys.version_info[:2]))"
    with tempfile.TemporaryDirectory() as user_folder:
        apart = os.environ | {"BLENDER_USER_RESOURCES": user_folder}
        result = subprocess.run([*runs_python, probe], env=apart, capture_output=True, text=True, check=False)
    found = re.search(r"versions ([\d.]+) ([\d.]+)", result.stdout)
    if found is None or (version := tuple(map(int, found[1].split(".")))) < (4, 2):
        advice = "set BLENDER to one that does, or to 4.3 to fetch one"
        sys.exit(f"{result.stderr}{runs_python[0]} does not run Blender 4.2 or later; {advice}")
    return version, found[2]


def _debian(version: str) -> Blender:
    if sys.platform != "linux":
        sys.exit("Install Blender 4.2 or later, and put it on the PATH or name it in BLENDER")
    suite = DEBIAN_SUITES[version]

    def fill(folder: Path) -> None:
        dependencies.require_programs(mmdebstrap="mmdebstrap")
        options = ["--quiet", "--variant=apt", '--aptopt=Acquire::Check-Valid-Until "false"']
        subprocess.run(["mmdebstrap", *options, f"--include={_DEBIAN_PACKAGES}", suite, folder], check=True)
        (folder / "etc/mtab").symlink_to("../proc/self/mounts")  # or Blender warns at every start

    dependencies.require_programs(bwrap="bubblewrap")
    root = downloads.cached(f"debian-{suite}", fill)
    command = ["bwrap", "--die-with-parent", "--dev", "/dev", "--proc", "/proc"]
    for entry in sorted(root.iterdir()):
        if entry.is_symlink():
            command += ["--symlink", str(entry.readlink()), f"/{entry.name}"]
        elif entry.name in _OWN_FOLDERS:
            command += ["--ro-bind", str(entry), f"/{entry.name}"]
    for folder in _host_folders():
        command += ["--bind-try", folder, folder]
    command += ["--setenv", "PATH", "/usr/bin:/bin", "blender"]
    python = (root / "usr/bin/python3").readlink().name.removeprefix("python")
    return Blender(version, tuple(command), tuple(map(int, version.split("."))), python)


def _host_folders() -> list[str]:
    """Where the user's files are: whole top-level folders, except within the root's own."""
    named = (ROOT, Path.cwd(), Path.home(), downloads.CACHE, tempfile.gettempdir(), "/tmp", "/mnt", "/media")
    paths = [Path(name).resolve() for name in (*named, os.environ.get("SKIDPAD_SAMPLES") or ROOT)]
    return sorted({str(p if p.parts[1] in _OWN_FOLDERS else Path(*p.parts[:2])) for p in paths if p.name})

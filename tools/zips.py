"""Builds the extension zips: `addon/`'s content, the manifest, and the wheels of Numba and SDL."""

import json
import platform
import re
import zipfile
from dataclasses import dataclass
from pathlib import Path

from addon.launcher import downloads

from .blenders import Blender
from .project import ADDON, MANIFEST, ROOT, VERSION, requirements

# Blender's name for a platform, and pip's.
WHEEL_PLATFORMS = {
    "windows-x64": "win_amd64",
    "macos-arm64": "macosx_12_0_arm64",
    "linux-x64": "manylinux_2_28_x86_64",
    "linux-arm64": "manylinux_2_28_aarch64",
}
RELEASED_PLATFORMS = ("windows-x64", "macos-arm64", "linux-x64")
_OFFICIAL_PYTHONS = ("3.11", "3.13")
_DISTRIBUTION_PYTHONS = ("3.14",)  # a Linux distribution builds Blender against its own Python
# Blender 4.2.0 ignores a wheel's Python tag and installs the one whose name sorts last. This is the
# oldest release that is known to read the tag, so those before it get a zip with their Python alone.
_PICKS_WHEELS_BY_PYTHON = "4.2.13"
# The launcher runs pip, which an extension must not do, and only the pip-installed command needs it.
_LEFT_OUT = {"__pycache__", "launcher"}


@dataclass(frozen=True)
class Edition:
    platform: str
    early: bool = False  # for the Blenders before `_PICKS_WHEELS_BY_PYTHON`

    @property
    def file_name(self) -> str:
        suffix = f"-before-{_PICKS_WHEELS_BY_PYTHON}" if self.early else ""
        return f"skidpad-{VERSION}-{self.platform}{suffix}.zip"

    def pythons(self, blender: Blender) -> list[str]:
        if self.early:
            return ["3.11"]
        distributions = _DISTRIBUTION_PYTHONS if self.platform.startswith("linux") else ()
        own = [blender.python] if self.platform == host_platform() else []
        return sorted({*_OFFICIAL_PYTHONS, *distributions, *own})

    def manifest(self, wheels: list[Path]) -> str:
        text = re.sub(r"(?m)^#.*\n", "", MANIFEST.read_text(encoding="utf-8"))
        if self.early:
            text += f'blender_version_max = "{_PICKS_WHEELS_BY_PYTHON}"\n'
        else:
            text = re.sub(r"(blender_version_min =).*", rf'\1 "{_PICKS_WHEELS_BY_PYTHON}"', text)
        paths = json.dumps([f"./wheels/{wheel.name}" for wheel in wheels], indent=2)
        return f'{text}platforms = ["{self.platform}"]\nwheels = {paths}\n'


def host_platform() -> str:
    system = platform.system().lower().replace("darwin", "macos")
    return f"{system}-{'arm64' if platform.machine().lower() in ('arm64', 'aarch64') else 'x64'}"


def edition_for(blender: Blender) -> Edition:
    return Edition(host_platform(), blender.version < tuple(map(int, _PICKS_WHEELS_BY_PYTHON.split("."))))


def _wheels(platform_name: str, python: str) -> list[Path]:
    if platform_name not in WHEEL_PLATFORMS:
        raise SystemExit(f"There is no zip for {platform_name}, only for {', '.join(WHEEL_PLATFORMS)}")
    wanted = requirements("bundled", "gamepad")
    options = ["--no-deps", "--python-version", python, "--platform", WHEEL_PLATFORMS[platform_name]]
    folder = downloads.cached(
        f"wheels-{platform_name}-{python}-{downloads.fingerprint(wanted)}",
        lambda folder: downloads.pip("download", "--dest", folder, *options, *wanted),
    )
    return sorted(folder.glob("*.whl"))


def build(edition: Edition, folder: Path, blender: Blender) -> Path:
    """Writes the zip into `folder`. The host's has wheels for `blender`'s Python, whichever that is."""
    found = (wheel for python in edition.pythons(blender) for wheel in _wheels(edition.platform, python))
    wheels = list({wheel.name: wheel for wheel in found}.values())  # SDL's serve every Python
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / edition.file_name
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.writestr(MANIFEST.name, edition.manifest(wheels))
        archive.write(ROOT / "LICENSE", "LICENSE")
        for source in sorted(ADDON.rglob("*")):
            name = source.relative_to(ADDON)
            if source.is_file() and not _LEFT_OUT.intersection(name.parts):
                archive.write(source, name)
        for wheel in wheels:
            archive.write(wheel, f"wheels/{wheel.name}", zipfile.ZIP_STORED)
    return path

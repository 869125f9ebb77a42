"""Blender user folders that hold the add-on. Each checkout has its own under `build/`."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from . import dependencies, zips
from .blenders import Blender
from .project import ADDON, BUILD, INSIDE, MANIFEST, ROOT


@dataclass(frozen=True)
class Profile:
    blender: Blender
    folder: Path
    packages: tuple[Path, ...] = ()

    def environment(self, *groups: str) -> dict[str, str]:
        """Variables that point Blender at this folder, and at the packages of these dependency groups."""
        paths = [
            ROOT,
            *self.packages,
            *(dependencies.packages(group, self.blender.python) for group in groups),
        ]
        return os.environ | {
            "BLENDER_USER_RESOURCES": str(self.folder),
            "PYTHONPATH": os.pathsep.join(map(str, paths)),
            "PYTHONNOUSERSITE": "1",
            "PYTHONDONTWRITEBYTECODE": "",  # a user's Blender keeps bytecode, and starts far faster for it
            "PYTHONUNBUFFERED": "1",
        }

    def command(self, script: Path, *arguments: str, window: bool = False) -> list[str]:
        """Runs `script` with the add-on enabled and importable as `skidpad`."""
        return self.blender.script_command(INSIDE / "launch.py", [str(script), *arguments], window)

    def run(self, script: Path, *arguments: str, groups: tuple[str, ...] = ()) -> None:
        subprocess.run(self.command(script, *arguments), env=self.environment(*groups), check=True)

    def manage_extensions(self, *arguments: str) -> None:
        """Runs `blender --command extension`, and shows its output only if it fails."""
        command = self.blender.script_command(INSIDE / "manage_extensions.py", list(arguments))
        subprocess.run(
            command,
            env=self.environment(),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=True,
        )


def _folder(blender: Blender, name: str) -> Path:
    folder = BUILD / f"blender-{blender.name}" / name
    folder.mkdir(parents=True, exist_ok=True)  # Blender ignores a user folder that does not exist
    return folder


def validated_zip(edition: zips.Edition, folder: Path, blender: Blender) -> Path:
    path = zips.build(edition, folder, blender)
    Profile(blender, _folder(blender, "empty")).manage_extensions("validate", str(path))
    return path


def from_zip(blender: Blender) -> Profile:
    """The add-on as users get it: built, validated, installed and enabled."""
    shutil.rmtree(_folder(blender, "installed"))
    profile = Profile(blender, _folder(blender, "installed"))
    path = validated_zip(zips.edition_for(blender), profile.folder, blender)
    profile.manage_extensions("install-file", "--repo", "user_default", "--enable", str(path))
    path.unlink()
    return profile


def from_source(blender: Blender) -> Profile:
    """The add-on as links to the checkout, so that an edit needs no build."""
    folder = _folder(blender, "source")
    extension = folder / "extensions" / "user_default" / "skidpad"
    extension.mkdir(parents=True, exist_ok=True)
    wanted = {path.name: path for path in (*ADDON.iterdir(), MANIFEST) if path.name != "__pycache__"}
    linked = {path.name: path.readlink() for path in extension.iterdir() if path.is_symlink()}
    if linked != wanted:
        shutil.rmtree(extension)
        extension.mkdir()
        for name, target in wanted.items():
            (extension / name).symlink_to(target, target.is_dir())
    packages = (dependencies.packages(group, blender.python) for group in ("bundled", "gamepad"))
    return Profile(blender, folder, tuple(packages))


def prepare(blender: Blender, source: bool) -> Profile:
    return from_source(blender) if source else from_zip(blender)

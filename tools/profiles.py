"""Blender user folders that hold the add-on. Each checkout has its own under `build/`."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from . import downloads
from .blenders import Blender
from .project import ADDON, BUILD, INSIDE, MANIFEST


@dataclass(frozen=True)
class Profile:
    blender: Blender
    folder: Path
    packages: tuple[Path, ...] = ()

    def environment(self, *groups: str) -> dict[str, str]:
        """Variables that point Blender at this folder, and at the packages of these dependency groups."""
        paths = [*self.packages, *(downloads.packages(group, self.blender.python) for group in groups)]
        return os.environ | {
            "BLENDER_USER_RESOURCES": str(self.folder),
            "PYTHONPATH": os.pathsep.join(map(str, paths)),
            "PYTHONNOUSERSITE": "1",
            "PYTHONUNBUFFERED": "1",
        }

    def command(self, script: Path, *arguments: str, window: bool = False) -> list[str]:
        """Runs `script` with the add-on enabled and importable as `skidpad`."""
        return self.blender.script_command(INSIDE / "launch.py", [str(script), *arguments], window)


def from_source(blender: Blender) -> Profile:
    """The add-on as links to the checkout, so that an edit needs no build."""
    folder = BUILD / f"blender-{blender.name}" / "source"
    extension = folder / "extensions" / "user_default" / "skidpad"
    extension.mkdir(parents=True, exist_ok=True)
    wanted = {path.name: path for path in (*ADDON.iterdir(), MANIFEST) if path.name != "__pycache__"}
    linked = {path.name: path.readlink() for path in extension.iterdir() if path.is_symlink()}
    if linked != wanted:
        shutil.rmtree(extension)
        extension.mkdir()
        for name, target in wanted.items():
            (extension / name).symlink_to(target, target.is_dir())
    return Profile(blender, folder, (downloads.packages("bundled", blender.python),))

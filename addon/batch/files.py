"""Opens and saves files for the command line."""

from pathlib import Path

import bpy

from .. import api
from ..sim import SkidpadError


def _reason(error: RuntimeError) -> str:
    return str(error).strip().removeprefix("Error: ")


def load(path: Path) -> None:
    """Opens a .blend, or imports a model into an empty file."""
    if path.suffix.lower() != ".blend":
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        api.import_model(path.absolute())
        return
    try:
        bpy.ops.wm.open_mainfile(filepath=str(path.absolute()))
    except RuntimeError as error:
        raise SkidpadError(_reason(error)) from None


def save(path: Path) -> None:
    try:
        bpy.ops.wm.save_as_mainfile(filepath=str(path.absolute()))
    except RuntimeError as error:
        raise SkidpadError(_reason(error)) from None

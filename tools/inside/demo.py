"""Builds one of `tools/demos`, then saves it as a .blend and renders a contact sheet of it."""

import importlib
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from skidpad import api

COLUMNS, ROWS = 3, 2
WIDTH, HEIGHT, GAP = 560, 350, 3  # pixels


@contextmanager
def _silenced() -> Iterator[None]:
    """Cycles prints a line for each stage of a render, from C."""
    kept = os.dup(1)
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 1)
    try:
        yield
    finally:
        os.dup2(kept, 1)
        os.close(kept)


def _render(root: bpy.types.Object, frame: int, path: Path) -> NDArray[np.float32]:
    scene: Any = bpy.context.scene
    scene.frame_set(frame)
    scene.render.stamp_note_text = f" Frame {frame}, {abs(api.drive_state(root).speed) * 3.6:.0f} km/h "
    print(f"Rendering frame {frame}")
    with _silenced():
        bpy.ops.render.render()
    bpy.data.images["Render Result"].save_render(str(path))
    picture: Any = bpy.data.images.load(str(path))
    pixels = np.empty((HEIGHT, WIDTH, 4), np.float32)
    picture.pixels.foreach_get(pixels.ravel())
    return pixels


def write_contact_sheet(root: bpy.types.Object, path: Path) -> None:
    """Tiles the frames that the scene's markers name."""
    scene: Any = bpy.context.scene
    render = scene.render
    render.resolution_x, render.resolution_y, render.use_persistent_data = WIDTH, HEIGHT, True
    for option in dir(render):
        if option.startswith("use_stamp"):
            setattr(render, option, option in ("use_stamp", "use_stamp_note"))
    render.stamp_font_size, render.stamp_foreground, render.stamp_background = 13, (1,) * 4, (0, 0, 0, 0.7)
    frames = sorted(marker.frame for marker in scene.timeline_markers)
    with tempfile.TemporaryDirectory() as scratch:
        tiles = np.array([_render(root, frame, Path(scratch, f"{frame}.png")) for frame in frames])
    tiles = np.pad(tiles, ((0, 0), (GAP, GAP), (GAP, GAP), (0, 0)), constant_values=1)
    # Blender's images start at the bottom row.
    pixels = np.vstack([np.hstack(list(row)) for row in np.split(tiles, ROWS)[::-1]])
    sheet: Any = bpy.data.images.new("Contact Sheet", pixels.shape[1], pixels.shape[0])
    sheet.pixels.foreach_set(pixels.ravel())
    sheet.filepath_raw, sheet.file_format = str(path), "PNG"
    sheet.save()


def main(name: str, folder: Path) -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    print("Baking. The first time, the simulator compiles first.")
    root = importlib.import_module(f"tools.demos.{name}").build()
    folder.mkdir(parents=True, exist_ok=True)
    blend, sheet = folder / f"{name}.blend", folder / f"{name}.png"
    bpy.ops.wm.save_as_mainfile(filepath=str(blend), compress=True)
    write_contact_sheet(root, sheet)
    print(f"Wrote {blend}\nWrote {sheet}")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))

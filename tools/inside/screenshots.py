"""Screenshots of a real window for the docs. A script that uses them is run so:

xvfb-run -a -s "-screen 0 1200x800x24 -nocursor -fbdir /tmp" \\
    python tools/dev.py run --window tools/inside/SCRIPT.py /tmp/Xvfb_screen0
"""

import math
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Euler

import skidpad
from skidpad import sim
from skidpad.ui.sidebar import Sidebar

IMAGES = Path(__file__).resolve().parents[2] / "docs" / "images"
Turns = Iterator[None]  # the window draws at each


def viewport() -> dict[str, Any]:
    window = bpy.context.window_manager.windows[0]
    area = next(area for area in window.screen.areas if area.type == "VIEW_3D")
    return {"window": window, "area": area, "region": next(r for r in area.regions if r.type == "WINDOW")}


def new_scene() -> Turns:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    yield
    with bpy.context.temp_override(**viewport()):
        bpy.ops.screen.screen_full_area()
    yield
    space = viewport()["area"].spaces.active
    space.show_gizmo = space.show_region_toolbar = space.show_region_header = False
    for name in ("floor", "axis_x", "axis_y", "cursor", "text", "extras", "relationship_lines"):
        setattr(space.overlay, f"show_{name}", False)
    space.overlay.show_object_origins = space.overlay.show_outline_selected = False


def add_block(
    name: str, size: tuple[float, ...], location: tuple[float, ...], colour: tuple[float, ...]
) -> Any:
    with bpy.context.temp_override(**viewport()):
        bpy.ops.mesh.primitive_cube_add(size=1, location=location)
    block: Any = bpy.context.view_layer.objects.active
    block.name, block.scale = name, size
    block.data.materials.append(bpy.data.materials.new(name))
    block.data.materials[0].diffuse_color = (*colour, 1)
    return block


def open_only(labels: tuple[str, ...]) -> None:
    """A script cannot open a panel, but it can say which are open in a new file."""
    found = [getattr(bpy.types, name) for name in dir(bpy.types) if name.startswith("SKIDPAD_PT")]
    skidpad.unregister()
    for panel in found:
        if issubclass(panel, Sidebar):
            panel.bl_options = set() if panel.bl_label in labels else {"DEFAULT_CLOSED"}
    skidpad.register()


def show_sidebar() -> Turns:
    viewport()["area"].spaces.active.show_region_ui = True
    yield from [None] * 3
    next(r for r in viewport()["area"].regions if r.type == "UI").active_panel_category = "Skidpad"


def look(aim: Any, tilt: float, bearing: float, distance: float) -> None:
    """Angles are in degrees."""
    view = viewport()["area"].spaces.active.region_3d
    view.view_location, view.view_distance = aim, distance
    view.view_rotation = Euler((math.radians(tilt), 0, math.radians(bearing))).to_quaternion()


def shoot(name: str) -> Turns:
    viewport()["area"].tag_redraw()
    yield from [None] * 6
    area = viewport()["area"]
    pixels = _screen()[area.y : area.y + area.height, area.x : area.x + area.width]
    picture: Any = bpy.data.images.new(name, pixels.shape[1], pixels.shape[0])
    picture.pixels.foreach_set(pixels.ravel())
    picture.file_format = "JPEG"
    picture.save(filepath=str(IMAGES / f"{name}.jpg"), quality=80)


def _screen() -> np.ndarray:
    """RGBA from the bottom row up, read from Xvfb's XWD file: Blender's own screenshots are black there."""
    data = Path(sys.argv[1]).read_bytes()
    width, height = np.frombuffer(data, ">u4", 6)[4:].tolist()
    rows = np.frombuffer(data[-4 * width * height :], np.uint8).reshape(height, width, 4)[::-1]
    return np.dstack([rows[..., 2::-1] / 255, np.ones((height, width))]).astype(np.float32)


def play(*scenes: Callable[[], Turns]) -> None:
    """Runs each in turn, and quits."""

    def every_turn() -> Turns:
        try:
            for scene in scenes:
                yield from scene()
        finally:
            with bpy.context.temp_override(**viewport()):
                bpy.ops.wm.quit_blender()

    bpy.context.preferences.view.use_save_prompt = False
    sim.compiler.wait()  # or the top panel would say so
    turns = every_turn()
    bpy.app.timers.register(lambda: None if next(turns, "done") else 0.2, persistent=True)

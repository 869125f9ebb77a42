"""Takes the screenshot of marks, a jump and a drift for the docs.

xvfb-run -a -s "-screen 0 1400x900x24 -fbdir /tmp" \\
    python tools/dev.py run --window tools/inside/directing_picture.py /tmp/Xvfb_screen0
"""

import math
import sys
from pathlib import Path
from typing import Any

import bpy

from skidpad import api

sys.path.append(str(Path(__file__).parent))
from preview_pictures import Turns, _block, _new_scene, _shoot, _viewport  # type: ignore[import-not-found]


def _path() -> Any:
    bend = [(20 - 20 * math.cos(turn / 10), -75 - 20 * math.sin(turn / 10)) for turn in range(32)]
    data: Any = bpy.data.curves.new("Path", "CURVE")
    spline, points = data.splines.new("POLY"), [(0, 0), *bend, (40, -5)]
    spline.points.add(len(points) - 1)
    spline.points.foreach_set("co", [value for x, y in points for value in (x, y, 0, 1)])
    path = bpy.data.objects.new("Path", data)
    bpy.context.scene.collection.objects.link(path)
    return path


def _play() -> Turns:
    try:
        yield from _new_scene()
        _block("Yard", (400, 400, 1), (0, 0, -0.5), (0.09, 0.09, 0.1))
        _block("Ramp", (5, 12, 1), (0, -36, 0), (0.3, 0.3, 0.32)).rotation_euler.x = math.radians(-8)
        root = api.add_vehicle("DRIFT_CAR", location=(0, 0, 0))
        root.skidpad.start_speed, bpy.context.scene.frame_end = 10, 520
        api.put_on_start(root, _path())
        api.add_jump(root, (0, -54, 0))
        api.add_drift(root, (0, -72, 0), (40, -72, 0))
        api.add_mark(root, (40, -50, 0), 300)
        api.add_mark(root, (40, -22, 0), 315)
        api.add_parking(root, (32, -14, 0), math.radians(90), back_in=True)
        print(*api.bake().directed, sep="\n")
        root.skidpad.director.active_direction = 3
        space = _viewport()["area"].spaces.active
        space.show_region_ui, bpy.context.view_layer.objects.active = True, root
        panels: Any = [getattr(bpy.types, name) for name in dir(bpy.types) if name.startswith("SKIDPAD_PT")]
        for panel in sorted(panels, key=lambda panel: not hasattr(panel, "bl_parent_id")):
            bpy.utils.unregister_class(panel)
        panel = next(panel for panel in panels if panel.bl_label == "Direct")
        panel.bl_options = set()
        bpy.utils.register_class(panel)
        yield from [None] * 2
        next(r for r in _viewport()["area"].regions if r.type == "UI").active_panel_category = "Skidpad"
        yield from _shoot("directing", root, 185, (24, -42, 0), 50, 80, 112)
        for other in sorted(panels, key=lambda panel: hasattr(panel, "bl_parent_id")):
            if other is not panel:
                bpy.utils.register_class(other)
    finally:
        with bpy.context.temp_override(**_viewport()):
            bpy.ops.wm.quit_blender()


bpy.context.preferences.view.use_save_prompt = False
turns = _play()
bpy.app.timers.register(lambda: None if next(turns, "done") else 0.2, persistent=True)

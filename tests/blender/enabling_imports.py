"""Run in a new Blender: writes down which of the add-on's modules an ordinary scene has loaded."""

import json
import sys
from pathlib import Path

import bpy

import skidpad
from skidpad.ui.preview_overlay import overlay

bpy.ops.wm.read_homefile(use_empty=True)
bpy.ops.mesh.primitive_cube_add()
bpy.ops.curve.primitive_bezier_curve_add()
bpy.context.scene.frame_set(2)
overlay.board.refresh(bpy.context)
prefix = f"{skidpad.__name__}."
loaded = [name.removeprefix(prefix) for name in sys.modules if name.startswith(prefix)]
Path(sys.argv[1]).write_text(json.dumps(loaded))

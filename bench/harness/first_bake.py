"""The script of `processes.first_bake_in_new_blender`."""

import json
import sys
import time
from pathlib import Path

import bpy
from processes import peak_megabytes

ON_LINUX = sys.platform == "linux"

blend, mark = sys.argv[1:]
bpy.ops.wm.open_mainfile(filepath=blend)
bpy.context.view_layer.update()
if ON_LINUX:
    Path("/proc/self/clear_refs").write_text("5")  # forgets the peak of loading the file
    before = peak_megabytes()
started = time.perf_counter()
bpy.ops.skidpad.bake()
duration = time.perf_counter() - started
print(mark + json.dumps({"seconds": duration, "megabytes": peak_megabytes() - before if ON_LINUX else None}))

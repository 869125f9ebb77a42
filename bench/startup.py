"""What Skidpad costs before it does any work: enabling it, the one-time compile, and the first bake."""

import os
import tempfile
from pathlib import Path

import bpy
import numpy as np

from harness import processes, report, seconds
from skidpad import api, sim


def time_enabling(folder):
    # Neither goes through the tools' launcher, whose own imports would count against the add-on.
    script, enabling = folder / "nothing.py", folder / "enable.py"
    script.write_text("import bpy")
    enabling.write_text("import bpy\nbpy.ops.preferences.addon_enable(module='bl_ext.user_default.skidpad')")
    installed = os.environ["BLENDER_USER_RESOURCES"]
    pairs = [
        (
            seconds(lambda: processes.run_blender(enabling, user_folder=installed)),
            seconds(lambda: processes.run_blender(script, user_folder=folder)),
        )
        for _ in range(11)
    ]
    enabled, without = np.min(pairs, axis=0)
    report("Blender's start without Skidpad", without, "s")
    report("Skidpad adds to it", enabled - without, "s", at_most=0.2)


def time_first_bake(folder):
    """Of two frames on the fallback plane, so that all of it is time before the work starts."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    api.add_vehicle("ROAD_CAR")
    bpy.context.scene.frame_end = 2
    blend = folder / "short.blend"
    bpy.ops.wm.save_as_mainfile(filepath=str(blend))
    sim.compiler.wait()
    start = min(processes.first_bake_in_new_blender(blend)["seconds"] for _ in range(3))
    report("The first bake of a run of Blender starts in", start, "s", at_most=1.5)


def time_compile(folder):
    sim.compiler.use_cache(folder / "compiled")
    blocked = seconds(sim.compiler.start)
    report("Starting the compile holds the window for", blocked, "s")
    report("The one-time compile", blocked + seconds(sim.compiler.wait), "s", at_most=45)


with tempfile.TemporaryDirectory() as scratch:
    for measure in (time_enabling, time_first_bake, time_compile):
        measure(Path(scratch))

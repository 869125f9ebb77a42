"""Runs a script with the bpy module, as `blender --python` would."""

import os
import runpy
import sys
import traceback

import bpy  # noqa: F401  (it puts Blender's own add-ons on the path)

status = 0
try:
    runpy.run_path(sys.argv[1], run_name="__main__")
except SystemExit as stop:
    status = stop.code if isinstance(stop.code, int) else int(stop.code is not None)
except Exception:
    traceback.print_exc()
    status = 1
sys.stdout.flush()
os._exit(status)  # the module can crash while Python shuts down, which would hide the script's status

"""`blender --command extension` as a script, since the bpy module has no command line."""

import importlib
import sys

importlib.import_module("bpy")  # puts Blender's own add-ons on the path
sys.exit(importlib.import_module("bl_pkg").cli_extension(sys.argv[sys.argv.index("--") + 1 :]))

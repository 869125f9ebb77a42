"""`blender --command extension` as a script, since the bpy module has no command line."""

import sys

from bl_pkg import cli_extension

sys.exit(cli_extension(sys.argv[sys.argv.index("--") + 1 :]))

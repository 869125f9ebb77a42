"""Enables the add-on, makes `skidpad` a second name for it, and runs the script named after `--`."""

import importlib
import runpy
import sys
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType

import bpy

EXTENSION = "bl_ext.user_default.skidpad"


class Alias(MetaPathFinder, Loader):
    """Importing the files a second time would give classes and caches that Blender does not use."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name.partition(".")[0] == "skidpad" else None

    def exec_module(self, module: ModuleType) -> None:
        real_name = EXTENSION + module.__name__.removeprefix("skidpad")
        sys.modules[module.__name__] = importlib.import_module(real_name)


def main() -> None:
    preferences = bpy.context.preferences
    preferences.view.show_splash = preferences.use_preferences_save = False
    if EXTENSION not in preferences.addons or EXTENSION not in sys.modules:
        bpy.ops.preferences.addon_enable(module=EXTENSION)
    sys.meta_path.insert(0, Alias())
    sys.argv = sys.argv[sys.argv.index("--") + 1 :]
    sys.path.insert(0, str(Path(sys.argv[0]).parent))
    runpy.run_path(sys.argv[0], run_name="__main__")


if __name__ == "__main__":
    main()

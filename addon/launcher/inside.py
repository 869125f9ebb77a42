"""The script that the launcher gives Blender. It finds Numba, registers Skidpad, and runs the command."""

import os
import sys
from importlib import import_module, util
from pathlib import Path
from typing import Any

import bpy


def _load_package() -> Any:
    """Imports Skidpad alone: the rest of pip's folder may be built for another Python."""
    spec: Any = util.spec_from_file_location("skidpad", Path(__file__).parent.parent / "__init__.py")
    package = sys.modules["skidpad"] = util.module_from_spec(spec)
    spec.loader.exec_module(package)
    return package


def main() -> int:
    if bpy.app.version < (4, 2):
        sys.exit(f"skidpad: error: Blender {bpy.app.version_string} is too old; Skidpad needs 4.2 or later")
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    if python == os.environ["SKIDPAD_PIP_PYTHON"]:
        packages = os.environ["SKIDPAD_PIP_PACKAGES"]
    else:
        packages = os.environ["SKIDPAD_FETCHED_PREFIX"] + python
    if not Path(packages).is_dir():
        Path(os.environ["SKIDPAD_REQUEST"]).write_text(python, encoding="utf-8")
        return 1
    sys.path.append(packages)  # last, so that Blender keeps its own NumPy
    _load_package().register()
    return import_module("skidpad.cli").main(sys.argv[sys.argv.index("--") + 1 :])


if __name__ == "__main__":
    status = main()
    if not bpy.app.binary_path:  # the bpy module can crash while Python shuts down
        sys.stdout.flush()
        os._exit(status)
    sys.exit(status)

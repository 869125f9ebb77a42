"""The script that `compiler.start` runs. Its arguments are the add-on's package name and a part.

Cached code refers to our modules by name, so they must be imported under the name that Blender gave them.
"""

import importlib
import sys
from pathlib import Path
from types import ModuleType


def main(package: str, part: str) -> None:
    parts = package.split(".")
    for depth in range(1, len(parts) + 1):
        module = ModuleType(".".join(parts[:depth]))
        module.__path__ = [str(Path(__file__).parents[1])] if depth == len(parts) else []
        sys.modules[module.__name__] = module
    importlib.import_module(f"{package}.sim.compiler").compile_here(part)


if __name__ == "__main__":
    main(*sys.argv[1:])

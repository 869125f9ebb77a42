"""Writes tests/blender/format_1.blend, which uses every feature, and the list of what it stores.

Run it in the oldest Blender: `python tools/dev.py run --on 4.3 tools/inside/saved_file.py`.
"""

import getpass
import gzip
import json
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy

from skidpad import api
from skidpad.scene.importers import all_blocks
from skidpad.scene.vehicles import roots_in
from tools.inside import features
from tools.project import ROOT

BLEND = ROOT / "tests" / "blender" / "format_1.blend"
VALUES = BLEND.with_suffix(".json.gz")
MOST_VERTICES = 100  # of a mesh that is only for show


def _values(group: Any, path: str) -> Iterator[tuple[str, Any]]:
    for prop in group.bl_rna.properties:
        name = prop.identifier
        if (prop.is_runtime or name == "name") and group.is_property_set(name):
            value, inner = getattr(group, name), f"{path}.{name}"
            if prop.type == "COLLECTION":
                for index, row in enumerate(value):
                    yield from _values(row, f"{inner}[{index}]")
            elif isinstance(value, bpy.types.PropertyGroup):
                yield from _values(value, inner)
            else:
                yield inner, plain(value)


def plain(value: Any) -> Any:
    """A property's value as JSON holds it."""
    if isinstance(value, bpy.types.ID):
        return value.name
    return list(value) if hasattr(value, "__len__") and not isinstance(value, str) else value


def owners() -> dict[str, Any]:
    return {f"{block.id_type} {block.name}": block for block in all_blocks() if hasattr(block, "skidpad")}


def _thin_out_meshes() -> None:
    """The built-in models are most of the file, and no drive depends on them."""
    for obj in bpy.data.objects:
        shown = (
            obj.type == "MESH"
            and obj.parent
            and not (obj.skidpad.belts.fitted_to or obj.skidpad.effects.is_effect)
        )
        if shown and len(obj.data.vertices) > MOST_VERTICES and not obj.parent.skidpad.track.road:
            corners = [corner[:] for corner in obj.bound_box]
            obj.data.clear_geometry()
            if not obj.skidpad.style.covered:
                obj.data.materials.clear()
            obj.data.from_pydata(corners, [], [(0, 1, 2, 3), (4, 7, 6, 5)])


def _anonymous(data: bytes, folder: str) -> bytes:
    """Blender keeps the file's own path in it."""
    data = re.sub(re.escape(folder.encode()) + rb"[^\0]*", lambda path: bytes(len(path[0])), data)
    for private in (ROOT, Path.home(), f"/{getpass.getuser()}/"):
        if str(private).encode() in data:
            raise SystemExit(f"The file would name {private}")
    return data


def main() -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    features.build()
    _thin_out_meshes()
    for root in roots_in(bpy.context.scene):
        root.skidpad.bake.key_telemetry = root.name in ("Filmed", "Kart")
    bpy.context.scene.render.filepath = "//"
    api.bake()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, BLEND.name)
        # Unlike saving, this leaves out the window, with its recent folders.
        bpy.data.libraries.write(str(path), {bpy.context.scene})
        BLEND.write_bytes(gzip.compress(_anonymous(path.read_bytes(), folder), mtime=0))  # Blender reads gzip
    stored = {
        name: dict(_values(block.skidpad, "skidpad")) for name, block in owners().items() if block.users
    }
    VALUES.write_bytes(gzip.compress(json.dumps(stored, indent=1, sort_keys=True).encode(), mtime=0))
    print(f"{BLEND.name}: {BLEND.stat().st_size:,} bytes, {sum(map(len, stored.values())):,} stored values")


if __name__ == "__main__":
    main()

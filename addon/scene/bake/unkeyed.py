"""Keeps edits that are not keyed yet. A change of frame would put animated values back on their curves."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import bpy

from .. import compat, keyframes


def _animated() -> Iterator[Any]:
    for kind in bpy.data.bl_rna.properties:
        blocks: Any = getattr(bpy.data, kind.identifier) if kind.type == "COLLECTION" else ()
        if kind.identifier != "all_ids" and len(blocks) and hasattr(blocks[0], "animation_data"):
            for block in blocks:
                if block.animation_data and not (kind.identifier == "objects" and keyframes.is_baked(block)):
                    yield block


def _value(block: Any, path: str) -> Any:
    value = block.path_resolve(path)
    return tuple(value) if hasattr(value, "__len__") and not isinstance(value, str) else value


def _assign(block: Any, path: str, value: Any) -> None:
    if path.endswith('"]'):
        holder, _, name = path.rpartition('["')
        (block.path_resolve(holder) if holder else block)[bpy.utils.unescape_identifier(name[:-2])] = value
    else:
        holder, _, name = path.rpartition(".")
        setattr(block.path_resolve(holder) if holder else block, name, value)


@contextmanager
def edits_kept() -> Iterator[None]:
    """Gives every animated property back the value that it has now."""
    before = []
    for block in _animated():
        for path in {curve.data_path for curve in compat.fcurves(block)}:
            with suppress(ValueError):  # a curve can outlive its property
                before.append((block, path, _value(block, path)))
    try:
        yield
    finally:
        for block, path, value in before:
            if _value(block, path) != value:
                _assign(block, path, value)

"""Reads painted weights from colour attributes, number attributes and vertex groups."""

from typing import Any

import numpy as np

from .. import arrays

_CHANNELS = {"RED": 0, "GREEN": 1, "BLUE": 2, "ALPHA": 3}
_COLOURS = {"FLOAT_COLOR", "BYTE_COLOR"}
_NUMBERS = {"FLOAT": np.float32, "INT": np.int32, "BOOLEAN": np.bool_}

PaintKey = tuple[str, str, bool]  # attribute, channel, invert


def paintable(obj: Any) -> list[str]:
    """The names that a paint layer can use."""
    return [group.name for group in obj.vertex_groups] + [
        attribute.name
        for attribute in getattr(obj.data, "attributes", ())
        if _holds_paint(attribute) and not attribute.is_internal
    ]


def _holds_paint(attribute: Any) -> bool:
    return attribute.domain != "EDGE" and (attribute.data_type in _COLOURS or attribute.data_type in _NUMBERS)


def read_weights(obj: Any, mesh: Any, key: PaintKey) -> np.ndarray | None:
    """A weight of 0 to 1 for each vertex, or None if the mesh has no such paint."""
    name, channel, invert = key
    attribute = mesh.attributes.get(name)
    if attribute is not None and _holds_paint(attribute):
        weights = _on_vertices(mesh, attribute.domain, _values(attribute, channel))
    elif name in obj.vertex_groups:
        weights = _group_weights(mesh, obj.vertex_groups[name].index)
    else:
        return None
    weights = np.nan_to_num(weights.astype(np.float32)).clip(0, 1)
    return 1 - weights if invert else weights


def _values(attribute: Any, channel: str) -> np.ndarray:
    if attribute.data_type in _NUMBERS:
        return arrays.read(attribute.data, "value", _NUMBERS[attribute.data_type])
    colours = arrays.read(attribute.data, "color", np.float32, 4)
    if channel in _CHANNELS:
        return colours[:, _CHANNELS[channel]]
    return np.maximum(np.maximum(colours[:, 0], colours[:, 1]), colours[:, 2])


def _on_vertices(mesh: Any, domain: str, values: np.ndarray) -> np.ndarray:
    if domain == "POINT":
        return values
    corners, count = arrays.corner_vertices(mesh), len(mesh.vertices)
    if domain == "FACE":
        values = np.repeat(values, arrays.face_sizes(mesh))
    return np.bincount(corners, values, count) / np.bincount(corners, minlength=count).clip(1)


def _group_weights(mesh: Any, index: int) -> np.ndarray:
    weights = np.zeros(len(mesh.vertices), np.float32)
    for row, vertex in enumerate(mesh.vertices):
        for entry in vertex.groups:
            if entry.group == index:
                weights[row] = entry.weight
    return weights

"""Copies some faces of a mesh into a new one, with everything that they carry."""

from collections import defaultdict
from functools import cache, cached_property
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from .. import arrays
from ..arrays import Indices

_LAYOUTS: dict[str, tuple[str, Any, int]] = {
    "BOOLEAN": ("value", bool, 1),
    "BYTE_COLOR": ("color_srgb", np.float32, 4),
    "FLOAT": ("value", np.float32, 1),
    "FLOAT2": ("vector", np.float32, 2),
    "FLOAT4": ("vector", np.float32, 4),
    "FLOAT4X4": ("value", np.float32, 16),
    "FLOAT_COLOR": ("color", np.float32, 4),
    "FLOAT_VECTOR": ("vector", np.float32, 3),
    "INT": ("value", np.int32, 1),
    "INT16_2D": ("value", np.int16, 2),
    "INT32_2D": ("value", np.int32, 2),
    "INT8": ("value", np.int8, 1),
    "QUATERNION": ("value", np.float32, 4),
}
_TOPOLOGY = (".edge_verts", ".corner_vert", ".corner_edge")
_KEY_FIELDS = ("interpolation", "mute", "vertex_group", "slider_min", "slider_max", "slider_min", "value")


class Source:
    """A mesh to cut pieces from, whose arrays are read once for all of them."""

    def __init__(self, mesh: Any) -> None:
        self.mesh, self.sizes = mesh, arrays.face_sizes(mesh)
        self.values = cache(lambda name: _values(mesh.attributes[name]))

    @cached_property
    def normals(self) -> NDArray[np.float32]:
        return arrays.read(self.mesh.corner_normals, "vector", np.float32, 3)


def cut(obj: Any, source: Source, faces: NDArray[np.bool_], with_loose: bool) -> None:
    """Gives `obj` a new mesh of these faces, and if asked of the vertices and edges in no face."""
    mesh, kept = source.mesh, _kept(source, faces, with_loose)
    piece = mesh.copy()
    obj.data = piece
    clear_shape_keys(obj)
    piece.clear_geometry()
    # Generated texture coordinates follow the bounds, which are about to shrink.
    piece.use_auto_texspace = False
    piece.texspace_location, piece.texspace_size = mesh.texspace_location, mesh.texspace_size

    piece.vertices.add(len(kept["POINT"]))
    piece.edges.add(len(kept["EDGE"]))
    piece.loops.add(len(kept["CORNER"]))
    piece.polygons.add(len(kept["FACE"]))
    sizes = source.sizes[faces]
    piece.polygons.foreach_set("loop_start", np.cumsum(sizes, dtype=np.int32) - sizes)
    new_vertex, new_edge = _places(kept["POINT"], len(mesh.vertices)), _places(kept["EDGE"], len(mesh.edges))
    renumbered = dict(zip(_TOPOLOGY, (new_vertex, new_vertex, new_edge), strict=True))
    for attribute in mesh.attributes:
        _copy_attribute(source, attribute, piece, kept[attribute.domain], renumbered.get(attribute.name))
    piece.update()

    _copy_active_layers(mesh, piece)
    _copy_normals(source, piece, kept)
    _copy_weights(mesh, obj, kept["POINT"])
    if mesh.shape_keys:
        shapes = [shape_of(key)[kept["POINT"]] for key in mesh.shape_keys.key_blocks]
        add_shape_keys(obj, mesh.shape_keys, shapes)


def clear_shape_keys(obj: Any) -> None:
    """Blender 4.3 counts a copied mesh's keys twice, and so keeps them when they are cleared."""
    if keys := obj.data.shape_keys:
        name = keys.name
        obj.shape_key_clear()
        bpy.data.batch_remove([left for left in bpy.data.shape_keys if left.name_full == name])


def shape_of(key: Any) -> NDArray[np.float32]:
    return arrays.read(key.data, "co", np.float32, 3)


def add_shape_keys(obj: Any, like: Any, shapes: list[NDArray[np.float32]]) -> None:
    """Gives `obj` these shapes, with the names, settings and animation of the shape keys `like`."""
    for key, shape in zip(like.key_blocks, shapes, strict=True):
        added = obj.shape_key_add(name=key.name, from_mix=False)
        added.data.foreach_set("co", shape.ravel())
        for name in _KEY_FIELDS:  # each end of the slider limits the other, so one is set twice
            setattr(added, name, getattr(key, name))
    keys = obj.data.shape_keys
    keys.use_relative, keys.eval_time = like.use_relative, like.eval_time
    for key, added in zip(like.key_blocks, keys.key_blocks, strict=True):
        added.relative_key = keys.key_blocks[key.relative_key.name]
    if like.animation_data:
        _copy_animation(like.animation_data, keys.animation_data_create())


def _copy_animation(source: Any, target: Any) -> None:
    target.action = source.action
    _copy_slot(source, target)
    for driver in source.drivers:
        target.drivers.from_existing(src_driver=driver)
    for track in source.nla_tracks:
        copied = target.nla_tracks.new()
        copied.name, copied.mute = track.name, track.mute
        for strip in (strip for strip in track.strips if strip.action):
            added = copied.strips.new(strip.name, int(strip.frame_start), strip.action)
            _copy_slot(strip, added)
            for name in ("action_frame_start", "action_frame_end", "scale", "repeat", "blend_type", "mute"):
                setattr(added, name, getattr(strip, name))


def _copy_slot(source: Any, target: Any) -> None:
    if getattr(source, "action_slot", None):  # since Blender 4.4
        target.action_slot = source.action_slot


def _values(attribute: Any) -> NDArray[Any]:
    return arrays.read(attribute.data, *_LAYOUTS[attribute.data_type])


def _kept(source: Source, faces: NDArray[np.bool_], with_loose: bool) -> dict[str, NDArray[np.intp]]:
    corners = np.repeat(faces, source.sizes)
    edges = _used(source.values(".corner_edge"), corners, len(source.mesh.edges), with_loose)
    vertices = _used(source.values(".edge_verts"), edges, len(source.mesh.vertices), with_loose)
    masks = {"POINT": vertices, "EDGE": edges, "CORNER": corners, "FACE": faces}
    return {domain: np.flatnonzero(mask) for domain, mask in masks.items()}


def _used(users: Indices, chosen: NDArray[np.bool_], count: int, with_loose: bool) -> NDArray[np.bool_]:
    used = np.full(count, with_loose)
    if with_loose:
        used[users] = False
    used[users[chosen]] = True
    return used


def _places(kept: NDArray[np.intp], count: int) -> Indices:
    places = np.zeros(count, np.int32)
    places[kept] = np.arange(len(kept))
    return places


def _copy_attribute(
    source: Source, attribute: Any, piece: Any, kept: NDArray[np.intp], renumbered: Indices | None
) -> None:
    name = attribute.name
    if name.startswith((".select_", ".uv_select", ".vs.", ".es.")):
        return
    target = piece.attributes.get(name) or piece.attributes.new(name, attribute.data_type, attribute.domain)
    if attribute.data_type == "STRING":
        for item, index in zip(target.data, kept.tolist(), strict=True):
            item.value = attribute.data[index].value
        return
    values = source.values(name)[kept]
    values = values if renumbered is None else renumbered[values]
    target.data.foreach_set(_LAYOUTS[attribute.data_type][0], values.ravel())


def _copy_active_layers(mesh: Any, piece: Any) -> None:
    for layer in mesh.uv_layers:
        if layer.active:
            piece.uv_layers.active = piece.uv_layers[layer.name]
        if layer.active_render:
            piece.uv_layers[layer.name].active_render = True
    for name in ("active_color_name", "default_color_name"):
        if getattr(mesh.attributes, name):
            setattr(piece.attributes, name, getattr(mesh.attributes, name))


def _copy_normals(source: Source, piece: Any, kept: dict[str, NDArray[np.intp]]) -> None:
    if not source.mesh.has_custom_normals:
        return
    # Normals are stored relative to the faces around a vertex, so a copy is right unless the cut parts those.
    uses = np.bincount(source.values(".corner_vert"), minlength=len(source.mesh.vertices))[
        kept["POINT"]
    ].sum()
    if uses > len(kept["CORNER"]) or not piece.has_custom_normals:
        # As tuples, since millions of lists keep Python's garbage collector busy.
        piece.normals_split_custom_set(source.normals[kept["CORNER"]].view("f,f,f").ravel().tolist())


def _copy_weights(mesh: bpy.types.Mesh, obj: bpy.types.Object, kept: NDArray[np.intp]) -> None:
    # The names of a mesh's groups can only be read through an object.
    reader = bpy.data.objects.new("Reader", mesh)
    groups = [(group.name, group.lock_weight) for group in reader.vertex_groups]
    bpy.data.objects.remove(reader)
    if not groups:
        return
    obj.vertex_groups.clear()
    for name, locked in groups:
        obj.vertex_groups.new(name=name).lock_weight = locked
    members, vertices = defaultdict(list), mesh.vertices
    for new, old in enumerate(kept.tolist()):
        for entry in vertices[old].groups:
            members[entry.group, entry.weight].append(new)
    for (group, weight), indices in members.items():
        if group < len(groups):
            obj.vertex_groups[group].add(indices, weight, "REPLACE")

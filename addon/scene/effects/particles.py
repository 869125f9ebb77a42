"""Dust through the user's own particle settings: an emitter with a face where each puff is born."""

from typing import Any

import bpy
import numpy as np

from ...sim.polylines import unit
from ...sim.records import Floats
from .. import arrays
from ..bake.drives import Drive
from ..deleting import remove_unused
from ..properties.effects import OWN_COPY
from . import dust, owned, wakes

NAME = "Particles"
MOST_PARTICLES = 5_000_000
BIRTHS = "Birth"  # a UV map, whose U is the share of the way from the first birth to the last


def new_object(root: bpy.types.Object) -> Any:
    obj = owned.new_object(NAME, bpy.data.meshes.new(f"{root.name} {NAME}"), root, root)
    obj.lock_location = obj.lock_rotation = obj.lock_scale = (True,) * 3
    obj.show_instancer_for_render = obj.show_instancer_for_viewport = False
    return obj


def dress(obj: Any) -> None:
    if not obj.particle_systems:
        obj.modifiers.new(NAME, "PARTICLE_SYSTEM")
        settings = obj.particle_systems[0].settings
        settings.count, settings[OWN_COPY] = 0, True


def _triangles(centres: Floats, normals: Floats, radii: Floats) -> Floats:
    normals = unit(normals)
    across = np.cross(normals, np.eye(3)[np.abs(normals).argmin(axis=1)])
    across *= (radii / np.maximum(np.linalg.norm(across, axis=1), 1e-12))[:, None]
    turns = np.arange(3)[:, None, None] * 2 * np.pi / 3
    corners = centres + np.cos(turns) * across + np.sin(turns) * np.cross(normals, across)
    return np.asarray(corners.transpose(1, 0, 2).reshape(-1, 3))


def _timed_copy(own: Any, faces: int, first: float, last: float) -> Any:
    """The user's settings, but for where and when particles are born."""
    settings = own.copy()
    settings.name, settings.use_fake_user, settings.type = f"Skidpad {own.name}", False, "EMITTER"
    settings[OWN_COPY] = True
    settings.emit_from, settings.distribution = "FACE", "JIT"
    settings.use_emit_random = settings.use_even_distribution = settings.use_modifier_stack = False
    settings.count = faces * min(max(own.userjit, 1), MOST_PARTICLES // max(faces, 1))
    # Each end pushes the other aside, so the start is set on both sides of the end.
    settings.frame_start, settings.frame_end, settings.frame_start = first, last, first
    for slot in filter(None, settings.texture_slots):
        slot.use_map_time = False
    slot = settings.texture_slots.add()
    slot.texture = bpy.data.textures.new(f"Skidpad {BIRTHS}", "BLEND")
    slot.texture[OWN_COPY] = True
    slot.texture_coords, slot.uv_layer, slot.use_map_time = "UV", BIRTHS, True
    return settings


def write(obj: Any, drive: Drive) -> None:
    own, mesh = owned.effects_of(drive.root).particles.settings, wakes.own_mesh(obj)
    if not own:
        mesh.clear_geometry()
        return
    made = dust.puffs_of(drive)
    frames = drive.timing.frames_at(made.born)
    first, last = drive.frames[0], drive.frames[-1]
    corners = _triangles(made.start - wakes.origin(drive), made.throw, made.first_radius / 2)
    arrays.fill(mesh, corners, np.arange(len(corners)).reshape(-1, 3))
    if len(frames):
        shares = np.repeat((frames - first) / (last - first), 6).astype(np.float32)
        mesh.uv_layers.new(name=BIRTHS).uv.foreach_set("vector", shares)
    wakes.place(obj, drive)
    before = obj.particle_systems[0].settings
    obj.particle_systems[0].settings = _timed_copy(own, len(frames), first, last)
    remove_unused([before])

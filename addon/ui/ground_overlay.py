"""Tints the ground by surface in the viewport."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import bpy
import numpy as np
from mathutils import Matrix

from .. import sim
from . import ground_refresh

if TYPE_CHECKING:
    from ..scene.ground.result import Patch

_PRESET_COLOURS = {
    "TARMAC": (0.16, 0.2, 0.55),
    "DIRT": (0.8, 0.33, 0.06),
    "GRASS": (0.1, 0.65, 0.1),
    "ICE": (0.4, 0.9, 1.0),
}
_SLIPPERY, _GRIPPY = np.array([1.0, 0.75, 0.2]), np.array([0.85, 0.05, 0.6])  # the user's own, by grip
_OPACITY = 0.6
# Smaller meshes are joined into one batch, because a draw call from Python costs as much as they do.
_SMALL_MESH, _JOINED_LIMIT = 2000, 4_000_000  # triangles


@dataclass
class _Overlay:
    handle: Any = None
    shown: "list[Patch] | None" = None
    draws: list[tuple[Any, list[Matrix]]] = field(default_factory=list)
    # Batches by what they were made from, so that moving a terrain uploads nothing.
    uploaded: "dict[tuple[Any, ...], tuple[Any, Patch]]" = field(default_factory=dict)


_overlay = _Overlay()


def colour_of(surface: sim.Surface) -> tuple[float, ...]:
    for name, colour in _PRESET_COLOURS.items():
        if surface == sim.SURFACES[name]:
            return (*colour, _OPACITY)
    return (*(_SLIPPERY + (_GRIPPY - _SLIPPERY) * min(surface.grip / 1.5, 1)), _OPACITY)


def coloured(patch: "Patch") -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Vertices, their colours, and triangles. A vertex is repeated for each material that meets there."""
    shape = patch.shape
    palette = np.array([colour_of(surface) for surface in patch.surfaces], np.float32)
    triangles, count = shape.triangles, len(shape.vertices)
    rows: Any = slice(None)
    if shape.slots is None or (palette == palette[0]).all():
        colours = np.tile(palette[0], (count, 1))
    else:
        pairs, triangles = np.unique(triangles + shape.slots[:, None] * np.int64(count), return_inverse=True)
        rows, colours = pairs % count, palette[pairs // count]
    for weights, surface in patch.paint:
        colours += weights[rows, None] * (np.array(colour_of(surface), np.float32) - colours)
    return shape.vertices[rows], colours, triangles.reshape(-1, 3)


def _batch(vertices: np.ndarray, colours: np.ndarray, triangles: np.ndarray) -> Any:
    import gpu
    from gpu_extras.batch import batch_for_shader

    indices: Any = np.ascontiguousarray(triangles, np.int32)
    content: Any = {"pos": np.ascontiguousarray(vertices, np.float32), "color": colours}
    shader = gpu.shader.from_builtin("SMOOTH_COLOR")
    return batch_for_shader(shader, "TRIS", content, indices=indices)


def _joined(groups: "list[tuple[Patch, np.ndarray]]") -> Any:
    parts, count = [], 0
    for patch, matrices in groups:
        vertices, colours, triangles = coloured(patch)
        placed = vertices @ matrices[:, :3, :3].transpose(0, 2, 1) + matrices[:, None, :3, 3]
        offsets = count + len(vertices) * np.arange(len(matrices), dtype=np.int32)[:, None, None]
        parts.append(
            (
                placed.reshape(-1, 3),
                np.tile(colours, (len(matrices), 1)),
                (triangles + offsets).reshape(-1, 3),
            )
        )
        count += len(vertices) * len(matrices)
    return _batch(*(np.concatenate(column) for column in zip(*parts, strict=True)))


def _upload(ground: "list[Patch]") -> None:
    alike = defaultdict(list)
    for patch in ground:
        paint = ((id(weights), colour_of(surface)) for weights, surface in patch.paint)
        alike[patch.shape, *map(colour_of, patch.surfaces), *paint].append(patch)
    before, _overlay.uploaded, _overlay.draws = _overlay.uploaded, {}, []
    small, room = [], _JOINED_LIMIT
    for key, patches in alike.items():
        matrices = np.concatenate([patch.matrices for patch in patches])
        size = len(patches[0].shape.triangles)
        if size < _SMALL_MESH and size * len(matrices) <= room:
            room -= size * len(matrices)
            small.append((patches[0], matrices))
        else:
            # Keeping the patch keeps its weights alive, and so their ids unique.
            _overlay.uploaded[key] = before.get(key) or (_batch(*coloured(patches[0])), patches[0])
            _overlay.draws.append((_overlay.uploaded[key][0], [Matrix(m) for m in matrices.tolist()]))
    if small:
        _overlay.draws.append((_joined(small), [Matrix()]))
    _overlay.shown = ground


def nearer_projection(context: Any) -> Matrix:
    """Pulls each point 0.1% nearer along its line of sight, or it would flicker against the ground."""
    import gpu

    projection = gpu.matrix.get_projection_matrix()
    if context.region_data.is_perspective:
        projection[2][3] *= 1.001
    else:
        projection[2][3] += projection[2][2] * 0.001 * context.region_data.view_distance
    return projection


def _draw() -> None:
    import gpu

    context: Any = bpy.context
    # Loading a file turns the switch off and leaves this handler in place.
    if not (context.window_manager.skidpad_show_ground and context.space_data.overlay.show_overlays):
        return
    survey = ground_refresh.shown_survey(context)
    if survey is None:
        return
    if survey.patches is not _overlay.shown:
        _upload(survey.patches)
    projection = nearer_projection(context)
    view = gpu.matrix.get_model_view_matrix() @ Matrix.Scale(1 / context.scene.unit_settings.scale_length, 4)
    shader = gpu.shader.from_builtin("SMOOTH_COLOR")
    gpu.state.blend_set("ALPHA")
    gpu.state.depth_test_set("LESS_EQUAL")
    with gpu.matrix.push_pop(), gpu.matrix.push_pop_projection():
        gpu.matrix.load_projection_matrix(projection)
        for batch, matrices in _overlay.draws:
            for matrix in matrices:
                gpu.matrix.load_matrix(view @ matrix)
                batch.draw(shader)
    gpu.state.depth_test_set("NONE")
    gpu.state.blend_set("NONE")


def _stop() -> None:
    if _overlay.handle is not None:
        bpy.types.SpaceView3D.draw_handler_remove(_overlay.handle, "WINDOW")
    _overlay.handle, _overlay.shown, _overlay.draws, _overlay.uploaded = None, None, [], {}


def _toggle(manager: Any, context: Any) -> None:
    _stop()
    if manager.skidpad_show_ground:
        _overlay.handle = bpy.types.SpaceView3D.draw_handler_add(_draw, (), "WINDOW", "POST_VIEW")
    ground_refresh.redraw(context)


def register() -> None:
    bpy.types.WindowManager.skidpad_show_ground = bpy.props.BoolProperty(
        name="Show Ground",
        description="Tint what collides: blue tarmac, orange dirt, green grass, cyan ice, pink your own",
        options={"SKIP_SAVE"},
        update=_toggle,
    )


def unregister() -> None:
    _stop()
    del bpy.types.WindowManager.skidpad_show_ground

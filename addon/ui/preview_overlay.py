"""Draws the preview of the drives in the viewport: lines in the scene, labels and a legend over it."""

from typing import Any

import blf
import bpy
import numpy as np
from mathutils import Matrix

from ..scene.handlers import Listeners
from ..scene.preview import strokes
from ..scene.preview.board import Board
from .batches import coloured_batch
from .ground_overlay import nearer_projection

MOST_LABELS = 32
TICK_CELL = 90  # pixels; a square this wide holds one time
LEGEND_SIZE = 150, 9  # pixels
LEGEND_HEIGHT = 32  # pixels above the redo panel, or the viewport's edge


class _Overlay:
    def __init__(self) -> None:
        self.board = Board()
        self.revision = 0
        self.batches: list[tuple[strokes.Pen, Any]] = []
        self.legend: Any = None


overlay = _Overlay()


def _shader() -> Any:
    import gpu

    return gpu.shader.from_builtin("POLYLINE_SMOOTH_COLOR")


def stroke(batch: Any, width: float) -> None:
    import gpu

    shader = _shader()
    shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
    shader.uniform_float("lineWidth", width * bpy.context.preferences.system.ui_scale)
    batch.draw(shader)


def _is_shown(context: Any) -> bool:
    return context.scene.skidpad.preview.show and context.space_data.overlay.show_overlays


def draw_lines() -> None:
    import gpu

    context: Any = bpy.context
    if not _is_shown(context):
        return
    board = overlay.board
    board.refresh(context)
    if overlay.revision != board.revision:
        overlay.batches = [(pen, coloured_batch("LINES", *arrays)) for pen, arrays in board.segments.items()]
        overlay.revision = board.revision
    ends, colours = board.instant(context.scene)
    batches = overlay.batches + (
        [(strokes.MARKER._replace(width=2.5), coloured_batch("LINES", ends, colours))] if ends else []
    )
    if not batches:
        return
    gpu.state.blend_set("ALPHA")
    gpu.state.depth_mask_set(False)
    with gpu.matrix.push_pop(), gpu.matrix.push_pop_projection():
        gpu.matrix.load_projection_matrix(nearer_projection(context))
        gpu.matrix.scale_uniform(1 / context.scene.unit_settings.scale_length)
        for pen, batch in batches:
            gpu.state.depth_test_set("NONE" if pen.in_front else "LESS_EQUAL")
            stroke(batch, pen.width)
    gpu.state.depth_test_set("NONE")
    gpu.state.blend_set("NONE")


def _write(text: str, x: float, y: float, colour: Any) -> None:
    blf.color(0, *colour)
    blf.position(0, x, y, 0)
    blf.draw(0, text)


def _draw_labels(context: Any, board: Board, scale: float) -> None:
    region, to_units = context.region, Matrix.Scale(1 / context.scene.unit_settings.scale_length, 4)
    x, y, _, depth = np.array(context.region_data.perspective_matrix @ to_units) @ board.label_places.T
    rows = np.flatnonzero((np.abs(x) < depth) & (np.abs(y) < depth))
    # Times give way to other labels, and far ones to near ones.
    first_tick = len(board.labels) - board.tick_count
    rows = rows[np.lexsort((depth[rows], rows >= first_tick))]
    x, y = (x[rows] / depth[rows] + 1) * region.width / 2, (y[rows] / depth[rows] + 1) * region.height / 2
    cells = np.where(
        rows < first_tick, -1 - rows, x // (TICK_CELL * scale) + 1000 * (y // (TICK_CELL * scale))
    )
    taken: list[tuple[float, float]] = []
    for at in np.sort(np.unique(cells, return_index=True)[1])[:MOST_LABELS].tolist():
        label, left, low = board.labels[rows[at]], float(x[at]), float(y[at])
        if not any(abs(low - b) < 14 * scale and abs(left - a) < 40 * scale for a, b in taken):
            taken.append((left, low))
            _write(label.text, left + 4 * scale, low + 3 * scale, label.colour)


def _draw_legend(context: Any, top_speed: float, scale: float) -> None:
    import gpu

    if overlay.legend is None:
        shares = np.linspace(0, 1, 7).repeat(2)[1:-1]
        overlay.legend = coloured_batch(
            "LINES", np.outer(shares, (1, 0, 0)).tolist(), strokes.speed_colours(shares).tolist()
        )
    tools = sum(region.width for region in context.area.regions if region.type == "TOOLS")
    redo = sum(region.height for region in context.area.regions if region.type == "HUD")
    left, low, width = tools + 16 * scale, redo + LEGEND_HEIGHT * scale, LEGEND_SIZE[0] * scale
    gpu.state.blend_set("ALPHA")
    with gpu.matrix.push_pop():
        gpu.matrix.translate((left, low))
        gpu.matrix.scale((width, 1))
        stroke(overlay.legend, LEGEND_SIZE[1])
    gpu.state.blend_set("NONE")
    top = f"{top_speed:.1f} m/s, {top_speed * 3.6:.0f} km/h"
    _write(overlay.board.legend_title, left, low + 11 * scale, strokes.WHITE)
    _write("0", left, low - 19 * scale, strokes.WHITE)
    _write(top, left + width - blf.dimensions(0, top)[0], low - 19 * scale, strokes.WHITE)


def draw_text() -> None:
    context: Any = bpy.context
    board, scale = overlay.board, context.preferences.system.ui_scale
    if not (_is_shown(context) and (board.labels or board.top_speed)):
        return
    blf.size(0, 12 * scale)
    blf.enable(0, blf.SHADOW)
    blf.shadow(0, 6, 0, 0, 0, 0.8)
    blf.shadow_offset(0, 0, 0)
    _draw_labels(context, board, scale)
    if board.top_speed:
        _draw_legend(context, board.top_speed, scale)
    blf.disable(0, blf.SHADOW)


@bpy.app.handlers.persistent
def _note_edit(*_: Any) -> None:
    overlay.board.edited = True


@bpy.app.handlers.persistent
def _forget(*_: Any) -> None:
    vars(overlay).update(vars(_Overlay()))


OVERLAYS = {"POST_VIEW": draw_lines, "POST_PIXEL": draw_text}
_listeners = Listeners(
    load_post=_forget, depsgraph_update_post=_note_edit, undo_post=_note_edit, redo_post=_note_edit
)


def register() -> None:
    _listeners.start()


def unregister() -> None:
    _listeners.stop()
    _forget()

"""The active vehicle's torque, power and road speed in each gear, plotted in the viewport."""

import math
from typing import Any

import blf
import bpy
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader

from .. import api
from ..scene.preview.strokes import Colour
from ..scene.vehicles import root_of

WIDTH, HEIGHT = 380, 370  # pixels, before the interface's scale
MARGIN = 46
BACK, GRID, TEXT = (0.08, 0.08, 0.08, 0.9), (1, 1, 1, 0.12), (0.8, 0.8, 0.8, 1)
TORQUE, POWER, SPEED, SHIFT = (1, 0.62, 0.2, 1), (0.35, 0.7, 1, 1), (0.5, 0.85, 0.45, 1), (1, 1, 1, 0.45)


def _round_step(largest: float, count: int) -> float:
    """A round number of which `count` reach `largest`."""
    least = max(largest, 1e-9) / count
    decade = 10.0 ** math.floor(math.log10(least))
    return next(
        decade * size for size in (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10) if decade * size >= least * 0.9999
    )


class _Canvas:
    """Draws in the plot's own pixels, from its lower left corner."""

    def __init__(self, corner: tuple[float, float], scale: float) -> None:
        self._corner, self._scale = np.array(corner), scale

    def _pixels(self, points: Any) -> Any:
        flat = self._corner + np.array(points) * self._scale
        return np.pad(flat, ((0, 0), (0, 1))).astype(np.float32)

    def fill(self, width: float, height: float) -> None:
        shader = gpu.shader.from_builtin("UNIFORM_COLOR")
        shader.uniform_float("color", BACK)
        gpu.state.blend_set("ALPHA")
        corners = self._pixels([(0, 0), (width, 0), (0, height), (width, height)])
        batch_for_shader(shader, "TRI_STRIP", {"pos": corners}).draw(shader)

    def line(self, points: Any, colour: Colour, width: float = 1) -> None:
        shader = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
        shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
        shader.uniform_float("lineWidth", width * self._scale)
        shader.uniform_float("color", colour)
        gpu.state.blend_set("ALPHA")  # drawing text turns it off
        batch_for_shader(shader, "LINE_STRIP", {"pos": self._pixels(points)}).draw(shader)

    def text(self, words: str, x: float, y: float, colour: Colour = TEXT, anchor: float = 0) -> None:
        """`anchor` is 0 for text that starts at x, and 1 for text that ends there."""
        blf.size(0, 11 * self._scale)
        blf.color(0, *colour)
        left, bottom, _ = self._pixels([(x, y - 4)])[0]
        blf.position(0, round(left - anchor * blf.dimensions(0, words)[0]), round(bottom), 0)
        blf.draw(0, words)


class _Chart:
    """A grid over engine speed, with a scale on either side."""

    ROWS, HIGH = 4, 128

    def __init__(self, canvas: _Canvas, bottom: float, curves: "api.PowerCurves") -> None:
        self._canvas, self._bottom, self._rpm = canvas, bottom, curves.rpm
        step = _round_step(curves.rpm[-1], 6)
        marks = step * np.arange(math.ceil(curves.rpm[-1] / step - 1e-6) + 1)
        self._across = (WIDTH - 2 * MARGIN) / marks[-1]
        for rpm in marks:
            self._upright(rpm, GRID)
            canvas.text(f"{rpm:g}", MARGIN + rpm * self._across, bottom - 10, anchor=0.5)
        for rpm in curves.shift_rpm:
            self._upright(rpm, SHIFT)
        for y in np.linspace(bottom, bottom + self.HIGH, self.ROWS + 1):
            canvas.line([(MARGIN, y), (WIDTH - MARGIN, y)], GRID)

    def _upright(self, rpm: float, colour: Colour) -> None:
        x = MARGIN + rpm * self._across
        self._canvas.line([(x, self._bottom), (x, self._bottom + self.HIGH)], colour)

    def plot(self, series: Any, title: str, colour: Colour, side: int) -> list[Any]:
        """Draws each row of `series` against one scale, on the left (0) or right (1). Returns their ends."""
        step, edge = _round_step(series.max(), self.ROWS), WIDTH - MARGIN if side else MARGIN
        for row in range(self.ROWS + 1):
            y = self._bottom + row * self.HIGH / self.ROWS
            self._canvas.text(f"{row * step:g}", edge + (6 if side else -6), y, colour, 1 - side)
        self._canvas.text(title, WIDTH - 10 if side else 10, self._bottom + self.HIGH + 17, colour, side)
        heights = self._bottom + series * self.HIGH / (step * self.ROWS)
        lines = [np.column_stack((MARGIN + self._rpm * self._across, row)) for row in heights]
        for line in lines:
            self._canvas.line(line, colour, 2)
        return [line[-1] for line in lines]


def _draw_curves(canvas: _Canvas, curves: "api.PowerCurves") -> None:
    canvas.fill(WIDTH, HEIGHT)
    engine = _Chart(canvas, 212, curves)
    for side, (values, unit, colour) in enumerate(
        ((curves.torque, "N·m", TORQUE), (curves.power / 1e3, "kW", POWER))
    ):
        engine.plot(
            values[None], f"{values.max():.4g} {unit} at {curves.rpm[values.argmax()]:.0f} rpm", colour, side
        )
    if len(curves.speeds):
        ends = _Chart(canvas, 36, curves).plot(curves.speeds * 3.6, "km/h in each gear", SPEED, 0)
        for gear, (x, y) in enumerate(ends, 1):
            canvas.text(str(gear), x + 5, y, SPEED)
    canvas.text("Engine rpm; the bright lines are the shift points", WIDTH / 2, 10, anchor=0.5)


def _draw() -> None:
    context: Any = bpy.context
    root = root_of(context.object) if context.window_manager.skidpad_plot else None
    if root is None or not context.space_data.overlay.show_overlays:
        return
    # In the lower right corner, beside the sidebar that edits it.
    scale, region = context.preferences.system.ui_scale, context.region
    sidebar = next(other for other in context.area.regions if other.type == "UI")
    right = min(sidebar.x - region.x, region.width) if sidebar.x > region.x else region.width
    canvas = _Canvas((max(right - (WIDTH + 10) * scale, 0), 10 * scale), scale)
    try:
        _draw_curves(canvas, api.power_curves(root))
    except api.SkidpadError:
        canvas.fill(WIDTH, 30)
        canvas.text("The plot needs an engine, gears and a network with no fault", WIDTH / 2, 15, anchor=0.5)
    finally:
        gpu.state.blend_set("NONE")


OVERLAYS = {"POST_PIXEL": _draw}


def register() -> None:
    bpy.types.WindowManager.skidpad_plot = bpy.props.BoolProperty(
        name="Plot", description="Plot torque, power and the road speed in each gear, in the viewport"
    )


def unregister() -> None:
    del bpy.types.WindowManager.skidpad_plot

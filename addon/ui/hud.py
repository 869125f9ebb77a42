"""Draws the telemetry overlay and the on-screen controls. Lengths are in unscaled pixels."""

import math
from collections import defaultdict
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import blf

from ..scene.preview.strokes import Colour
from .batches import coloured_batch

if TYPE_CHECKING:
    from ..scene.live.on_screen import Frame, OnScreen
    from ..scene.live.readout import Figures

WHITE, GREY, DIM = (1, 1, 1, 1), (0.72, 0.72, 0.72, 1), (0.42, 0.42, 0.42, 1)
GREEN, RED, AMBER, BLUE = (0.3, 0.85, 0.35, 1), (1, 0.3, 0.25, 1), (1, 0.72, 0.15, 1), (0.35, 0.65, 1, 1)
PANEL, GROOVE, PRESSED = (0.02, 0.02, 0.02, 0.72), (1, 1, 1, 0.14), (0.28, 0.45, 0.7, 0.9)
WIDTH, PAD, LINE, TEXT_SIZE = 272, 10, 17, 11
BELOW_TOP = 64  # clear of the viewport's own text, which a live drive hides
MPH, KMH = 3600 / 1609.344, 3.6
LAMPS = (
    ("ABS", "brake_limited", AMBER),
    ("TC", "traction_limited", AMBER),
    ("ESC", "stabilizing", AMBER),
    ("PARK", "handbrake", RED),
    ("BOOST", "boost", BLUE),
    ("LOW", "low_range", GREEN),
    ("2WD", "two_wheel_drive", GREEN),
)


@lru_cache(maxsize=64)
def _spaced_out(cells: tuple[tuple[str, float], ...], scale: float) -> str:
    """One text, in which each cell starts as near to its x as spaces can bring it."""
    blf.size(0, TEXT_SIZE * scale)
    line, space = "", blf.dimensions(0, " ")[0]
    for text, x in cells:
        line += " " * round((x * scale - blf.dimensions(0, line)[0]) / space) + text
    return line


class Sheet:
    """Shapes and text, gathered so that the shapes take one draw call."""

    def __init__(self, left: float = 0, bottom: float = 0, scale: float = 1) -> None:
        self._left, self._bottom, self._scale = left, bottom, scale
        self._corners: list[tuple[float, float]] = []
        self._colours: list[Colour] = []
        self._texts: dict[tuple[Colour, float], list[tuple[str, float, float]]] = defaultdict(list)
        self._batch: Any = None

    def box(self, x: float, y: float, width: float, height: float, colour: Colour) -> None:
        a, b, c, d = (x, y), (x + width, y), (x + width, y + height), (x, y + height)
        self._corners += (a, b, c, a, c, d)
        self._colours += (colour,) * 6

    def disc(self, x: float, y: float, radius: float, colour: Colour) -> None:
        rim = [
            (x + radius * math.cos(n * math.pi / 16), y + radius * math.sin(n * math.pi / 16))
            for n in range(33)
        ]
        self._corners += [corner for n in range(32) for corner in ((x, y), rim[n], rim[n + 1])]
        self._colours += (colour,) * 96

    def bar(self, x: float, y: float, width: float, start: float, end: float, colour: Colour) -> None:
        start, end = min(max(start, 0), 1), min(max(end, 0), 1)
        self.box(x, y, width, 8, GROOVE)
        self.box(x + start * width, y, (end - start) * width, 8, colour)

    def text(self, text: str, x: float, y: float, colour: Colour = WHITE, size: float = TEXT_SIZE) -> None:
        self._texts[colour, size].append((text, x, y))

    def labels(self, cells: tuple[tuple[str, float], ...], y: float, colour: Colour) -> None:
        """Texts along a line, each with its x. They are drawn as one, since a text costs a draw call."""
        self.text(_spaced_out(cells, self._scale), 0, y, colour)

    def centred(self, text: str, x: float, y: float, colour: Colour, size: float) -> None:
        blf.size(0, size)
        self.text(text, x - blf.dimensions(0, text)[0] / 2, y, colour, size)

    def draw(self) -> None:
        import gpu

        if self._batch is None:
            self._batch = coloured_batch("TRIS", self._corners, self._colours, dimensions=2)
        left, bottom, scale = self._left, self._bottom, self._scale
        gpu.state.blend_set("ALPHA")
        with gpu.matrix.push_pop():
            gpu.matrix.translate((left, bottom))
            gpu.matrix.scale((scale, scale))
            self._batch.draw(gpu.shader.from_builtin("SMOOTH_COLOR"))
        gpu.state.blend_set("NONE")
        for (colour, size), texts in self._texts.items():
            blf.size(0, size * scale)
            blf.color(0, *colour)
            for text, x, y in texts:
                blf.position(0, round(left + x * scale), round(bottom + y * scale), 0)
                blf.draw(0, text)


def _gearbox(figures: "Figures") -> str:
    drive, ratio = figures.drive, abs(figures.drive["total_ratio"])
    gear = {-1: "R", 0: "N"}.get(drive["gear"], drive["gear"])
    state = "  stalled" if drive["stalled"] else "  shifting" if drive["shifting"] else ""
    return f"Gear {gear}" + (f"  {ratio:.2f} : 1" if ratio else "") + state


def _axle_rows(sheet: Sheet, figures: "Figures", y: float) -> None:
    sheet.labels(
        (("Axle", PAD), ("Steer", 42), ("Tilt", 86), ("Compression", 128), ("Anti-Roll", 212)), y, GREY
    )
    for number, axle in enumerate(figures.axles, 1):
        y -= LINE
        sheet.text(str(number), PAD, y, GREY)
        sheet.text(f"{math.degrees(axle.readings.steer_angle):z.1f}°", 42, y)
        sheet.text(f"{math.degrees(axle.readings.articulation):z.1f}°", 86, y)
        for side, (contact, compression) in enumerate(zip(axle.contacts, axle.compressions, strict=True)):
            sheet.box(128 + 39 * side, y, 6, 8, GREEN if contact else RED)
            sheet.bar(136 + 39 * side, y, 27, 0, compression, WHITE)
        sheet.text(f"{abs(axle.readings.anti_roll_force):.0f} N", 212, y)


def telemetry_sheet(frame: "Frame", title: str, figures: "Figures | None", notes: list[str]) -> Sheet:
    """It hangs from its top left corner, so heights are negative."""
    sheet = Sheet(frame.left + 14 * frame.scale, frame.top - BELOW_TOP * frame.scale, frame.scale)
    has_engine = bool(figures and figures.most_rpm and (figures.drive["rpm"] or figures.drive["stalled"]))
    lines = 1 + len(notes) + (9 + 2 * has_engine + len(figures.axles) if figures else 0)
    sheet.box(0, 0, WIDTH, -lines * LINE - PAD, PANEL)
    y = -LINE
    sheet.text(title, PAD, y, GREY)
    for note in notes:
        sheet.text(note, PAD, y := y - LINE, AMBER)
    if figures is None:
        return sheet
    drive, speed, top = figures.drive, abs(figures.drive["speed"]), figures.top_speed
    sheet.text(f"{speed:.1f} m/s   {speed * MPH:.0f} mph", 140, y := y - LINE)
    sheet.text(f"Top {top * KMH:.0f} km/h", 140, y := y - LINE, GREY)
    sheet.text(f"{speed * KMH:.0f} km/h", PAD, y + 3, WHITE, 26)
    y -= 4
    for label, start, end, colour in (
        ("Throttle", 0, abs(drive["throttle"]), GREEN if drive["throttle"] > 0 else AMBER),
        ("Brake", 0, drive["brake"], RED),
        ("Steer", 0.5, 0.5 + drive["steer"] / 2, BLUE),
    ):
        sheet.text(label, PAD, y := y - LINE, GREY)
        sheet.bar(72, y, WIDTH - PAD - 72, start, end, colour)
    if has_engine:
        sheet.text(f"{drive['rpm']:.0f} rpm", PAD, y := y - LINE)
        sheet.bar(72, y, WIDTH - PAD - 72, 0, drive["rpm"] / figures.most_rpm, WHITE)
        sheet.text(f"{drive['engine_torque']:.0f} N·m", PAD, y := y - LINE)
        sheet.text(_gearbox(figures), 72, y)
    sheet.text("Drive", PAD, y := y - LINE, GREY)
    sheet.text(f"{drive['drive_torque']:z.0f} N·m at the wheels", 72, y)
    x, y, unlit = float(PAD), y - LINE - 4, []
    for label, name, colour in LAMPS:
        if drive[name]:
            sheet.text(label, x, y, colour)
        else:
            unlit.append((label, x))
        x += 7.2 * len(label) + 12
    sheet.labels(tuple(unlit), y, DIM)
    _axle_rows(sheet, figures, y - LINE - 4)
    return sheet


def controls_sheet(controls: "OnScreen", held: set[str]) -> Sheet:
    sheet, (x, y), radius = Sheet(), controls.centre, controls.radius
    sheet.disc(x, y, radius, PANEL)
    across, up = (0.6 * radius * share for share in controls.stick)
    sheet.disc(x + across, y + up, 0.38 * radius, PRESSED if controls.grabbed == "stick" else DIM)
    for name, label, (left, bottom, width, height) in controls.buttons:
        sheet.box(left, bottom, width, height, PRESSED if name in held else PANEL)
        sheet.centred(label, left + width / 2, bottom + 0.38 * height, WHITE, height / 3)
    return sheet

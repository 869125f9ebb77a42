"""Draws the telemetry overlay and the on-screen controls. Lengths are in unscaled pixels."""

import math
from typing import TYPE_CHECKING

from ..scene.preview.strokes import Colour
from .sheets import Sheet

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


class Dashboard(Sheet):
    def bar(self, x: float, y: float, width: float, start: float, end: float, colour: Colour) -> None:
        start, end = min(max(start, 0), 1), min(max(end, 0), 1)
        self.box(x, y, width, 8, GROOVE)
        self.box(x + start * width, y, (end - start) * width, 8, colour)

    def label(self, text: str, x: float, y: float, colour: Colour = WHITE) -> None:
        self.text(text, x, y, colour, TEXT_SIZE)


def _gearbox(figures: "Figures") -> str:
    drive, ratio = figures.drive, abs(figures.drive["total_ratio"])
    gear = {-1: "R", 0: "N"}.get(drive["gear"], drive["gear"])
    state = "  stalled" if drive["stalled"] else "  shifting" if drive["shifting"] else ""
    return f"Gear {gear}" + (f"  {ratio:.2f} : 1" if ratio else "") + state


def _axle_rows(sheet: Dashboard, figures: "Figures", y: float) -> None:
    for heading, x in (("Axle", PAD), ("Steer", 42), ("Tilt", 86), ("Compression", 128), ("Anti-Roll", 212)):
        sheet.label(heading, x, y, GREY)
    for number, axle in enumerate(figures.axles, 1):
        y -= LINE
        sheet.label(str(number), PAD, y, GREY)
        sheet.label(f"{math.degrees(axle.readings.steer_angle):z.1f}°", 42, y)
        sheet.label(f"{math.degrees(axle.readings.articulation):z.1f}°", 86, y)
        for side, (contact, compression) in enumerate(zip(axle.contacts, axle.compressions, strict=True)):
            sheet.box(128 + 39 * side, y, 6, 8, GREEN if contact else RED)
            sheet.bar(136 + 39 * side, y, 27, 0, compression, WHITE)
        sheet.label(f"{abs(axle.readings.anti_roll_force):.0f} N", 212, y)


def telemetry_sheet(frame: "Frame", title: str, figures: "Figures | None", notes: list[str]) -> Sheet:
    """It hangs from its top left corner, so heights are negative."""
    sheet = Dashboard(frame.left + 14 * frame.scale, frame.top - BELOW_TOP * frame.scale, frame.scale)
    has_engine = bool(figures and figures.most_rpm and (figures.drive["rpm"] or figures.drive["stalled"]))
    lines = 1 + len(notes) + (9 + 2 * has_engine + len(figures.axles) if figures else 0)
    sheet.box(0, 0, WIDTH, -lines * LINE - PAD, PANEL)
    y = -LINE
    sheet.label(title, PAD, y, GREY)
    for note in notes:
        sheet.label(note, PAD, y := y - LINE, AMBER)
    if figures is None:
        return sheet
    drive, speed, top = figures.drive, abs(figures.drive["speed"]), figures.top_speed
    sheet.label(f"{speed:.1f} m/s   {speed * MPH:.0f} mph", 140, y := y - LINE)
    sheet.label(f"Top {top * KMH:.0f} km/h", 140, y := y - LINE, GREY)
    sheet.text(f"{speed * KMH:.0f} km/h", PAD, y + 3, WHITE, 26)
    y -= 4
    for label, start, end, colour in (
        ("Throttle", 0, abs(drive["throttle"]), GREEN if drive["throttle"] > 0 else AMBER),
        ("Brake", 0, drive["brake"], RED),
        ("Steer", 0.5, 0.5 + drive["steer"] / 2, BLUE),
    ):
        sheet.label(label, PAD, y := y - LINE, GREY)
        sheet.bar(72, y, WIDTH - PAD - 72, start, end, colour)
    if has_engine:
        sheet.label(f"{drive['rpm']:.0f} rpm", PAD, y := y - LINE)
        sheet.bar(72, y, WIDTH - PAD - 72, 0, drive["rpm"] / figures.most_rpm, WHITE)
        sheet.label(f"{drive['engine_torque']:.0f} N·m", PAD, y := y - LINE)
        sheet.label(_gearbox(figures), 72, y)
    sheet.label("Drive", PAD, y := y - LINE, GREY)
    sheet.label(f"{drive['drive_torque']:z.0f} N·m at the wheels", 72, y)
    x, y = float(PAD), y - LINE - 4
    for label, name, colour in LAMPS:
        sheet.label(label, x, y, colour if drive[name] else DIM)
        x += 7.2 * len(label) + 12
    _axle_rows(sheet, figures, y - LINE - 4)
    return sheet


def controls_sheet(controls: "OnScreen", held: set[str]) -> Sheet:
    sheet, (x, y), radius = Sheet(), controls.centre, controls.radius
    sheet.disc(x, y, radius, PANEL)
    across, up = (0.6 * radius * share for share in controls.stick)
    sheet.disc(x + across, y + up, 0.38 * radius, PRESSED if controls.grabbed == "stick" else DIM)
    for name, label, (left, bottom, width, height) in controls.buttons:
        sheet.box(left, bottom, width, height, PRESSED if name in held else PANEL)
        sheet.text(label, left + width / 2, bottom + 0.38 * height, WHITE, height / 3, centred=True)
    return sheet

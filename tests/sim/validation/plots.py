"""Draws the plots of docs/validation.md."""

from contextlib import contextmanager

import numpy as np
from matplotlib.figure import Figure
from PIL import Image
from scenes import speed

from . import drives, manual, multibody
from .drives import pace, slide
from .page import PAGE

DOTS = 90  # an inch


@contextmanager
def _sheet(name, rows=1):
    figure = Figure(figsize=(11, 2.9 * rows), dpi=DOTS, layout="constrained")
    yield figure.subplots(rows, 3)
    for axes in figure.axes:
        axes.grid(alpha=0.25)
        axes.spines[["top", "right"]].set_visible(False)
        if axes.get_legend_handles_labels()[0]:
            axes.legend(fontsize=8)
    path = PAGE.parent / "images" / f"validation-{name}.png"
    figure.savefig(path)
    Image.open(path).convert("RGB").quantize(64, Image.Quantize.FASTOCTREE).save(path, optimize=True)


def _traces(axes, title, runs, quantity, until=np.inf):
    for label, result in runs.items():
        shown = result.times <= until
        axes.plot(result.times[shown], quantity(result)[shown], label=label, linewidth=1.2)
    axes.set(title=title, xlabel="s")


def _steering(result):
    return np.degrees(result.drive["steer_angle"][:, 0])


def _outward(result):
    return -slide(result)


def _braking():
    runs = {"Flat": drives.road_stop(False), "Ridges": drives.road_stop(True)}
    with _sheet("braking") as (left, middle, right):
        for label, result in runs.items():
            left.plot(-result.position[:, 0, 1], speed(result), label=label)
        left.plot([36, 40], [0, 0], "kx", label="Manual")
        left.set(title="Speed, m/s", xlabel="m")
        _traces(middle, "Front slip ratio", runs, lambda result: result.wheels["slip_ratio"][:, 0], 3.2)
        _traces(right, "Front load, kN", runs, lambda result: result.wheels["load"][:, 0] / 1000, 3.2)


def _launches():
    runs = {"Traction control": drives.launch("TARMAC", True), "None": drives.launch("TARMAC", False)}
    with _sheet("launches") as (left, middle, right):
        for index, (ground, _, *references) in enumerate(manual.LAUNCHES[:3]):
            for aid, style, label in [(True, "-", ground.title()), (False, "--", None)]:
                result = drives.launch(ground, aid)
                left.plot(result.times, pace(result), f"C{index}{style}", label=label)
            left.plot(references, [25, 25], f"C{index}x")
        left.set(title="Speed, m/s (dashed: no aid; ×: manual)", xlabel="s", ylim=(0, 27))
        _traces(middle, "Engine on tarmac, rpm", runs, lambda result: result.drive["rpm"][:, 0], 10)
        _traces(
            right, "Rear slip ratio on tarmac", runs, lambda result: result.wheels["slip_ratio"][:, 2], 10
        )
        right.set_yscale("symlog", linthresh=0.1)


def _slides(name, runs):
    with _sheet(name) as (left, middle, right):
        _traces(left, "Slide, °", runs, _outward)
        _traces(middle, "Steering, °", runs, _steering)
        _traces(right, "Yaw rate, °/s", runs, drives.yaw_rate)


def _multibody():
    with _sheet("multibody", 2) as grid:
        for column, name in zip(grid.T, multibody.CARS, strict=True):
            for level in multibody.LEVELS[1::2]:
                for model, style, label in [
                    (multibody.ours, "C0", "Skidpad"),
                    (multibody.theirs, "k--", "Multi-body"),
                ]:
                    for axes, values in zip(column, model(name, level), strict=True):
                        axes.plot(multibody.TIMES, values, style, label=label * (level == 0.6), linewidth=1.2)
            column[0].set(title=f"{name}: yaw rate, °/s")
            column[1].set(title="Roll, °", xlabel="s")


def write():
    _braking()
    _launches()
    setups = {"Counter-steer": (1, False), "No aid": (0, False), "Stability": (0, True)}
    _slides("held-slide", {label: drives.held_slide("0.25 s ahead", *s) for label, s in setups.items()})
    setups = {
        "Steer 0.6": (0.6, 0, True),
        "Steer 1": (1, 0, True),
        "Steer 0.6, no stability": (0.6, 0, False),
    }
    _slides("stability", {label: drives.swerve(*setup) for label, setup in setups.items()})
    _multibody()

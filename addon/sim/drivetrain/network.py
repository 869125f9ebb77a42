"""Generates a vehicle's shaft network, checks a user's own, and lays either out for the kernels."""

import dataclasses
import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..errors import SkidpadError
from ..fields import RPM_PER_RADIAN
from ..records import Floats, assign
from ..vehicle.settings import ControllerSettings
from .records import NONE
from .settings import Differential, DifferentialOverride, DrivetrainSettings, PartKind, ShaftPart

# The driven wheels of an axle, with the kind and the lock bias of its differential.
DrivenAxle = tuple[list[int], DifferentialOverride, float]
OPEN_BIAS = 1.01  # the friction of its gears, without which rounding alone would pick a wheel to spin
CUT_OFF = 1.05  # a curve that still gives torque at its end falls to nothing by this much past it


def _engine_to_gearbox() -> list[ShaftPart]:
    return [ShaftPart("engine"), ShaftPart("clutch", "engine"), ShaftPart("gearbox", "clutch")]


def generated(settings: DrivetrainSettings, halves: Sequence[Sequence[DrivenAxle]]) -> list[ShaftPart]:
    """Equal torque to every driven wheel: between the front and rear halves first, then axles, then sides."""
    parts = _engine_to_gearbox()

    def leaves(tree: Any) -> int:
        return 1 if isinstance(tree, int) else sum(map(leaves, tree[0]))

    def branch(tree: Any, feeder: str) -> None:
        if isinstance(tree, int):
            parts.append(ShaftPart(f"wheel {tree}", feeder, PartKind.WHEEL, wheel=tree))
            return
        members, override, bias = tree
        if len(members) == 1:
            branch(members[0], feeder)
            return
        sides = [
            (side, override, bias) for side in (members[: len(members) // 2], members[len(members) // 2 :])
        ]
        name = f"differential {sum(part.kind == PartKind.DIFFERENTIAL for part in parts)}"
        kind = Differential.__members__.get(override.name, settings.differential)
        parts.append(
            ShaftPart(name, feeder, PartKind.DIFFERENTIAL, 1.0, kind, bias, leaves(sides[0]) / leaves(tree))
        )
        for side in sides:
            branch(side, name)

    centre = settings.centre_differential, settings.centre_lock_bias
    groups = [(list(half), *centre) for half in halves if half]
    if not groups:
        return []
    branch((groups, *centre), "gearbox")
    parts[3].ratio = settings.final_drive
    return parts


def tracked(
    settings: ControllerSettings, sides: Sequence[Sequence[int]], radii: Sequence[float]
) -> list[ShaftPart]:
    """The left and the right track, each of which turns all of its wheels at one tread speed."""
    parts = _engine_to_gearbox()
    parts.append(ShaftPart("tracks", "gearbox", PartKind.TRACKS, settings.track_differential_ratio))
    for side, wheels in zip(("left", "right"), sides, strict=True):
        feeder = "tracks"
        for number, wheel in enumerate(wheels):
            if wheel != wheels[-1]:
                link = f"{side} track {number}"
                parts.append(ShaftPart(link, feeder, PartKind.DIFFERENTIAL, differential=Differential.LOCKED))
                feeder = link
            parts.append(
                ShaftPart(f"wheel {wheel}", feeder, PartKind.WHEEL, radii[wheel] / max(radii), wheel=wheel)
            )
    return parts


def in_order(parts: Sequence[ShaftPart], wheel_count: int, owner: str) -> list[ShaftPart]:
    """The parts from the engine down, or an error naming what is wrong with the network."""

    def fault(text: str) -> SkidpadError:
        return SkidpadError(f"{owner}: in the shaft network, {text}")

    names = [part.name for part in parts]
    wheels = [part.wheel for part in parts if part.kind == PartKind.WHEEL]
    if "engine" not in names:
        raise fault("no part is named engine")
    for number, part in enumerate(parts):
        if not part.name or names.count(part.name) > 1:
            raise fault(f"two parts are named {part.name!r}" if part.name else f"part {number} has no name")
        if part.name == "engine" and part.input:
            raise fault("the engine must have no input")
        if part.name != "engine" and part.input not in names:
            raise fault(f"the input of {part.name!r} is {part.input!r}, which is no part")
    for part in parts:
        needed = {PartKind.WHEEL: 0, PartKind.SHAFT: 1}.get(part.kind, 2)
        if (driven := sum(other.input == part.name for other in parts)) != needed:
            raise fault(
                f"{part.name!r} drives {driven} parts, and a {part.kind.name.lower()} drives {needed}"
            )
        if part.name in ("engine", "clutch", "gearbox") and part.kind != PartKind.SHAFT:
            raise fault(f"the {part.name} must be a shaft")
        if part.name == "clutch" and part.input != "engine":
            raise fault("the input of the clutch must be the engine")
        if part.kind == PartKind.WHEEL and part.wheel >= wheel_count:
            raise fault(f"{part.name!r} drives wheel {part.wheel}, but the last wheel is {wheel_count - 1}")
        if part.kind == PartKind.WHEEL and wheels.count(part.wheel) > 1:
            raise fault(f"two parts drive wheel {part.wheel}")
    ordered = [parts[names.index("engine")]]
    for part in ordered:
        ordered += [other for other in parts if other.input == part.name]
    if stray := [part.name for part in parts if part not in ordered]:
        raise fault(f"{stray[0]!r} is not connected to the engine; its inputs form a loop")
    return ordered


def curve_of(settings: DrivetrainSettings) -> Floats:
    """The engine's rpm and torque as two rows, with its peak torque and its maximum rpm applied."""
    curve = (
        np.array([dataclasses.astuple(point) for point in settings.engine_curve], np.float64).reshape(-1, 2).T
    )
    for values, largest in zip(curve, (settings.max_rpm, settings.peak_torque), strict=True):
        if largest and values.any():
            values[:] *= largest / values.max()
    return curve


def shift_points(settings: DrivetrainSettings) -> tuple[float, float]:
    """The rpm to shift down at, and to shift up at."""
    limit = float(curve_of(settings)[0, -1])
    up = settings.shift_up_rpm or 0.9 * limit
    return settings.shift_down_rpm or 0.45 * limit, up


def check(settings: DrivetrainSettings, owner: str) -> None:
    """Refuses an engine curve or a gear list that cannot drive."""
    if not settings.engine_curve:
        if settings.network:
            raise SkidpadError(f"{owner}: a shaft network needs an engine_curve for its engine")
        return
    if len(settings.engine_curve) < 2:
        raise SkidpadError(f"{owner}: engine_curve needs at least two points, or none for the direct drive")
    for number, (before, point) in enumerate(itertools.pairwise(settings.engine_curve), 1):
        if point.rpm <= before.rpm:
            raise SkidpadError(
                f"{owner}: engine_curve[{number}] is at {point.rpm:g} rpm, not above the point before"
            )
    rpm, torque = curve_of(settings)
    if not torque.any():
        raise SkidpadError(f"{owner}: engine_curve gives no torque at any speed")
    if rpm[-1] < 10:
        raise SkidpadError(f"{owner}: engine_curve ends at {rpm[-1]:g} rpm; set max_rpm to use it as a shape")
    if settings.idle_rpm >= rpm[-1]:
        raise SkidpadError(f"{owner}: idle_rpm must be below the rev limit of {rpm[-1]:g}")
    if settings.stalling and settings.stall_rpm >= (idle := idle_of(settings)):
        raise SkidpadError(f"{owner}: stall_rpm must be below the idle speed of {idle:g}")
    if not settings.gears:
        raise SkidpadError(f"{owner}: gears is empty, and an engine needs at least one")
    for number, (lower, gear) in enumerate(itertools.pairwise(settings.gears), 1):
        if gear.ratio >= lower.ratio:
            raise SkidpadError(f"{owner}: gears[{number}] is {gear.ratio:g}, not below the gear before")
    down, up = shift_points(settings)
    if not down < up <= rpm[-1]:
        raise SkidpadError(
            f"{owner}: shift_up_rpm ({up:g}) must be above shift_down_rpm ({down:g}) "
            f"and within the rev limit ({rpm[-1]:g})"
        )


def idle_of(settings: DrivetrainSettings) -> float:
    rpm = curve_of(settings)[0]
    return float(settings.idle_rpm or rpm[0] or 0.12 * rpm[-1])


def _pulls_from(spins: Floats, torques: Floats) -> float:
    """The speed at which the curve first gives 60% of its peak."""
    return float(np.interp(0.6 * torques.max(), np.maximum.accumulate(torques), spins))


def fill_engine(settings: DrivetrainSettings, parts: Sequence[ShaftPart], record: Any) -> None:
    if not (settings.engine_curve and parts):
        return
    spins, torques = curve_of(settings) / [[RPM_PER_RADIAN], [1]]
    idle = idle_of(settings) / RPM_PER_RADIAN
    bite, limit = max(idle, spins[0]), spins[-1]
    if torques[-1] > 0:
        spins, torques = np.append(spins, CUT_OFF * limit), np.append(torques, 0)
    record["spins"][: len(spins)], record["torques"][: len(spins)] = spins, torques
    record["ratios"][: len(settings.gears)] = [gear.ratio for gear in settings.gears]
    names = [part.name for part in parts]
    down, up = np.divide(shift_points(settings), RPM_PER_RADIAN)
    assign(
        record,
        point_count=len(spins),
        peak_torque=torques.max(),
        idle=idle,
        bite=bite,
        take_up=0.3 * (limit - bite),
        launch=max(_pulls_from(spins, torques) - bite, 0),
        stall=settings.stall_rpm / RPM_PER_RADIAN,
        shift_up=up,
        shift_down=down,
        has_clutch="clutch" in names,
        gear_count=len(settings.gears) * ("gearbox" in names),
    )


def fill_parts(parts: Sequence[ShaftPart], first: int, wheel_slots: Sequence[int], records: Any) -> None:
    """`parts` are in order. `wheel_slots` gives each of the vehicle's wheels its place in the model."""
    for part, record in zip(parts, records, strict=True):
        driven = [first + number for number, other in enumerate(parts) if other.input == part.name]
        tied = part.differential if part.kind == PartKind.DIFFERENTIAL else Differential.OPEN
        # At the bias ratio b, the two sides carry (1 ± (b - 1) / (b + 1)) times their even shares.
        bias = max(part.lock_bias if tied == Differential.LIMITED else 1, OPEN_BIAS)
        assign(
            record,
            first=[*driven, NONE][0],
            second=[*driven, NONE, NONE][1],
            wheel=wheel_slots[part.wheel] if part.kind == PartKind.WHEEL else NONE,
            ratio=part.ratio,
            is_gearbox=part.name == "gearbox",
            split=part.split,
            lock=min(part.split, 1 - part.split) * (bias - 1) / (bias + 1),
            locked=tied == Differential.LOCKED,
            steers=part.kind == PartKind.TRACKS,
        )

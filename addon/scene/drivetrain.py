"""What a root's engine, gears and shaft network amount to: their faults, their curves, their wheels."""

import dataclasses
from collections.abc import Mapping
from typing import NamedTuple

import bpy
import numpy as np

from .. import sim
from ..sim import SkidpadError, fields
from ..sim.drivetrain import network
from ..sim.drivetrain.settings import DrivetrainSettings, PartKind
from ..sim.records import Floats
from .properties import declared
from .vehicles import settings_of

SECTIONS = {spec.section for spec in fields.specs(DrivetrainSettings)}
_SAMPLES = 64  # power is curved between the points of the torque curve


class PowerCurves(NamedTuple):
    """At full throttle, from idle to the rev limit."""

    rpm: Floats
    torque: Floats  # N·m
    power: Floats  # W
    speeds: Floats  # m/s on the road, (gears, samples); no rows if the engine drives no wheel
    shift_rpm: tuple[float, float]  # down and up


def faults(controller: sim.ControllerSettings, wheel_count: int) -> dict[str, str]:
    """Why the bake would refuse `engine_curve`, `gears` or `network`, for each that is broken."""
    found = {}

    def check(name: str, settings: sim.ControllerSettings) -> None:
        try:
            network.check(settings, "")
            if settings.network:
                network.in_order(settings.network, wheel_count, "")
        except SkidpadError as error:
            found[name] = str(error).removeprefix(": ")

    # Each is checked beside sound stand-ins for the others.
    plain = sim.ControllerSettings()
    alone = dataclasses.replace(controller, gears=plain.gears, network=[], shift_up_rpm=0, shift_down_rpm=0)
    check("engine_curve", alone)
    sound = dataclasses.replace(plain, **sim.ENGINES["V6"])
    if controller.engine_curve and not found:
        check("gears", dataclasses.replace(controller, network=[]))
    else:
        check("gears", dataclasses.replace(sound, gears=controller.gears))
    check(
        "network",
        dataclasses.replace(sound if controller.engine_curve else plain, network=controller.network),
    )
    return found


def power_curves(vehicle: "sim.Vehicle") -> PowerCurves:
    controller = vehicle.controller
    if not controller.engine_curve:
        raise SkidpadError(f"{vehicle.name} has no engine_curve; its drive is direct")
    for fault in faults(controller, len(vehicle.wheels)).values():
        raise SkidpadError(f"{vehicle.name}: {fault}")
    for index, wheel in enumerate(vehicle.wheels):
        fields.checked(wheel, vehicle.wheel_label(index))
    (points, torques), idle = network.curve_of(controller), network.idle_of(controller)
    rpm = np.union1d(np.linspace(idle, points[-1], _SAMPLES), points[points > idle])
    torque, spin = np.interp(rpm, points, torques), rpm / fields.RPM_PER_RADIAN
    parts = controller.network or sim.generated_network(vehicle)

    def gearing(part: sim.ShaftPart, gear: float) -> float:
        """The part's speed over the road speed."""
        if part.kind == PartKind.WHEEL:
            return part.ratio / vehicle.wheels[part.wheel].radius
        driven = [gearing(other, gear) for other in parts if other.input == part.name]
        mean = driven[0] * part.split + driven[-1] * (1 - part.split)
        return mean * part.ratio * (gear if part.name == "gearbox" else 1)

    names = [part.name for part in parts]
    ratios = [gear.ratio for gear in controller.gears] if "gearbox" in names else [1.0] * bool(parts)
    gearings = np.array([gearing(parts[names.index("engine")], ratio) for ratio in ratios])
    return PowerCurves(rpm, torque, torque * spin, spin / gearings[:, None], network.shift_points(controller))


def rewired(parts: list[sim.ShaftPart], moves: Mapping[int, int]) -> list[sim.ShaftPart]:
    """The network on renumbered wheels. One that `moves` lacks is gone, and so is all that drove only it."""
    lost = [part for part in parts if part.kind == PartKind.WHEEL and part.wheel not in moves]
    kept = [
        dataclasses.replace(part, wheel=moves[part.wheel] if part.kind == PartKind.WHEEL else part.wheel)
        for part in parts
        if part not in lost
    ]
    for gone in lost:
        for feeder in [part for part in kept if part.name == gone.input]:
            if any(part.input == feeder.name for part in kept):
                feeder.kind = PartKind.SHAFT
            else:
                kept.remove(feeder)
                lost.append(feeder)
    return kept


def forget_wheel(root: bpy.types.Object, index: int) -> None:
    """Mends the root's own network after the wheel at this index has left its list."""
    stored = settings_of(root)
    moves = {now + (now >= index): now for now in range(len(stored.wheels))}
    parts = declared.read(stored.controller, sim.ControllerSettings).network
    declared.write_rows(stored.controller, "network", rewired(parts, moves))

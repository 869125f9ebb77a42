"""The manual's four cars. What it leaves out is chosen here, once for each car."""

import dataclasses
from math import radians
from typing import NamedTuple

from scenes import tuned, wheels_at

from skidpad import sim

RIDE_RATE = 23.0  # N/m of each spring for each kg of the car, which is 1.5 Hz
DAMPER_RATE = 2.0  # N·s/m likewise, which is 0.42 of critical
DRIVER = 75 * 0.37  # kg·m; a driver in the left seat, without whom a launch is perfectly symmetric


class Dimensions(NamedTuple):
    mass: float
    wheelbase: float
    track: float
    height: float  # of the centre of mass
    front_share: float  # of the weight
    radius: float
    inertia: float


LIGHT = Dimensions(600, 2.3, 1.4, 0.45, 0.5, 0.35, 1.2)
KEYBOARD = Dimensions(1100, 2.6, 1.5, 0.5, 0.53, 0.32, 1.0)
SALOON = Dimensions(1200, 2.6, 1.6, 0.5, 0.5, 0.35, 1.2)
ROAD = Dimensions(1420, 2.7, 1.55, 0.5, 0.53, 0.33, 1.2)
ROAD_CURVE = [(1000, 280), (4500, 452), (6500, 390), (7000, 0)]
ROAD_BRAKE = 1500  # N·m, which would be 1.3 g


def _car(size, **values):
    half = size.wheelbase / 2
    wheels = [
        dataclasses.replace(wheel, axle=index // 2, inertia=size.inertia)
        for index, wheel in enumerate(wheels_at(-half, half, track=size.track, radius=size.radius))
    ]
    car = tuned(
        sim.Vehicle(wheels, [sim.AxleSettings(steered=True), sim.AxleSettings()]),
        mass=size.mass,
        centre_of_mass=(DRIVER / size.mass, (0.5 - size.front_share) * size.wheelbase, size.height),
        gyration=(0.44 * size.wheelbase, 0.35 * size.track, 0.5 * size.wheelbase),
        spring_rate=RIDE_RATE * size.mass,
        damper_rate=DAMPER_RATE * size.mass,
    )
    return tuned(car, **values)


def light_car(**values):
    return _car(LIGHT, drive="REAR", **values)


def keyboard_car(**values):
    return _car(KEYBOARD, drive="REAR", motor_torque=2000, **values)


def saloon(**values):
    return _car(SALOON, **values)


def road_car(**values):
    given = {
        "drive": "REAR",
        "engine_curve": ROAD_CURVE,
        "differential": "LIMITED",
        "brake_torque": ROAD_BRAKE,
        "brake_bias": 0.66,
        "anti_lock": True,
        "counter_steer": 0.6,
        "max_steer_angle": radians(32),
        "steer_at_top_speed": radians(5),
        "top_speed": 32,
    }
    return _car(ROAD, **sim.TRANSMISSIONS["SIX_SPEED"] | given | values)


def own_network():
    """The road car's drivetrain written out by hand, with its final drive as a shaft of its own."""
    return [
        sim.ShaftPart("engine"),
        sim.ShaftPart("clutch", "engine"),
        sim.ShaftPart("gearbox", "clutch"),
        sim.ShaftPart("final drive", "gearbox", ratio=sim.TRANSMISSIONS["SIX_SPEED"]["final_drive"]),
        sim.ShaftPart("axle", "final drive", "DIFFERENTIAL", differential="LIMITED"),
        sim.ShaftPart("left", "axle", "WHEEL", wheel=2),
        sim.ShaftPart("right", "axle", "WHEEL", wheel=3),
    ]

"""The manual's manoeuvres. Each returns a recording, and runs once however many figures read it."""

from functools import cache

import numpy as np
from scenes import drive, heading, plane, rate_of, speed

from skidpad import sim

from . import cars

RATE = 240  # samples a second: one for each step, so that no jolt hides between two
RIDGES, RIDGE_HEIGHT, RIDGE_LENGTH = (8, 16, 24), 0.15, 3.0  # m
WANTED_SLIDE = 25.0  # degrees
HANDBRAKE_PULL, SLIDE_TIME = 0.6, 5.0  # s


def surface(name):
    ground = plane()
    ground.surfaces = [sim.SURFACES[name]]
    return ground


def ridges():
    """Three smooth humps across the road."""
    along = np.linspace(-0.5, 0.5, 25)
    y = -np.add.outer(RIDGES, along * RIDGE_LENGTH).ravel()
    z = np.tile(RIDGE_HEIGHT * np.cos(np.pi * along) ** 2, len(RIDGES))
    vertices = np.stack([np.stack([np.full_like(y, x), y, z], -1) for x in (-20, 20)], 1)
    corners = 2 * np.arange(len(y) - 1)[:, None] + (0, 1, 3, 0, 3, 2)
    return sim.Placement(sim.TriangleMesh(vertices, corners))


def slide(recording):
    """Degrees from the nose to the path. Unlike the telemetry's angle, it goes on past 90."""
    along, across = speed(recording), recording.drive["side_speed"][:, 0]
    moving = np.logical_and.accumulate((np.hypot(along, across) > 2) | (recording.times < 1))
    return np.where(moving, np.degrees(np.unwrap(np.arctan2(across, along))), np.nan)


def pace(recording):
    return np.hypot(speed(recording), recording.drive["side_speed"][:, 0])


def turned(recording):
    return np.degrees(heading(recording))


def yaw_rate(recording):
    return rate_of(recording, turned(recording))


@cache
def wheelspin(friction=1.0, height=0.0, boost=False):
    car = cars.light_car(forward_friction=friction, position=(0, 0, height))
    return drive(car, 3, plane(), rate=RATE, throttle=1, boost=boost)


@cache
def road_stop(bumpy, brake_torque=cars.ROAD_BRAKE):
    car = cars.road_car(start_speed=25, brake_torque=brake_torque)
    return drive(car, 5, plane(), *[ridges()] * bumpy, rate=RATE, brake=1)


@cache
def saloon_stop(anti_lock, bias, steer=0.0):
    car = cars.saloon(start_speed=20, anti_lock=anti_lock, brake_bias=bias)
    return drive(car, 4, plane(), rate=RATE, brake=1, steer=steer)


@cache
def saloon_corner(bias, anti_lock=False):
    """A brake that the four tyres together could take, in a bend, with no help from the steering."""
    car = cars.saloon(start_speed=20, anti_lock=anti_lock, brake_bias=bias, stability=False)
    return drive(car, 5, plane(), rate=RATE, brake=0.25, steer=0.15)


@cache
def launch(ground, traction_control, drivetrain="engine", **changes):
    values = {
        "engine": {},
        "direct": {"engine_curve": [], "motor_torque": 2500, "top_speed": 70},
        "network": {"network": cars.own_network()},
    }[drivetrain]
    car = cars.road_car(traction_control=traction_control, **values, **changes)
    return drive(car, 20, surface(ground), rate=RATE, throttle=1)


def _keys(ahead):
    def decide(angle, rate):
        narrow = angle + ahead * rate < WANTED_SLIDE
        return {"throttle": 1, "steer": 1} if narrow else {"steer": -1}

    return decide


KEYBOARD_DRIVERS = {
    "0.25 s ahead": _keys(0.25),
    "0.1 s ahead": _keys(0.1),
    "as it stands": _keys(0),
    "W held": lambda angle, rate: {"throttle": 1},
    "W and D held": lambda angle, rate: {"throttle": 1, "steer": 1},
    "W lifted": lambda angle, rate: {"throttle": float(angle + 0.25 * rate < WANTED_SLIDE)},
}


@cache
def held_slide(driver, counter_steer, stability):
    """A pull of the handbrake at full right lock, and then a choice of keys every 0.1 s."""
    car = cars.keyboard_car(start_speed=17, counter_steer=counter_steer, stability=stability)
    angles = [0.0]

    def press_keys(simulation):
        handle = simulation.vehicle()
        angles.append(-np.degrees(handle.drive_state().slide_angle))
        if simulation.time < HANDBRAKE_PULL - 1e-6:
            handle.set_intent(steer=1, handbrake=True)
        else:
            handle.set_intent(**KEYBOARD_DRIVERS[driver](angles[-1], (angles[-1] - angles[-2]) / 0.1))

    times = np.arange(round((HANDBRAKE_PULL + SLIDE_TIME) * RATE) + 1) / RATE
    return sim.Simulation([car], sim.Ground([plane()])).drive(times, press_keys, every=0.1)


@cache
def corner(start_speed, steer, counter_steer):
    car = cars.keyboard_car(start_speed=start_speed, counter_steer=counter_steer)
    return drive(car, 1.5, plane(), rate=RATE, steer=steer)


@cache
def swerve(steer, brake, stability=True, counter_steer=0.6, handbrake=False, **changes):
    car = cars.road_car(start_speed=25, stability=stability, counter_steer=counter_steer, **changes)
    return drive(
        car, 4 if handbrake else 8, plane(), rate=RATE, steer=steer, brake=brake, handbrake=handbrake
    )

"""The figures and orderings of a game engine's vehicle controller manual, measured on our cars."""

import itertools

import numpy as np
from scenes import speed

from . import cars, drives
from .drives import HANDBRAKE_PULL, RATE, pace, slide, turned, yaw_rate
from .results import Claim, Figure

TOLERANCE = 0.15  # for times and distances
SLIDING, LOST = 10, 60  # degrees of slide between which it counts as held
# Ground, drivetrain, and the manual's seconds to 25 m/s with traction control and without.
LAUNCHES = [
    ("TARMAC", "engine", 4.7, 5.8),
    ("DIRT", "engine", 8.2, 10.3),
    ("GRASS", "engine", 13.5, 18.5),
    ("TARMAC", "direct", 4.9, 5.8),
    ("TARMAC", "network", 4.7, 5.8),
]


def less(label, smaller, larger, unit):
    return Claim(label, smaller < larger, f"{smaller:.1f} against {larger:.1f} {unit}")


def widest(recording):
    return np.nanmax(np.abs(slide(recording)))


def distance(recording):
    return -recording.position[-1, 0, 1]


def tread_speed(recording):
    return recording.wheels["rpm"][:, 2:].mean(axis=1) * np.pi / 30 * cars.LIGHT.radius


def wheelspin():
    for label, result, limit in [
        ("on tarmac", drives.wheelspin(), 25),
        ("in the air", drives.wheelspin(height=100), 25),
        ("on tarmac with boost", drives.wheelspin(boost=True), 40),
    ]:
        held = tread_speed(result)[RATE:]
        yield Figure(f"Tread speed {label}", held[np.abs(held - limit).argmax()], limit, "m/s", 0.01)
    icy = drives.wheelspin(friction=0.15)
    road, tread = speed(icy)[-1], tread_speed(icy)[-1]
    yield less("At a friction of 0.15, twice the road speed is less than the tread's", 2 * road, tread, "m/s")


def braking():
    flat, ridged = drives.road_stop(False), drives.road_stop(True)
    yield Figure("Road car, anti-lock stop from 25 m/s", distance(flat), 36, "m", TOLERANCE)
    yield Figure("The same across three ridges", distance(ridged), 40, "m", TOLERANCE)
    yield Figure("Across the ridges with 3,000 N·m brakes", distance(drives.road_stop(True, 3000)), 40, "m")
    yield less("The flat stop is shorter than the ridged one", distance(flat), distance(ridged), "m")
    slip = -min(result.wheels["slip_ratio"][speed(result) > 2].min() for result in (flat, ridged))
    yield Claim("No wheel locks above 2 m/s in either", slip < 0.24, f"slip ratio {slip:.2f} at most")

    aided, locked = drives.saloon_stop(True, 0.5), drives.saloon_stop(False, 0.5)
    yield less(
        "From 20 m/s the saloon stops shorter than when locked", distance(aided), distance(locked), "m"
    )
    aided, locked = (
        abs(turned(drives.saloon_stop(*setup, 0.3))[-1]) for setup in [(True, 0.65), (False, 0.5)]
    )
    evidence = f"{aided:.1f} against {locked:.1f}°"
    yield Claim(
        "Steered, it turns as it stops; locked, it goes straight on", locked < 2 < 10 < aided, evidence
    )
    even = widest(drives.saloon_corner(0.5))
    for label, result in [
        ("a bias of 0.65", drives.saloon_corner(0.65)),
        ("anti-lock", drives.saloon_corner(0.5, True)),
    ]:
        holds, evidence = widest(result) < SLIDING < LOST < even, f"{widest(result):.0f} against {even:.0f}°"
        yield Claim(f"In a bend, {label} prevents the spin of an even brake", holds, f"slide of {evidence}")


def _reached(recording):
    """The sample at which it gets to 25 m/s."""
    return np.flatnonzero(pace(recording) >= 25)[0]


def _veer(recording):
    """Until it gets to 25 m/s, if it ever does."""
    return np.abs(turned(recording)[np.logical_and.accumulate(pace(recording) < 25)]).max()


def launches():
    for ground, drivetrain, *references in LAUNCHES:
        name = {"engine": ground.title(), "direct": "Direct drive", "network": "Own network"}[drivetrain]
        times = [_reached(drives.launch(ground, aid, drivetrain)) / RATE for aid in (True, False)]
        for aid, time, reference in zip(("on", "off"), times, references, strict=True):
            yield Figure(f"{name}, traction control {aid}", time, reference, "s", TOLERANCE)
        yield less(f"{name}: quicker with traction control", *times, "s")
    slip = drives.launch("TARMAC", True).wheels["slip_ratio"][RATE:].max()
    yield Claim("With it, the slip ratio is under 0.35 after the first second", slip < 0.35, f"{slip:.2f}")
    yield Figure(
        "Largest slip ratio without it", drives.launch("TARMAC", False).wheels["slip_ratio"].max(), 8
    )
    for ground, reference in [("DIRT", 19), ("GRASS", 118)]:
        aided, spinning = (_veer(drives.launch(ground, aid)) for aid in (True, False))
        bare = _veer(drives.launch(ground, False, counter_steer=0))
        yield Figure(f"Turned by wheelspin on {ground.lower()}", spinning, reference, "°")
        yield Figure(f"The same on {ground.lower()} with no counter-steer", bare, reference, "°")
        yield less(f"{ground.title()}: straighter with traction control", aided, spinning, "°")


def _hold(name, result, seconds, narrowest, widest_):
    angles = -slide(result)[result.times > HANDBRAKE_PULL]
    yield Figure(
        f"{name}: held for", ((angles > SLIDING) & (angles < LOST)).sum() / RATE, seconds, "s", TOLERANCE
    )
    yield Figure(f"{name}: narrowest after 1 s", angles[RATE:].min(), narrowest, "°")
    yield Figure(f"{name}: widest", angles.max(), widest_, "°")


def held_slide():
    held = drives.held_slide("0.25 s ahead", 1, False)
    yield from _hold("Counter-steer", held, 5, 14, 38)
    settled = held.times > HANDBRAKE_PULL + 0.5
    yield Figure("Counter-steer: largest yaw rate", np.abs(yaw_rate(held)[settled]).max(), 40, "°/s")
    bare = drives.held_slide("0.25 s ahead", 0, False)
    yield Figure("No counter-steer: largest yaw rate", np.abs(yaw_rate(bare)).max(), 100, "°/s")
    lifted = drives.held_slide("W lifted", 1, False)
    yield Figure("Lifting W alone catches it at", widest(lifted), 46, "°")
    yield from _hold("Stability, 0.25 s ahead", drives.held_slide("0.25 s ahead", 0, True), 4.8, 15, 19)
    yield from _hold("Stability, as it stands", drives.held_slide("as it stands", 0, True), 4.8, 15, 19)
    yield from _hold("Stability and counter-steer", drives.held_slide("0.25 s ahead", 1, True), 4, 15, 17)

    def outcome(label, result, lost):
        return Claim(label, (widest(result) > LOST) == lost, f"slide of {widest(result):.0f}°")

    yield outcome("With counter-steer, looking 0.25 s ahead keeps the car", held, False)
    yield outcome("With none, the same driver loses it", bare, True)
    for driver in ("0.1 s ahead", "as it stands", "W held", "W and D held"):
        yield outcome(f'With counter-steer, "{driver}" loses it', drives.held_slide(driver, 1, False), True)
    last = abs(slide(lifted)[-1])
    yield Claim("Lifting W alone straightens it", widest(lifted) < LOST and last < 2, f"ends at {last:.1f}°")
    released = pace(held)[round(HANDBRAKE_PULL * RATE)]
    yield less("The held slide gains speed", released, pace(held)[-1], "m/s")


def corners():
    def settled(*corner):
        result = drives.corner(*corner)
        return yaw_rate(result)[RATE:].mean(), np.degrees(result.drive["steer_angle"][RATE:, 0]).mean()

    fast, slow, full = (
        [settled(*corner, aid) for aid in (1, 0)] for corner in [(20, 0.3), (6, 0.3), (20, 1)]
    )
    for index, (aid, rate, angle, slow_rate) in enumerate([(1, 11, 1.7, 24), (0, 25, 3.8, 20)]):
        yield Figure(f"Yaw rate at 20 m/s, counter-steer {aid}", fast[index][0], rate, "°/s")
        yield Figure(f"Wheel angle at 20 m/s, counter-steer {aid}", fast[index][1], angle, "°")
        yield Figure(f"Yaw rate at 6 m/s, counter-steer {aid}", slow[index][0], slow_rate, "°/s")
    yield less("At 20 m/s it turns more slowly with counter-steer", fast[0][0], fast[1][0], "°/s")
    yield less("At 6 m/s it turns more slowly without", slow[1][0], slow[0][0], "°/s")
    alike = abs(full[0][0] / full[1][0] - 1) < TOLERANCE
    yield Claim("At full lock the two are alike", alike, f"{full[0][0]:.1f} against {full[1][0]:.1f} °/s")


def stability():
    turns = []
    for name, brake, reference in [("at full brake", 1, 17), ("coasting", 0, 13)]:
        setups = itertools.product((0.3, 0.6, 0.8, 1), (0, 0.6, 1))
        results = [drives.swerve(steer, brake, True, counter_steer) for steer, counter_steer in setups]
        turns += [turned(result)[-1] for result in results]
        yield Figure(f"Widest of 12 slides {name}, stability on", max(map(widest, results)), reference, "°")
    yield Claim(
        "With stability it keeps turning in all 24", min(turns) > 10, f"by {min(turns):.0f}° at least"
    )
    for name, steer, brake, reference in [
        ("Full brake", 0.8, 1, 93),
        ("A fifth of the brake", 0.8, 0.2, None),
        ("Coasting", 0.6, 0, 68),
    ]:
        aided, bare = (widest(drives.swerve(steer, brake, aid)) for aid in (True, False))
        if reference:
            yield Figure(f"{name} at steer {steer}, stability off", bare, reference, "°")
        evidence = f"{aided:.1f} against {bare:.1f}°"
        yield Claim(
            f"{name} at steer {steer}: stability at least halves the slide", 2 * aided < bare, evidence
        )
    for label, changes in [
        ("no friction circle", {"friction_circle_saturation": 0}),
        ("no counter-steer", {"counter_steer": 0}),
        ("brakes of 600 N·m", {"brake_torque": 600}),
    ]:
        bare = widest(drives.swerve(0.8, 1, False, **changes))
        yield Figure(f"Full brake at steer 0.8, stability off, {label}", bare, 93, "°")
    aided, bare = (drives.swerve(1, 0, aid, 0, handbrake=True) for aid in (True, False))
    yield Figure("Turned in 4 s on the handbrake at full lock", np.abs(turned(aided)).max(), 5, "°")
    holds, evidence = (
        widest(aided) < SLIDING < LOST < widest(bare),
        f"{widest(aided):.1f} against {widest(bare):.0f}°",
    )
    yield Claim("On the handbrake it spins only without stability", holds, f"slide of {evidence}")


SCENARIOS = [wheelspin, braking, launches, held_slide, corners, stability]

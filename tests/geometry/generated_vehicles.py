"""Seeded vehicles with varied proportions and decoys, and the truth about each. Z is up, -Y is forward."""

from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from solids import around, ball, band, box, cylinder, lathe, merged, placed, prism, torus, turn

from skidpad.geometry.detected import Layout, Part

UPRIGHT, END_ON = turn(1, np.pi / 2), turn(2, np.pi / 2)


@dataclass
class Generated:
    parts: list = field(default_factory=list)
    roles: list = field(default_factory=list)  # of each part: "body", "scenery", ("spinning", wheel), ...
    wheels: list = field(default_factory=list)  # (hub, axis, radius), front to back, left before right
    layout: Layout = Layout.WHEELED

    def add(self, mesh, at=(0, 0, 0), matrix=None, role="body", name=None):
        vertices, triangles = placed(mesh, at, matrix)
        self.parts.append(Part(name or f"Object_{len(self.parts)}", vertices, triangles.astype(np.int32)))
        self.roles.append(role)

    def add_wheel(self, meshes, hub, radius, camber=0.0, steer=0.0):
        """`meshes` are the spinning and the carried ones of a left wheel."""
        side = -1 if hub[0] < 0 else 1
        pose = turn(2, steer) @ turn(1, -side * camber)
        for role, group in zip(("spinning", "carried"), meshes, strict=True):
            for mesh in group:
                self.add(mesh, hub, pose @ np.diag([side, 1, 1]), (role, len(self.wheels)))
        self.wheels.append((np.array(hub, dtype=float), pose[:, 0], radius))

    def add_axle(self, meshes, half_track, y, radius, camber=0.0, steer=0.0):
        for side in (1, -1):
            self.add_wheel(meshes, (side * half_track, y, radius), radius, camber, steer * (1 + 0.1 * side))


def wheel_meshes(rng, radius, width, style, dual=False, sides=None):
    """A wheel about X whose outer face is at +X: (spinning meshes, carried meshes)."""
    sides = sides or int(rng.choice([10, 12, 16, 24, 32] if style == "plain" else [20, 24, 32, 48]))
    rim, half = radius * rng.uniform(0.55, 0.72), width / 2
    carcass = radius * (0.92 if style == "blocks" else 1)
    profile = [(-0.8 * half, rim), (-half, 0.9 * carcass), (-0.7 * half, carcass)]
    tyre = lathe(profile + [(-x, r) for x, r in profile[::-1]], sides)
    spinning, carried = [cylinder(radius, width, sides) if style == "plain" else tyre], []
    if style != "plain":
        spoke = placed(box(0.04 * radius, 0.08 * radius, 0.8 * rim), (0.6 * half, 0, 0.56 * rim))
        nut = placed(cylinder(0.025 * radius, 0.05 * radius, 6), (0.7 * half, 0, 0.13 * radius))
        spinning += [
            lathe([(-0.8 * half, 0.99 * rim), (0.8 * half, 0.99 * rim), (0.75 * half, 0.93 * rim)], sides),
            merged(around(spoke, int(rng.integers(3, 9)))),
            merged(around(nut, int(rng.integers(4, 7)))),
            placed(cylinder(0.75 * rim, 0.05 * radius, sides), (-0.1 * half, 0, 0)),
            placed(box(*[0.03 * radius] * 3), (0.75 * half, 0.9 * rim, 0)),  # the valve
        ]
        caliper = placed(box(0.16 * radius, 0.55 * rim, 0.25 * rim), (-0.1 * half, 0, 0.68 * rim))
        carried += [] if dual else [placed(caliper, matrix=turn(0, rng.uniform(-2, 2)))]
    if style == "blocks":
        block = placed(box(0.8 * width, 0.12 * radius, 0.1 * radius), (0, 0, 0.948 * radius))
        spinning.append(merged(around(block, int(rng.integers(14, 30)))))
    if dual:
        spinning = [placed(mesh, (side * 0.56 * width, 0, 0)) for mesh in spinning for side in (1, -1)]
    return spinning, carried


# Ranges of length, width, height and wheel radius in metres; the axles and the roof line from the nose (0)
# to the tail (1), with heights as shares of the body's.
CAR, LORRY = ((3.6, 5), (1.6, 2), (1.2, 1.6), (0.28, 0.37)), ((6, 9), (2.2, 2.5), (2.7, 3.5), (0.45, 0.55))
BOXY = [(0, 0.5), (0.02, 0.9), (0.04, 1), (1, 1)]
KINDS = {
    "saloon": (CAR, (0.18, 0.78), [(0, 0.4), (0.28, 0.58), (0.43, 1), (0.7, 1), (0.83, 0.62), (1, 0.58)]),
    "hatchback": (CAR, (0.19, 0.84), [(0, 0.4), (0.23, 0.58), (0.42, 1), (0.9, 0.97), (1, 0.55)]),
    "coupe": (CAR, (0.21, 0.79), [(0, 0.3), (0.3, 0.62), (0.47, 1), (0.62, 1), (0.95, 0.66), (1, 0.64)]),
    "pickup": (
        ((5, 6), (1.8, 2.1), (1.7, 2), (0.36, 0.45)),
        (0.16, 0.77),
        [(0, 0.5), (0.24, 0.58), (0.35, 1), (0.6, 1), (0.61, 0.56), (1, 0.56)],
    ),
    "van": (
        ((4.5, 6), (1.8, 2.1), (2, 2.6), (0.32, 0.38)),
        (0.17, 0.78),
        [(0, 0.35), (0.12, 0.5), (0.27, 1), (1, 1)],
    ),
    "bus": (((9, 13), *LORRY[1:]), (0.2, 0.72), BOXY),
    "flatbed": (LORRY, (0.16, 0.74), [(0, 0.5), (0.03, 1), (0.25, 1), (0.26, 0.25), (1, 0.25)]),
    "six-wheeler": (
        LORRY,
        (0.14, 0.66, 0.86),
        [(0, 0.4), (0.16, 0.45), (0.2, 0.85), (0.4, 0.85), (0.42, 1), (1, 1)],
    ),
    "eight-wheeler": (
        ((7.5, 9), *LORRY[1:]),
        (0.16, 0.34, 0.66, 0.84),
        [(0, 0.3), (0.25, 0.95), (0.4, 1), (1, 1)],
    ),
    "semi": (((15, 18), *LORRY[1:]), (0.08, 0.28, 0.36, 0.82, 0.9), BOXY),
    "monster": (
        ((4.4, 5.2), (3, 3.6), (2.9, 3.3), (0.75, 0.9)),
        (0.17, 0.82),
        [(0, 0.4), (0.26, 0.5), (0.38, 1), (0.6, 1), (0.61, 0.5), (1, 0.5)],
    ),
    "kart": (
        ((1.6, 2), (1.1, 1.4), (0.5, 0.65), (0.12, 0.15)),
        (0.25, 0.86),
        [(0, 0.15), (0.6, 0.2), (0.8, 1), (1, 0.3)],
    ),
    "trike": (
        ((2.6, 3.3), (1.3, 1.5), (1.3, 1.7), (0.22, 0.3)),
        (0.12, 0.8),
        [(0, 0.4), (0.25, 1), (0.9, 1), (1, 0.5)],
    ),
}
ALL_KINDS = [*KINDS, "tank", "motorcycle"]


def generate(kind, seed):
    rng = np.random.default_rng([ALL_KINDS.index(kind), seed])
    vehicle = Generated()
    build = {"tank": _tank, "motorcycle": _motorcycle}.get(kind, _road_vehicle)
    length, width = build(vehicle, rng, kind)
    _add_scenery(vehicle, rng, length, width)
    return vehicle


def _road_vehicle(vehicle, rng, kind):
    ranges, axles, roof = KINDS[kind]
    length, width, height, radius = (rng.uniform(*span) for span in ranges)
    is_lorry = width > 2.15 and kind != "monster"
    tyre = radius * (rng.uniform(1, 1.3) if kind in ("monster", "kart") else rng.uniform(0.5, 0.8))
    style = rng.choice(["plain", "detailed", "blocks"])
    camber, steer = rng.choice([0, rng.uniform(0, 0.13)]), rng.choice([0, 0, rng.uniform(-0.5, 0.5)])
    duals = is_lorry and kind != "eight-wheeler" and rng.random() < 0.7
    for index, place in enumerate(np.array(axles) + rng.uniform(-0.02, 0.02)):
        y, dual = (place - 0.5) * length, duals and index > 0
        size = radius * (rng.choice([1, 1, 1.08]) if index and len(axles) == 2 else 1)
        meshes = wheel_meshes(rng, size, tyre, style, dual)
        if kind == "trike" and index == 0:
            vehicle.add_wheel(meshes, (0, y, size), size, steer=steer)
        else:
            half_track = width / 2 - tyre * (1.06 if dual else 0.5)
            vehicle.add_axle(meshes, half_track, y, size, camber * (not dual), steer * (index == 0))
            vehicle.add(cylinder(0.1 * radius, 2 * half_track - 0.6 * tyre, 8), (0, y, size))

    floor = radius * (1.9 if kind == "monster" else rng.uniform(0.45, 0.9))
    breadth = width * (0.6 if kind in ("monster", "kart") else rng.uniform(0.92, 1.02))
    line = np.array(roof) * rng.uniform(0.95, 1.05, (len(roof), 2))
    line = np.c_[
        (np.sort(line[:, 0]) / line[:, 0].max() - 0.5) * length, floor + line[:, 1] * (height - floor)
    ]
    vehicle.add(merged([prism([(a[0], floor), (b[0], floor), b, a], breadth) for a, b in pairwise(line)]))
    screen = line[np.argmax(line[:, 1] > floor + 0.8 * (height - floor)) - 1]
    waist = floor + 0.6 * (height - floor)
    # A box on wheels has no front but for what the driver uses.
    if kind != "kart" and (is_lorry or rng.random() < 0.6):
        for side in (1, -1):
            vehicle.add(box(0.2, 0.08, 0.14), (side * (breadth / 2 + 0.1), screen[0] + 0.3, waist))
    if kind in ("kart", "bus") or rng.random() < 0.5:
        seat = np.array([0 if kind in ("kart", "trike") else 0.2 * breadth, screen[0] + 0.6, waist])
        seat[1] -= 0.9 * (kind == "kart")
        spokes = around(placed(box(0.015, 0.03, 0.15), (-0.01, 0, 0.085)), 3)
        column = turn(0, rng.uniform(0.25, 1.1 if is_lorry else 0.6)) @ END_ON
        vehicle.add(merged([torus(0.17, 0.016), *spokes]), seat, column, role="steering")
        vehicle.add(ball(rng.uniform(0.11, 0.2)), seat + np.array([0, 0.5, 0.3]))  # the driver's head
    if kind != "kart":
        _add_decoys(vehicle, rng, line, breadth, wheel_meshes(rng, radius, tyre, style)[0], radius, tyre)
    return length, width


def _add_decoys(vehicle, rng, line, breadth, spare, radius, tyre):
    (nose, nose_height), (tail, tail_height), top = line[0], line[-1], line[np.argmax(line[:, 1])]
    decoy = rng.integers(6)
    for side in (1, -1):
        vehicle.add(cylinder(0.09, 0.06), (side * 0.35 * breadth, nose, nose_height - 0.1), END_ON)
        if decoy == 0:  # spares on both flanks
            vehicle.add(merged(spare), (side * (breadth + tyre) / 2, 0.02 * tail, 2.3 * radius))
        if decoy == 1:  # drums lying across the back, larger than most wheels
            drum = min(1.1 * radius, 0.6)
            for y in (tail - 1.1 * drum, tail - 3.3 * drum):
                vehicle.add(cylinder(drum, 0.35 * breadth), (side * 0.27 * breadth, y, tail_height + drum))
    if decoy == 2:
        vehicle.add(merged(spare), (0, tail + tyre / 2, max(0.7 * tail_height, 1.6 * radius)), END_ON)
    if decoy == 3:
        vehicle.add(merged(spare), (0, top[0], top[1] + tyre / 2), UPRIGHT)


def _tank(vehicle, rng, _):
    vehicle.layout = Layout.TRACKED
    count, radius, width = int(rng.integers(4, 8)), rng.uniform(0.3, 0.42), rng.uniform(2.6, 3.4)
    half, lane = (count - 1) * radius * rng.uniform(1.05, 1.3), width / 2 - 0.25
    meshes = ([cylinder(radius, 0.35, 14)], [])
    for y in np.linspace(-half, half, count):
        vehicle.add_axle(meshes, lane, y, radius)
    end = half + 2.2 * radius
    loop = np.array(
        [(half + 0.3 * radius, 0), (end + radius, 1.4 * radius), (end + 0.7 * radius, 2.9 * radius)]
    )
    loop = np.r_[loop, loop[::-1] * (-1, 1)]
    if rng.random() < 0.5:
        belt = band((loop - (0, radius)) * (1.02, 1.15) + (0, radius), loop, 0.5)
    else:
        links = []
        for start, stop in zip(loop, np.roll(loop, -1, axis=0), strict=True):
            steps = int(np.linalg.norm(stop - start) / 0.2) + 1
            link = placed(box(0.5, 0.16, 0.05), matrix=turn(0, np.arctan2(*(stop - start)[::-1])))
            links += [placed(link, (0, *at)) for at in np.linspace(start, stop, steps, False) - (0, 0.025)]
        belt = merged(links)
    for side in (1, -1):
        vehicle.add(belt, (side * lane, 0, 0))
        for y in (-end, end):
            vehicle.add(cylinder(0.8 * radius, 0.35, 12), (side * lane, y, 2 * radius), role="idler")
    vehicle.add(box(width - 1.05, 2 * end, 3 * radius), (0, 0, 2.5 * radius))
    turret = rng.uniform(-0.2, 0.2) * half
    vehicle.add(cylinder(0.9, 0.7), (0, turret, 4 * radius + 0.35), UPRIGHT)
    gun = rng.uniform(1.5, 4)
    vehicle.add(cylinder(0.07, gun), (0, turret - 0.8 - gun / 2, 4 * radius + 0.4), END_ON)
    return 2 * end + 2 * gun, width


def _motorcycle(vehicle, rng, _):
    vehicle.layout = Layout.TWO_WHEELER
    radius, half, tyre = rng.uniform(0.25, 0.35), rng.uniform(0.62, 0.8), rng.uniform(0.08, 0.14)
    style = rng.choice(["plain", "detailed", "blocks"])
    steer = rng.choice([0, rng.uniform(-0.4, 0.4)])
    vehicle.add_wheel(wheel_meshes(rng, radius, tyre, style), (0, -half, radius), radius, steer=steer)
    vehicle.add_wheel(wheel_meshes(rng, radius, tyre * rng.uniform(1, 1.6), style), (0, half, radius), radius)
    vehicle.add(box(0.3, half, 0.4), (0, 0, 0.45))
    vehicle.add(prism([(-0.7 * half, 0.75), (half, 0.75), (half, 0.85), (-0.5 * half, 0.98)], 0.28))
    vehicle.add(cylinder(0.02, 0.7, 8), (0, -0.55 * half, 1.08))
    for side in (1, -1):
        vehicle.add(cylinder(0.1, 0.05), (side * 0.17, 0, 0.35))  # engine covers
        vehicle.add(box(0.04, 0.04, 0.85), (side * 0.12, -0.78 * half, 0.68), turn(0, -0.4))
    return 2 * (half + radius), 0.8


def _add_scenery(vehicle, rng, length, width):
    ground = -0.06 * (vehicle.layout == Layout.TRACKED)
    floor = rng.integers(4)
    if floor == 1:
        vehicle.add(box(8 * length, 8 * length, 0), (0, 0, ground), role="scenery")
        vehicle.add(box(8 * length, 0, 2 * length), (0, 1.5 * length, length), role="scenery")
    if floor == 2:  # a turntable
        vehicle.add(cylinder(0.8 * length, 0.3, 32), (0, 0, ground - 0.15), UPRIGHT, role="scenery")
    for _ in range(rng.choice([0, 3])):
        x, y = rng.choice([-1, 1]) * (width / 2 + rng.uniform(1, 2.5)), rng.uniform(-0.6, 0.6) * length
        prop, height, pose = [
            (cylinder(0.3, 0.9), 0.45, UPRIGHT),
            (box(0.6, 0.6, 0.6), 0.3, None),
            (torus(0.25, 0.09), 0.34, turn(2, rng.uniform(0, 3))),
        ][rng.integers(3)]
        vehicle.add(prop, (x, y, ground + height), pose, role="scenery")

"""Seeded tanks, two-wheelers, trailers and solid axles, with the role of each part. -Y is forward."""

import numpy as np
from generated_vehicles import END_ON, UPRIGHT, Generated, wheel_meshes
from solids import arch, band, box, cylinder, merged, placed, prism, torus, turn


def rod(start, end, radius, sides=8):
    start, end = np.array(start, dtype=float), np.array(end, dtype=float)
    length = np.linalg.norm(end - start)
    axes = np.linalg.qr(np.c_[(end - start) / length, np.eye(3)])[0]
    return placed(cylinder(radius, length, sides), (start + end) / 2, axes)


def block(x, y, z):
    """A box that is `x` wide, between the ends of the ranges `y` and `z`."""
    return placed(box(x, y[1] - y[0], z[1] - z[0]), (0, np.mean(y), np.mean(z)))


def move(vehicle, matrix, about, roles=None):
    for part, role in zip(vehicle.parts, vehicle.roles, strict=True):
        if roles is None or role in roles:
            part.vertices = (part.vertices - about) @ matrix.T + about


def two_wheeler(rng, style, steer=0.0, lean=0.0):
    """`style` is "bicycle", "naked" or "faired". The truth is in `.rake` and `.trail`."""
    bike, pedalled = Generated(), style == "bicycle"
    radius = rng.uniform(0.31, 0.36)
    half, tyre = (rng.uniform(0.52, 0.58), 0.04) if pedalled else (rng.uniform(0.68, 0.8), 0.13)
    bike.rake, offset = np.radians(rng.uniform(16, 20) if pedalled else rng.uniform(22, 33)), 0.035
    bike.trail = (radius * np.sin(bike.rake) - offset) / np.cos(bike.rake)
    spokes = [rod((0, 0, 0), turn(0, k * np.pi / 6) @ (0, 0, radius - 0.03), 0.002, 4) for k in range(12)]
    wire = ([torus(radius - 0.02, 0.02, 32, 8), merged(spokes), cylinder(0.025, 0.07)], [])
    for y in (-half, half):
        meshes = wire if pedalled else wheel_meshes(rng, radius, tyre, rng.choice(["plain", "detailed"]))
        bike.add_wheel((meshes[0], []), (0, y, radius), radius)
    hub, raked = np.array([0, -half, radius]), turn(0, -bike.rake)

    def on_fork(x, back, up):
        return hub + raked @ (x, back, up)

    top, leg = radius + rng.uniform(0.25, 0.4), tyre / 2 + 0.035
    head = on_fork(0, offset, top - 0.1)
    for x in (leg, -leg):
        if pedalled:
            bike.add(rod(on_fork(x, 0, 0), on_fork(x, 0, radius + 0.05), 0.012), role="fork")
        else:
            bike.add(rod(on_fork(x, 0, -0.02), on_fork(x, 0, 0.33), 0.028), role=("carried", 0))
            bike.add(rod(on_fork(x, 0, 0.25), on_fork(x, 0, top), 0.02), role="fork")
    bike.add(box(2 * leg + 0.05, 0.09, 0.02), on_fork(0, 0.02, radius + 0.06), raked, "fork")
    bike.add(rod(on_fork(0, offset, radius + 0.07), on_fork(0, offset, top), 0.022), role="fork")
    bike.add(cylinder(0.012, 0.66, 8), on_fork(0, offset, top + 0.02), role="fork")
    if pedalled:
        crank, seat, rear = (0, 0.12, 0.28), (0, 0.28, 0.85), (0, half, radius)
        for start, end in ((head, seat), (head, crank), (crank, seat)):
            bike.add(rod(start, end, 0.017))
        for start in (crank, seat):
            for x in (0.055, -0.055):
                bike.add(rod(start, np.add(rear, (x, 0, 0)), 0.008))
        bike.add(box(0.14, 0.26, 0.04), (0, 0.3, 0.9))
    else:
        bike.add(arch(radius + 0.03, tyre + 0.02, -0.9, 0.7), hub, role=("carried", 0))
        bike.add(block(0.34, (-0.3, 0.18), (0.2, 0.62)))
        bike.add(prism([(head[1] + 0.1, 0.66), (0.2, 0.64), (0.2, 0.85), (head[1] + 0.12, 0.9)], 0.3))
        bike.add(block(0.24, (0.2, half + 0.25), (0.78, 0.86)))
        bike.add(rod(head, (0, 0.2, 0.55), 0.03))
        bike.add(rod((0.2, 0.1, 0.3), (0.22, half + 0.25, 0.55), 0.045))  # the silencer
        for x in (0.11, -0.11):
            bike.add(rod((x, 0.2, radius + 0.07), (x, half + 0.04, radius), 0.025, 4), role="swing arm")
            bike.add(rod((x, half - 0.12, radius + 0.03), (x, half - 0.25, 0.8), 0.02), role="link")
        lamp = on_fork(0, -0.27 if style == "faired" else -0.1, top - 0.1)
        bike.add(cylinder(0.07, 0.08), lamp, END_ON, "body" if style == "faired" else "fork")
    if style == "faired":
        outline = [(lamp[1] - 0.05, 0.74), (-0.3, 0.7), (0.15, 0.3), (0.15, 0.8), (lamp[1], lamp[2] + 0.05)]
        bike.add(prism(outline, 0.42))
    move(bike, raked @ turn(2, steer) @ raked.T, head, ["fork", ("carried", 0), ("spinning", 0)])
    move(bike, turn(1, lean), np.zeros(3))
    return bike


def tank(rng, belt, has_wheels=True):
    """`belt` is "band", "links" or "slab"."""
    vehicle = Generated()
    count, radius, lane = int(rng.integers(4, 7)), rng.uniform(0.3, 0.4), rng.uniform(1.1, 1.4)
    half, skin = (count - 1) * radius * 1.15, 0.06
    ends = [(side * (half + 2.2 * radius), skin + rng.uniform(1.7, 2.1) * radius) for side in (-1, 1)]
    centres = np.array([*ends, (-half, radius + skin), (half, radius + skin)])
    around = np.array([(np.cos(angle), np.sin(angle)) for angle in (np.arange(24) + 0.5) * np.pi / 12])
    nearest = centres[np.argmax(around @ centres.T, axis=1)]
    inner, outer = nearest + around * radius, nearest + around * (radius + skin)
    mesh = band(outer, inner, 0.5) if belt == "band" else prism(outer, 0.5)
    if belt == "links":
        loop = np.r_[inner + outer, (inner + outer)[:1]] / 2
        run = np.r_[0, np.cumsum(np.linalg.norm(np.diff(loop, axis=0), axis=1))]
        pins = np.array([np.interp(np.linspace(0, run[-1], 61), run, column) for column in loop.T]).T
        link = merged([box(0.5, 0.8 * run[-1] / 60, skin), placed(box(0.04, 0.05, 0.06), (0.21, 0, skin))])
        poses = zip((pins[1:] + pins[:-1]) / 2, np.diff(pins, axis=0), strict=True)
        mesh = merged([placed(link, (0, *at), turn(0, np.arctan2(*step[::-1]))) for at, step in poses])
    for y in np.linspace(-half, half, count) if has_wheels else ():
        for x in (lane, -lane):
            vehicle.add_wheel(([cylinder(radius, 0.3, 16)], []), (x, y, radius + skin), radius)
    for side in (1, -1):
        vehicle.add(mesh, (side * lane, 0, 0), np.diag([side, 1, 1]), "belt")
        vehicle.add(block(0.56, (ends[0][0], ends[1][0]), (3.5 * radius, 3.6 * radius)), (side * lane, 0, 0))
        for y, z in ends if has_wheels else ():
            vehicle.add(cylinder(radius, 0.3, 12), (side * lane, y, z), role="idler")
    vehicle.add(block(2 * lane - 0.55, (ends[0][0], ends[1][0]), (radius, 4 * radius)))
    vehicle.add(cylinder(0.8, 0.6), (0, 0, 4 * radius + 0.3), UPRIGHT)
    vehicle.add(cylinder(0.07, 2.5), (0, -2, 4 * radius + 0.35), END_ON)
    vehicle.gauge = 2 * lane
    return vehicle


def _axles(vehicle, rng, places, half_track, radius):
    meshes = wheel_meshes(rng, radius, 0.65 * radius, rng.choice(["plain", "detailed"]))[0]
    for y in places:
        vehicle.add_axle((meshes, []), half_track, y, radius)


def add_car(vehicle, rng):
    """Returns where its tow ball is."""
    length, radius = rng.uniform(4, 5), rng.uniform(0.3, 0.36)
    _axles(vehicle, rng, (-0.82 * length, -0.2 * length), 0.78, radius)
    vehicle.add(block(1.75, (-length, 0), (0.25, 0.85)))
    vehicle.add(prism([(-0.72 * length, 0.85), (0, 0.85), (-0.1, 1.5), (-0.55 * length, 1.5)], 1.6))
    vehicle.add(rod((0, -0.2, 0.38), (0, 0.16, 0.4), 0.025))
    return np.array([0, 0.16, 0.45])


def add_box_trailer(vehicle, rng, ball, role="body", axles=1, jockey=False):
    """Returns where its own tow ball would be."""
    start, length = ball[1] + rng.uniform(1, 1.4), rng.uniform(2, 3) + axles
    middle, radius = start + 0.55 * length, rng.uniform(0.27, 0.33)
    _axles(vehicle, rng, middle + 0.75 * (np.arange(axles) - (axles - 1) / 2), 0.9, radius)
    vehicle.add(block(1.55, (start, start + length), (0.42, rng.choice([0.9, 2.3]))), role=role)
    for x in (0.55, -0.55):
        vehicle.add(rod(ball, (x, start + 0.2, 0.45), 0.035, 4), role=role)
    if jockey:
        vehicle.add(cylinder(0.1, 0.06), (0, ball[1] + 0.45, 0.1), role=role)
        vehicle.add(rod((0, ball[1] + 0.45, 0.2), (0, ball[1] + 0.45, 0.7), 0.02), role=role)
    return np.array([0, start + length + 0.1, 0.45])


def add_tractor(vehicle, rng, rails_to=None):
    """Returns the top of its fifth wheel."""
    wheelbase = rng.uniform(3.6, 4.6)
    driven = [[0.0], [-0.65, 0.65]][rng.integers(2)]
    _axles(vehicle, rng, [-wheelbase, *driven], 1.05, 0.5)
    vehicle.add(block(2.4, (-wheelbase - 1.2, -wheelbase + 1.1), (1.05, rng.uniform(2.9, 3.7))))
    for x in (0.4, -0.4):
        rail = block(0.08, (-wheelbase - 1.1, rails_to or driven[-1] + 0.6), (0.7, 0.98))
        vehicle.add(rail, (x, 0, 0), role="shared" if rails_to else "body")
        vehicle.add(rod((2.2 * x, -wheelbase + 1, 0.6), (2.2 * x, -1.4, 0.6), 0.28, 12))
    vehicle.add(cylinder(0.45, 0.16), (0, -0.2, 1.08), UPRIGHT)
    return np.array([0, -0.2, 1.18])


def add_semi_trailer(vehicle, rng, pin, role="body", length=11.0):
    nose, count = pin[1] - rng.uniform(0.9, 1.3), int(rng.integers(1, 4))
    tail = nose + length
    _axles(vehicle, rng, tail - 1.4 - 1.3 * np.arange(count)[::-1], 1.05, 0.5)
    height = rng.choice([0.25, 2.7])
    for start in np.linspace(nose, tail, 4)[:-1]:  # in sections, so that no one piece is the trailer
        vehicle.add(block(2.5, (start, start + length / 3 - 0.002), (pin[2], pin[2] + height)), role=role)
    vehicle.add(rod(pin - (0, 0, 0.08), pin, 0.04), role="pin")
    for x in (0.45, -0.45):
        vehicle.add(block(0.1, (pin[1] + 2.4, tail), (0.75, pin[2] - 0.002)), (x, 0, 0), role=role)
        vehicle.add(block(0.12, (pin[1] + 2.6, pin[1] + 2.72), (0.3, 1.1)), (1.5 * x, 0, 0), role=role)


def off_roader(rng, springs):
    """`springs` is "coil" or "leaf" for two beams, or "wishbone" for half shafts and no beam."""
    vehicle = Generated()
    radius, half, track = rng.uniform(0.38, 0.5), rng.uniform(1.2, 1.5), rng.uniform(0.8, 0.95)
    _axles(vehicle, rng, (-half, half), track, radius)
    floor, role = radius + 0.42, "body" if springs == "wishbone" else "beam"
    vehicle.add(block(1.3, (-half - 0.6, half + 0.8), (floor, floor + 0.5)))
    vehicle.add(prism([(-0.6, floor + 0.5), (half + 0.8, floor + 0.5), (half + 0.8, 2), (-0.2, 2)], 1.25))
    vehicle.add(box(0.3, 0.5, 0.25), (0, 0, floor - 0.1))
    for y in (-half, half):
        vehicle.add(box(0.24, 0.22, 0.22), (0, y, radius), role=role)
        if springs != "wishbone":
            vehicle.add(cylinder(0.045, 2 * track - 0.3, 8), (0, y, radius), role=role)
            vehicle.add(rod((0, 0.9 * y, radius), (0, 0.15 * y, floor - 0.12), 0.025), role="link")
        for x in (1, -1):
            foot, top = (0.5 * x, y, radius + 0.04), (0.45 * x, y, floor + 0.05)
            if springs == "wishbone":
                vehicle.add(rod((0.11 * x, y, radius), ((track - 0.2) * x, y, radius), 0.018))
            elif springs == "leaf":
                vehicle.add(box(0.06, 1.1, 0.04), (0.5 * x, y, radius + 0.07), role=role)
            else:
                vehicle.add(rod(foot, top, 0.06), role="link")
                vehicle.add(rod(foot, np.add(top, np.subtract(top, foot) * 0.1), 0.015), role="link")
                vehicle.add(rod((0.4 * x, y, radius - 0.06), (0.35 * x, 0.3 * y, floor), 0.02), role="link")
    return vehicle

"""Cars, grounds and measurements that the simulator's tests share."""

import dataclasses

import numpy as np

from skidpad import sim

G = 9.81
RADIUS, WHEELBASE, TRACK, MASS, HEIGHT = 0.35, 2.6, 1.6, 1200.0, 0.5
BODY = sim.box_corners() * (1.8, 4.2, 1.1) + (0, 0, 0.8)


def wheels_at(*ys, track=TRACK, radius=RADIUS):
    return [sim.Wheel(hub=(x, y, radius), radius=radius) for y in ys for x in (track / 2, -track / 2)]


def bare_car(**values):
    """The base car with default fields and no losses to air or rolling, as closed forms assume."""
    wheels = [dataclasses.replace(w, axle=i // 2) for i, w in enumerate(wheels_at(-1.3, 1.3))]
    car = sim.Vehicle(wheels, [sim.AxleSettings(steered=True), sim.AxleSettings()])
    return tuned(car, **{"drag_area": 0, "rolling_resistance": 0, "stability": False} | values)


def sized_car(kind=sim.Kind.ROAD_CAR, wheels=None, body=BODY, **values):
    return tuned(sim.sized_vehicle(wheels or wheels_at(-1.3, 1.3), body, kind), **values)


def tuned(car, **values):
    """Sets each value on whichever of the car's settings has such a field."""
    groups = [car.body, car.controller, car.start, *car.axles, *car.wheels]
    for name, value in values.items():
        owners = [car] if hasattr(car, name) else [group for group in groups if hasattr(group, name)]
        assert owners, name
        for owner in owners:
            setattr(owner, name, value)
    return car


def quaternion(axis, degrees):
    half = np.radians(degrees) / 2
    return (np.cos(half), *np.sin(half) * np.divide(axis, np.linalg.norm(axis)))


def compose(a, b):
    return (
        a[0] * b[0] - np.dot(a[1:], b[1:]),
        *(a[0] * np.array(b[1:]) + b[0] * np.array(a[1:]) + np.cross(a[1:], b[1:])),
    )


def rotate(q, v):
    q = np.asarray(q)
    twice = 2 * np.cross(q[..., 1:], v)
    return v + q[..., :1] * twice + np.cross(q[..., 1:], twice)


def matrix(q=(1, 0, 0, 0), at=(0, 0, 0)):
    result = np.eye(4)
    result[:3, :3], result[:3, 3] = rotate(q, np.eye(3)).T, at
    return result


def grid(height, size=200.0, cells=200):
    x, y = np.meshgrid(*[np.linspace(-size / 2, size / 2, cells + 1)] * 2, indexing="ij")
    index = np.arange(x.size).reshape(x.shape)
    a, b, c, d = index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]
    return sim.TriangleMesh(np.stack([x, y, height(x, y) + 0 * x], -1), np.stack([a, b, c, a, c, d], -1))


def plane(grip=1.0, size=8000.0, **pose):
    return sim.Placement(
        grid(lambda x, y: 0, size, 1), matrix(**pose), [sim.Surface(grip=grip)], name="Plane"
    )


def hills(**pose):
    return sim.Placement(grid(lambda x, y: 1.2 * np.sin(x / 13) * np.sin(y / 11), 600, 300), matrix(**pose))


def block(size, name="Block", **pose):
    faces = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
    mesh = sim.TriangleMesh(sim.box_corners() * size, faces[:, [0, 1, 2, 0, 2, 3]])
    return sim.Placement(mesh, matrix(**pose), name=name)


def keyed(**curves):
    """Intent from constants and from functions of time."""

    def intent(times):
        rows = np.zeros((len(times), 1), sim.INTENT)
        rows["gear"] = rows["left_ratio"] = rows["right_ratio"] = 1
        for name, curve in curves.items():
            rows[name][:, 0] = curve(times) if callable(curve) else curve
        return rows

    return intent


def drive(cars, seconds, *pieces, rate=60, solver=None, gravity=(0, 0, -G), **intent):
    simulation = sim.Simulation(
        cars if isinstance(cars, list) else [cars], sim.Ground(pieces), solver, gravity
    )
    return simulation.run(np.arange(round(seconds * rate) + 1) / rate, keyed(**intent))


def axis(recording, local, vehicle=0):
    return rotate(recording.orientation[:, vehicle], np.array(local, float))


def point(recording, local, vehicle=0):
    return recording.position[:, vehicle] + axis(recording, local, vehicle)


def heading(recording):
    """Radians turned to the right."""
    nose = axis(recording, (0, -1, 0))
    return np.unwrap(np.arctan2(-nose[:, 0], -nose[:, 1]))


def roll(recording):
    """Positive with the left side up."""
    return np.arcsin(axis(recording, (1, 0, 0))[:, 2])


def rate_of(recording, values):
    return np.gradient(values, recording.times, axis=0)


def speed(recording):
    return recording.drive["speed"][:, 0]


def path_length(points):
    return np.linalg.norm(np.diff(points, axis=0), axis=1).sum()


def hub_path(recording, car, wheel):
    return (
        point(recording, car.wheels[wheel].hub)
        + axis(recording, (0, 0, 1)) * recording.travel[:, wheel, None]
    )

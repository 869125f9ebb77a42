"""Cameras on simulated drives, judged by projecting the vehicle and by the ground's own formula."""

import dataclasses
import itertools

import numpy as np
import pytest
from machines import bike, box, semi, tank
from scenes import block, grid, keyed, plane, point, rotate, sized_car, tuned, wheels_at

from skidpad import sim
from skidpad.geometry.cameras.chase import SWING, Freelook
from skidpad.geometry.cameras.clearance import Scenery
from skidpad.geometry.cameras.fitting import LENSES, fitted, operator_for
from skidpad.geometry.cameras.poses import looking
from skidpad.geometry.cameras.settings import CameraKind, ChaseSettings, MountSettings, TracksideSettings
from skidpad.geometry.cameras.smoothing import Lag
from skidpad.geometry.cameras.subject import UP, Subject, bounds

CHASE, BONNET, WHEEL, TRACKSIDE = CameraKind
TRAINS = {
    "car": lambda: [sized_car(start_speed=15)],
    "toy": lambda: [tuned(sized_car().resized(0.04), start_speed=2, top_speed=4)],
    "bus": lambda: [
        sized_car(sim.Kind.TRUCK, wheels_at(-3, 3, track=2.1, radius=0.5), box((2.5, 12, 3), (0, 0, 1.9)))
    ],
    "bike": lambda: [bike(start_speed=15)],
    "tank": lambda: [tank()],
    "semi": lambda: semi(start_speed=8),
}


class Shoot:
    def __init__(self, train, seconds, *pieces, rate=24, spin=0, **intent):
        self.train, self.simulation = train, sim.Simulation(train, sim.Ground(pieces))
        self.simulation.state.bodies["spin"][0, 2] = spin
        self.recording = self.simulation.run(np.arange(round(seconds * rate) + 1) / rate, keyed(**intent))

    def film(self, kind, rows=(slice(None),), **values):
        subject = Subject(self.train, range(len(self.train)))
        self.settings = dataclasses.replace(fitted(kind, subject), **values)
        scenery = Scenery(self.simulation.ground, self.simulation.model.bodies["floor"][0])
        operator = operator_for(self.settings, subject, scenery)
        parts = [operator.film(subject.follow(self.recording, part)) for part in rows]
        self.position, self.turn = (np.concatenate([part[i] for part in parts]) for i in (0, 1))
        self.lens = LENSES[kind] / 36 if parts[0].lens is None else np.concatenate([p.lens for p in parts])
        return self

    def on_screen(self, points):
        """From -1 to 1 across a 16:9 picture."""
        seen = rotate(self.turn * (1, -1, -1, -1), points - self.position)
        assert (seen[..., 2] < 0).all()
        return seen[..., :2] / -seen[..., 2:] * np.reshape(self.lens, (-1, 1)) * (2, 32 / 9)

    def corners(self):
        boxes = (itertools.product(*bounds(vehicle).T) for vehicle in self.train)
        points = [point(self.recording, corner, i) for i, corners in enumerate(boxes) for corner in corners]
        return self.on_screen(np.array(points))

    def pan_rate(self):
        forward = rotate(self.turn, np.array((0, 0, -1.0)))
        return np.abs(
            np.diff(np.unwrap(np.arctan2(forward[:, 1], forward[:, 0]))) / np.diff(self.recording.times)
        )


@pytest.mark.parametrize("name", TRAINS)
def test_untouched_cameras_frame_any_vehicle(name):
    shoot = Shoot(TRAINS[name](), 10, plane(), throttle=0.6, steer=lambda t: 0.5 * np.sin(t))
    for kind in (CHASE, TRACKSIDE):
        corners = shoot.film(kind).corners()
        assert np.abs(corners).max() < 1
        assert np.ptp(corners, axis=0).max(axis=1).min() > 0.4  # a fifth of the picture
        assert np.abs(rotate(shoot.turn, np.array((1.0, 0, 0)))[:, 2]).max() < 1e-9  # a level horizon
    hub = min(
        (wheel.hub for wheel in shoot.train[0].wheels if wheel.hub[2] < 1.1 * wheel.radius),
        key=lambda hub: (hub[1], -hub[0]),
    )
    assert np.abs(shoot.film(WHEEL).on_screen(point(shoot.recording, hub))).max() < 0.7
    for kind in (BONNET, WHEEL):
        assert shoot.film(kind).position[:, 2].min() >= shoot.settings.min_height_from_ground - 1e-9
        assert np.abs(shoot.on_screen(point(shoot.recording, (0, -1000, 0)))).max() < 0.8  # the road ahead


@pytest.mark.parametrize("seed", range(6))
def test_no_camera_goes_under_rough_ground(seed):
    a, b, c = np.random.default_rng(seed).uniform((1, 4, 4), (3, 8, 8))

    def height(x, y):
        return a * (1 - np.cos(y / b)) * np.cos(x / c)

    car = sized_car(start_speed=20, position=(0, 0, 0.5), recover_after=0.5)
    hills = sim.Placement(grid(height, 300, 400))
    # Hills often stand on a floor, which a ray straight down finds from inside them.
    shoot = Shoot([car], 8, hills, plane(at=(0, 0, -7)), throttle=1, steer=lambda t: np.sin(t + seed))
    for kind, values in ((CHASE, {}), (CHASE, {"height": -3, "distance": 15}), (WHEEL, {}), (TRACKSIDE, {})):
        x, y, z = shoot.film(kind, **values).position.T
        assert (z - height(x, y)).min() > getattr(shoot.settings, "min_height_from_ground", 0.3) - 0.03


def test_it_stays_under_a_roof_and_inside_a_wall_and_ignores_a_post():
    roof, wall = block((30, 40, 0.2), at=(0, -40, 2.0)), block((30, 1, 9), at=(0, 5, 4))
    shoot = Shoot([sized_car(start_speed=15)], 4, plane(), roof, wall, throttle=0.5).film(CHASE)
    _, y, z = shoot.position.T
    assert y.max() < 4.5 and z[(y < -20) & (y > -60)].max() < 1.9 and z.min() > 1
    clear, posted = (
        Shoot([sized_car()], 0.1, plane(), *post).film(CHASE).position
        for post in ([], [block((0.1, 0.1, 5), at=(0, 4, 2))])
    )
    assert np.allclose(clear, posted)


@pytest.mark.parametrize("spin", [2, 3, 6, -12])
def test_it_does_not_whip_in_a_spin(spin):
    shoot = Shoot([sized_car(start_speed=25)], 4, plane(grip=0.15), spin=spin, brake=1, handbrake=True)
    assert np.abs(shoot.film(CHASE).corners()).max() < 1
    assert shoot.pan_rate().max() < np.radians(30)
    assert shoot.film(BONNET).pan_rate().max() > 0.9 * abs(spin)  # it did spin


def test_its_swing_is_limited_and_it_stays_behind_in_reverse():
    shoot = Shoot([tank()], 6, plane(), steer=1).film(CHASE, spin_yaw_threshold=0.5)
    assert shoot.pan_rate().max() < 1.1 * SWING * 0.5
    shoot = Shoot([sized_car()], 5, plane(), throttle=-1).film(CHASE)
    assert (shoot.position[:, 1] > shoot.recording.position[:, 0, 1] + 5).all()


def test_pushback_and_look_ahead_are_as_set():
    shoot = Shoot([sized_car(start_speed=20, drag_area=0, rolling_resistance=0)], 1, plane())
    shoot.film(CHASE, distance=8, height=2, speed_pushback=3, speed_reference=40, look_ahead_distance=6)
    middle = point(shoot.recording, bounds(shoot.train[0]).mean(axis=0))
    assert np.allclose(shoot.position - middle, (0, 9.5, 2), atol=0.05)
    aim = middle + np.array((0, -3, shoot.settings.look_height_offset))
    assert np.abs(shoot.on_screen(aim)).max() < 0.01


@pytest.mark.parametrize("kind", [CHASE, WHEEL, TRACKSIDE])
def test_one_sample_at_a_time_films_like_all_at_once(kind):
    shoot = Shoot([sized_car(start_speed=15)], 6, plane(), throttle=1, steer=lambda t: np.sin(t) / 2)
    position, turn = shoot.film(kind).position, shoot.turn
    shoot.film(kind, [slice(row, row + 1) for row in range(len(position))])
    if kind == TRACKSIDE:  # live, it has to guess the way
        assert np.abs(shoot.corners()).max() < 1 and 1 < len(np.unique(shoot.position, axis=0)) < 5
        return
    assert np.allclose(shoot.position, position) and np.allclose(np.abs((shoot.turn * turn).sum(axis=1)), 1)


@pytest.mark.parametrize(
    ("kind", "declaration"), [(CHASE, ChaseSettings), (WHEEL, MountSettings), (TRACKSIDE, TracksideSettings)]
)
def test_every_field_changes_the_picture(kind, declaration):
    shoot = Shoot([sized_car(start_speed=20)], 5, plane(), throttle=1, steer=lambda t: np.sin(2 * t))
    before, settings = shoot.film(kind).corners() if kind != WHEEL else shoot.film(kind).turn, shoot.settings
    for spec in (spec for spec in sim.fields.specs(declaration) if not spec.section):
        value = {"min_height_from_ground": 3, "level_horizon": 1, "spin_yaw_threshold": 0.2}.get(
            spec.name, np.multiply(getattr(settings, spec.name), 0.4)
        )
        shoot.film(kind, **{spec.name: value})
        assert not np.allclose(shoot.turn if kind == WHEEL else shoot.corners(), before), spec.name


def test_freelook_keeps_to_its_fields():
    look, settings = (
        Freelook(),
        ChaseSettings(freelook_max_yaw=1, freelook_max_pitch=0.5, freelook_sensitivity=2),
    )
    look.turn(dataclasses.replace(settings, enable_freelook=False), 50, 50)
    look.turn(settings, 50, 0)
    assert (look.yaw, look.pitch) == (-0.5, 0)
    look.turn(settings, 1e4, -1e4)
    for speed, left in ((0, 1), (1, 0.8**10), (5, 0)):
        look.recentre(dataclasses.replace(settings, freelook_recenter_speed=speed), 1)
        assert (look.yaw, look.pitch) == pytest.approx((-left, left / 2))


def test_the_filter_and_the_aim_against_closed_forms():
    random = np.random.default_rng(1)
    elapsed = np.concatenate(([0], random.uniform(0, 0.2, 99)))
    times = np.cumsum(elapsed)
    assert Lag(0.7).smoothed(3 * times, elapsed) == pytest.approx(3 * (times + 0.7 * np.expm1(-times / 0.7)))
    forward = np.vstack((random.normal(size=(200, 3)), np.eye(3), -np.eye(3)))
    aimed = rotate(looking(forward, UP), np.array((0, 0, -1.0)))
    assert aimed == pytest.approx(forward / np.linalg.norm(forward, axis=1)[:, None], abs=1e-9)

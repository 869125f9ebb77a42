"""The ground's index, surfaces and contact geometry, against slow plain versions."""

from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scenes import G, bare_car, block, drive, grid, matrix, plane, quaternion, rate_of, sized_car, speed

from skidpad import sim
from skidpad.sim.bodies.convex import Cloud, closest
from skidpad.sim.ground.query import Triangle, set_corners
from skidpad.sim.records import table
from skidpad.sim.vehicle.footprint import MIN_LEAN, Tread, is_sideways, lower_wheel

seeds = st.integers(0, 2**32 - 1)


def plain_raycast(corners, origin, direction):
    a, b, c = corners.transpose(1, 0, 2)
    systems = np.stack([np.broadcast_to(-direction, a.shape), b - a, c - a], axis=2)
    t, u, v = np.linalg.solve(systems, (origin - a)[..., None])[..., 0].T
    return t[(t >= 0) & (u >= 0) & (v >= 0) & (u + v <= 1)].min(initial=np.inf)


@settings(max_examples=25)
@given(seeds)
def test_rays_find_what_a_plain_search_finds(seed):
    rng = np.random.default_rng(seed)
    placements, world = [], []
    for _ in range(rng.integers(1, 4)):
        count = rng.integers(1, 500)
        corners = (rng.normal(size=(count, 1, 3)) * 3 + rng.normal(size=(count, 3, 3))).astype(np.float32)
        mesh = sim.TriangleMesh(corners, np.arange(3 * count))
        for _ in range(rng.integers(1, 8)):
            pose = np.eye(4)
            pose[:3] = rng.normal(size=(3, 4)) * (1, 1, 1, 8)
            placements.append(sim.Placement(mesh, pose))
            world.append(corners @ pose[:3, :3].T + pose[:3, 3])
    ground = sim.Ground(placements)
    for origin, direction in rng.normal(size=(6, 2, 3)):
        hit = ground.raycast(origin * 5, direction)
        expected = plain_raycast(np.concatenate(world), origin * 5, direction / np.linalg.norm(direction))
        assert (hit.distance if hit else np.inf) == pytest.approx(expected)


@given(seeds)
def test_convex_distance_is_the_widest_gap_between_the_clouds(seed):
    rng = np.random.default_rng(seed)
    a, b = rng.normal(size=(rng.integers(1, 20), 3)), rng.normal(size=(3, 3)) + rng.normal(size=3) * 2
    clouds = [
        Cloud(first, first + len(points), tuple(points.mean(0)), 1.0, (0.0, 0.0, 0.0), 0.0, 9.0)
        for first, points in ((0, a), (len(a), b))
    ]
    gap = np.array(closest(np.concatenate([a, b]), *clouds, (0.0, 0.0, 0.0), np.inf)[0])
    directions = np.concatenate([rng.normal(size=(3000, 3)), [gap + 1e-200]])
    directions /= np.abs(directions).max(axis=1, keepdims=True)
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    widest = ((a @ directions.T).min(0) - (b @ directions.T).max(0)).max()
    assert np.linalg.norm(gap) == pytest.approx(max(widest, 0), abs=1e-5)


@given(seeds)
def test_a_wheel_rests_on_a_triangle_where_dense_samples_of_it_say(seed):
    rng = np.random.default_rng(seed)
    corners = rng.normal(size=(3, 3)) * (0.2, 0.2, 0.03)
    pool = table(Triangle, 1).view(np.recarray)
    set_corners(pool[0], *map(tuple, corners), False)
    tread = Tread(0.5, 0.5, 0.15, 0.2, 9.0)
    rest, found, _ = lower_wheel(
        pool,
        SimpleNamespace(first=0, count=1, front=-9, back=9),
        0,
        (0.0, 0.0, 0.0),
        tuple(map(tuple, np.eye(3))),
        tread,
        -9.0,
    )
    u, v = (part.ravel() for part in np.meshgrid(*[np.linspace(0, 1, 300)] * 2))
    x, y, z = (np.stack([1 - u, u * (1 - v), u * v], axis=1) @ corners).T
    under = (np.abs(x) <= 0.15) & (y**2 < 0.25 * (1 - MIN_LEAN**2))
    expected = (z[under] + np.sqrt(0.25 - y[under] ** 2)).max(initial=-9)
    if expected > 0.2 and not is_sideways(pool[0].normal * np.sign(pool[0].normal[2])):
        assert found == 0
        assert rest.height == pytest.approx(expected, abs=0.006)


def grip_along(*pieces):
    """The friction that a sliding car meets at each place along -Y."""
    result = drive(bare_car(start_speed=40, inertia=0), 2, *pieces, brake=1)
    return lambda distance: np.interp(
        distance, -result.position[:, 0, 1], -rate_of(result, speed(result)) / G
    )


def test_editing_a_small_mesh_copies_no_large_one_and_leaves_earlier_grounds_whole():
    rng = np.random.default_rng(3)
    corners = rng.uniform(-9, 9, (400, 3, 3)) * (1, 1, 0.01)
    terrain = sim.Placement(sim.TriangleMesh(corners, np.arange(1200)), name="terrain")
    grounds = []
    for height in range(1, 150):
        road = sim.TriangleMesh([(20, -1, height), (22, -1, height), (21, 1, height)], [(0, 1, 2)])
        grounds.append(sim.Ground([sim.Placement(road), terrain]))
    assert np.shares_memory(grounds[0].arrays.triangles, grounds[9].arrays.triangles)
    assert max(len(ground.arrays.triangles) for ground in grounds) <= 1.25 * 401
    below = plain_raycast(corners, np.array([0, 0, 200.0]), np.array([0, 0, -1.0]))
    for height, ground in enumerate(grounds, 1):
        assert ground.raycast((21, 0, 200), (0, 0, -1)).point[2] == pytest.approx(height)
        assert ground.raycast((0, 0, 200), (0, 0, -1)).distance == pytest.approx(below)


def test_surfaces_by_piece():
    grip = grip_along(plane(0.3, 60), plane(0.7, 60, at=(0, -60, 0)))
    assert [grip(20), grip(55)] == pytest.approx([0.3, 0.7], rel=0.02)


def test_surfaces_by_slot():
    flat = grid(lambda x, y: 0)
    mesh = sim.TriangleMesh(flat.vertices, flat.triangles, flat.vertices[flat.triangles[:, 0], 1] < -30)
    grip = grip_along(sim.Placement(mesh, surfaces=[sim.SURFACES["ICE"], sim.Surface(grip=0.9)]))
    assert [grip(20), grip(55)] == pytest.approx([0.1, 0.9], rel=0.02)


def test_painted_surfaces_blend_by_their_weights():
    mesh = grid(lambda x, y: 0, cells=4)
    paint = [(-mesh.vertices[:, 1] / 100, sim.Surface(grip=0.2))]
    grip = grip_along(plane(at=(0, 0, -5)), sim.Placement(mesh, paint=paint))
    assert [grip(25), grip(50)] == pytest.approx([0.8, 0.6], rel=0.02)


def test_a_very_dense_ground_drives_like_a_plain_one():
    dense = sim.Placement(grid(lambda x, y: 0, 12, 500), matrix())
    paths = [drive(sized_car(), 1.5, ground, throttle=0.5, steer=0.5).position for ground in (dense, plane())]
    assert paths[0] == pytest.approx(paths[1], abs=1e-5)


def test_with_nothing_beneath_it_each_vehicle_gets_its_own_floor():
    cars = [sized_car(position=(0, 0, 7)), sized_car(position=(50, 0, -3))]
    result = drive(cars, 5, block((2, 2, 2), at=(9, 0, 0)), throttle=0.3)
    assert result.position[-1, :, 2] == pytest.approx([7, -3], abs=0.01)
    assert result.wheels["contact"].all()


@pytest.mark.parametrize("depth", [0.25, 0.5, 1, 6])
def test_a_start_inside_the_ground_names_vehicle_and_ground(depth):
    with pytest.raises(sim.SkidpadError, match=r"Red Car.* starts inside the ground \(Plane\)"):
        sim.Simulation([sized_car(name="Red Car", position=(0, 0, -depth))], sim.Ground([plane()]))


@pytest.mark.parametrize("solid", [(0.5, 0.5, 9), (30, 30, 30)])
def test_a_start_inside_a_solid_is_refused(solid):
    with pytest.raises(sim.SkidpadError, match="Pillar"):
        sim.Simulation([sized_car()], sim.Ground([plane(at=(0, 0, -20)), block(solid, "Pillar")]))


def test_a_car_placed_level_on_a_slope_starts_settled_on_it():
    result = drive(sized_car(), 2, plane(q=quaternion((1, 1, 0), 8)), block((20, 20, 1), at=(0, 0, 4)))
    assert result.wheels["contact"].all()
    assert np.ptp(result.position, axis=0).max() < 1e-3


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"radius": 0}, "wheel 0: radius is 0"),
        ({"mass": float("nan")}, "mass is nan"),
        ({"brake_bias": 2}, "brake_bias is 2, outside its range of 0 to 1"),
        ({"drive": "SIDE"}, "drive must be one of ALL, FRONT, REAR"),
        ({"spring_rate": "soft"}, "axle 0: spring_rate must be a number"),
        ({"axle": 5}, "axle is 5"),
        ({"position": (0, np.inf, 0)}, "start pose"),
    ],
)
def test_a_bad_value_is_named(values, words):
    with pytest.raises(sim.SkidpadError, match=f"Van.*{words}"):
        sim.Simulation([sized_car(name="Van", **values)])


def test_intent_that_is_not_a_number_is_named():
    with pytest.raises(sim.SkidpadError, match="steer is not a number at 1 s"):
        drive(sized_car(), 2, steer=lambda t: np.where(t < 1, 0, np.nan))

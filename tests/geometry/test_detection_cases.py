"""Detection of one kind of awkward model at a time, each a change to a box on four cylinders."""

import numpy as np
import pytest
from disguises import joined, split_at_seams
from generated_vehicles import END_ON, Generated, generate, wheel_meshes
from hypothesis import given, settings
from hypothesis import strategies as st
from solids import arch, around, box, cylinder, lathe, merged, placed, torus, turn

from skidpad.geometry.detected import Layout, Part
from skidpad.geometry.detection import detect, fit_wheel
from skidpad.geometry.detection.arrays import components
from skidpad.sim import SkidpadError

RADIUS, WIDTH = 0.35, 0.22
HUBS = np.array([(x, y, RADIUS) for y in (-1.3, 1.3) for x in (0.8, -0.8)])
UP, FORWARD = np.array([0.0, 0, 1]), np.array([0.0, -1, 0])


def car(wheel=None, carried=(), **front_pose):
    vehicle = Generated()
    meshes = (wheel or [cylinder(RADIUS, WIDTH, 32)], carried)
    for hub in HUBS:
        vehicle.add_wheel(meshes, hub, RADIUS, **(front_pose if hub[1] < 0 else {}))
    vehicle.add(box(1.35, 4.2, 0.9), (0, 0, 0.8))
    return vehicle


def transformed(parts, matrix):
    return [Part(part.name, part.vertices @ matrix.T, part.triangles) for part in parts]


def points_of(selection, parts):
    return np.concatenate([parts[k].vertices[slice(None) if v is None else v] for k, v in selection.items()])


def assert_base_wheels(found):
    assert np.array([wheel.hub for wheel in found.wheels]) == pytest.approx(HUBS, abs=1e-3)
    assert [wheel.radius for wheel in found.wheels] == pytest.approx([RADIUS] * 4, abs=1e-3)
    assert (found.up @ UP, found.forward @ FORWARD) == pytest.approx((1, 1))


def test_whole_objects_are_selected_whole():
    found = detect(car().parts)
    assert_base_wheels(found)
    assert [wheel.spinning for wheel in found.wheels] == [{index: None} for index in range(4)]
    assert [wheel.width for wheel in found.wheels] == pytest.approx([WIDTH] * 4)
    assert not found.scenery and not found.steering_wheel


@settings(max_examples=25)
@given(st.floats(0.1, 2.4), st.integers(6, 40))
def test_wheels_of_any_width_and_any_number_of_sides(width, sides):
    found = detect(car([cylinder(RADIUS, width * RADIUS, sides)]).parts)
    assert np.array([wheel.hub for wheel in found.wheels]) == pytest.approx(HUBS, abs=1e-6)
    assert [wheel.radius for wheel in found.wheels] == pytest.approx([RADIUS] * 4, rel=0.05)


def test_a_flat_spot_does_not_tilt_a_cambered_and_steered_wheel():
    vertices, triangles = torus(0.25, 0.1, 48, 12)
    vertices[:, 0] += 0.02 * (vertices[:, 2] < -0.3) * (vertices[:, 0] > 0.01)
    vertices[:, 2] = np.maximum(vertices[:, 2], -0.33)
    vehicle = car([(vertices, triangles)], camber=np.radians(7.5), steer=np.radians(20))
    for wheel, (hub, axis, _) in zip(detect(vehicle.parts).wheels, vehicle.wheels, strict=True):
        assert wheel.axis == pytest.approx(axis, abs=1e-4)
        assert np.linalg.norm(np.cross(wheel.hub - hub, axis)) < 1e-4


def test_a_tyre_without_edge_loops_runs_true():
    steps = np.mgrid[:24, :96].reshape(2, -1) + np.random.default_rng(0).uniform(-0.4, 0.4, (2, 24 * 96))
    section, angle = 2 * np.pi * steps / [[24], [96]]
    radial = 0.25 + 0.1 * np.cos(section)
    vertices = np.c_[0.1 * np.sin(section), radial * np.sin(angle), radial * np.cos(angle)]
    vehicle = car([(vertices, torus(0.25, 0.1, 96, 24)[1])], camber=0.13, steer=0.35)
    for wheel, (hub, axis, _) in zip(detect(vehicle.parts).wheels, vehicle.wheels, strict=True):
        assert 2 * RADIUS * np.linalg.norm(wheel.axis - axis) < 1e-3
        assert 2 * np.linalg.norm(np.cross(wheel.hub - hub, axis)) < 1e-3


@pytest.mark.parametrize("has_loose_tyres", [False, True])
def test_wheels_welded_to_their_axle(has_loose_tyres):
    vehicle = car([torus(0.29, 0.06, 32, 8)]) if has_loose_tyres else car()
    radius = 0.24 if has_loose_tyres else RADIUS
    half = [(0.69, 0.04), (0.69, radius), (0.91, radius), (0.91, 0)]
    if not has_loose_tyres:
        del vehicle.parts[2:4]
    vehicle.add(lathe([(-x, r) for x, r in half[::-1]] + half, 32), (0, 1.3, RADIUS))
    found = detect(vehicle.parts)
    assert_base_wheels(found)
    axle = len(vehicle.parts) - 1
    assert [len(wheel.spinning[axle]) for wheel in found.wheels[2:]] == [4 * 32] * 2


def test_wheels_welded_to_the_body():
    vehicle = car()
    for hub in HUBS:  # a strut from a corner of the body to the middle of the wheel's inner face
        corner = (np.sign(hub[0]) * 0.675, np.sign(hub[1]) * 2.1, 0.35)
        face = hub - (np.sign(hub[0]) * WIDTH / 2, 0, 0)
        vehicle.add((np.array([corner, face, (0, 0, 0.4)]), np.array([[0, 1, 2]])))
    parts = [split_at_seams(joined(vehicle.parts))]
    found = detect(parts)
    assert_base_wheels(found)
    for wheel in found.wheels:
        assert np.ptp(points_of(wheel.spinning, parts), axis=0) == pytest.approx((WIDTH, 0.7, 0.7))
        assert len(wheel.spinning[0]) >= 3 * len(vehicle.parts[0].triangles)


def test_tyres_of_loose_segments():
    segment = placed(box(WIDTH, 0.08, 0.1), (0, 0, 0.298))
    assert_base_wheels(detect(car([merged(around(segment, 18))]).parts))


def test_tread_blocks_of_uneven_pitch():
    sizes = np.random.default_rng(0).uniform(0.02, 0.06, 24)
    blocks = [placed(box(WIDTH, size, 0.04), (0, 0, 0.329)) for size in sizes]
    tread = merged([placed(block, matrix=turn(0, k * np.pi / 12)) for k, block in enumerate(blocks)])
    found = detect(car([cylinder(0.31, WIDTH), tread]).parts)
    assert_base_wheels(found)
    assert found.wheels[0].spinning == {0: None, 1: None}


def test_a_tyre_cut_between_two_objects_by_an_exporter():
    vehicle = car([torus(0.25, 0.1, 96, 34)])
    whole = split_at_seams(joined(vehicle.parts[:4]))
    chunks = np.split(whole.vertices, [65_532])
    parts = [Part("Object", chunk, np.arange(len(chunk)).reshape(-1, 3), ["rubber"]) for chunk in chunks]
    found = detect([*parts, vehicle.parts[4]])
    assert_base_wheels(found)
    assert [list(wheel.spinning) for wheel in found.wheels] == [[0], [0], [0], [0, 1]]


def test_lettering_spins_and_a_caliper_with_its_bolts_does_not():
    spinning, _ = wheel_meshes(np.random.default_rng(0), RADIUS, WIDTH, "detailed")
    letters = [placed(box(0.004, 0.02 + 0.01 * k, 0.04), (0.11, 0.06 * k, 0.28)) for k in range(3)]
    caliper = [placed(box(0.06, 0.05, 0.12), (0, 0.13, 0)), placed(box(0.01, 0.01, 0.01), (0.03, 0.13, 0.03))]
    vehicle = car(spinning + letters, caliper)
    for number, wheel in enumerate(detect(vehicle.parts).wheels):
        for role in ("spinning", "carried"):
            assert set(getattr(wheel, role)) == {
                k for k, r in enumerate(vehicle.roles) if r == (role, number)
            }


@pytest.mark.parametrize("is_under_body", [False, True])
def test_a_cycle_wing_is_carried_and_a_wheel_arch_is_not(is_under_body):
    vehicle = car(carried=[arch(0.4, 0.26, -1.2, 1.2)])
    vehicle.parts.pop()
    vehicle.add(box(1.84 if is_under_body else 1.0, 4.2, 0.9), (0, 0, 0.8))
    assert [len(wheel.carried) for wheel in detect(vehicle.parts).wheels] == [int(not is_under_body)] * 4


def test_the_default_cube_through_the_car_is_scenery():
    vehicle = car()
    vehicle.add(box(2, 2, 2))
    found = detect(vehicle.parts)
    assert_base_wheels(found)
    assert found.scenery == {5: None}


def test_a_missing_wheel_leaves_three():
    found = detect(car().parts[1:])
    assert np.array([wheel.hub for wheel in found.wheels]) == pytest.approx(HUBS[1:], abs=1e-3)


def test_a_car_parked_alongside_is_scenery():
    vehicle = car()
    for part in car().parts:
        vehicle.add((part.vertices, part.triangles), (2.6, 0, 0))
    found = detect(vehicle.parts)
    assert len(found.wheels) == 4
    assert set(found.scenery) in (set(range(5)), set(range(5, 10)))


def test_a_steering_wheel_gives_its_column_and_outweighs_the_usual_axes():
    vehicle = car()
    column = turn(0, np.pi - 0.4) @ END_ON
    vehicle.add(torus(0.17, 0.015), (0.3, 0.5, 1.0), column)
    found = detect(vehicle.parts)
    assert found.forward == pytest.approx(-FORWARD)
    assert found.steering_wheel.axis == pytest.approx(column[:, 0] * np.sign(column[2, 0]), abs=1e-6)
    assert found.steering_wheel.centre == pytest.approx((0.3, 0.5, 1.0), abs=1e-6)


@pytest.mark.parametrize(
    ("name", "material", "colour"),
    [
        ("Car_TailLights.001", "", (1, 1, 1)),
        ("Cube", "brake_lamp", (1, 1, 1)),
        ("Cube", "", (0.8, 0.02, 0.02)),
    ],
)
def test_tail_lamps_mark_the_back(name, material, colour):
    vehicle = car()
    vehicle.add(box(1.2, 0.02, 0.1), (0, -2.1, 0.9), name=name)
    vehicle.parts[-1].material_names, vehicle.parts[-1].material_colours = [material], [colour]
    assert detect(vehicle.parts).forward == pytest.approx(-FORWARD)


@pytest.mark.parametrize(
    ("scale", "scene_scale", "metres", "name"),
    [
        (1, 1, 1, ""),
        (0.24, 1, 1, ""),
        (100, 0.01, 0.01, ""),
        (100, 1, 0.01, "centimetres"),
        (1000, 1, 0.001, "millimetres"),
        (1 / 0.0254, 1, 0.0254, "inches"),
        (1, 0.01, 1, "metres"),
        (7, 1, 1 / 7, "arbitrary units"),
        (0.01, 1, 100, "arbitrary units"),
    ],
)
def test_units(scale, scene_scale, metres, name):
    found = detect(transformed(car().parts, scale * np.eye(3)), scene_scale)
    assert found.unit_name == name
    assert found.metres_per_unit == pytest.approx(metres, rel=0.1 if name == "arbitrary units" else 1e-9)


@pytest.mark.parametrize("matrix", [np.eye(3), turn(2, np.pi / 2), turn(2, 0.5), turn(0, np.pi / 2)])
def test_a_body_without_wheels_still_gets_its_axes(matrix):
    vehicle = generate("hatchback", 0)
    body = [part for part, role in zip(vehicle.parts, vehicle.roles, strict=True) if role == "body"]
    found = detect(transformed(body, matrix))
    assert (found.wheels, found.layout, found.unit_name) == ([], Layout.WHEELED, "")
    assert found.up @ matrix @ UP > 0.99 and found.forward @ matrix @ FORWARD > 0.99


def test_door_speakers_are_no_wheels():
    vehicle = Generated()
    vehicle.add(box(1.8, 4.2, 1.2), (0, 0, 0.8))
    for x, y, _ in HUBS:
        vehicle.add(cylinder(0.08, 0.04), (x, 0.5 * y, 0.45))
    assert detect(vehicle.parts).wheels == []


@pytest.mark.parametrize("spacing", [0, 3])
def test_a_parts_kit_is_refused(spacing):
    kit = Generated()
    kit.add(cylinder(RADIUS, WIDTH), (-spacing, 0, 0), name="Tyre")
    for index in range(3):
        kit.add(box(1.8, 4 + index, 1.5), (index * spacing, 0, 0.5))
    with pytest.raises(SkidpadError, match=r"parts kit.*'Tyre'"):
        detect(kit.parts)


def test_unusable_meshes_are_named():
    vertices, triangles = box(1, 1, 1)
    with pytest.raises(SkidpadError, match="no faces"):
        detect([Part("Points", vertices, triangles[:0])])
    with pytest.raises(SkidpadError, match="'Dot'"):
        detect([Part("Dot", vertices * 0, triangles)])
    with pytest.raises(SkidpadError, match="'Broken'"):
        detect([Part("Broken", vertices * np.nan, triangles)])


@pytest.mark.filterwarnings("error")
@settings(max_examples=40)
@given(
    st.integers(0, 2**31),
    st.integers(1, 40),
    st.sampled_from([(1, 1, 1), (1, 1, 0), (0, 1, 1)]),
    st.booleans(),
)
def test_any_triangles_give_finite_axes(seed, count, squash, with_car):
    rng = np.random.default_rng(seed)
    vertices = np.r_[np.eye(3), rng.integers(-2, 3, (20, 3))] * squash
    triangles = np.r_[[[0, 1, 2]], rng.integers(23, size=(count - 1, 3))].astype(np.int32)
    found = detect([Part("Soup", vertices, triangles), *car().parts[: 4 * with_car]])
    assert np.linalg.norm(np.cross(found.up, found.forward)) == pytest.approx(1)
    assert 0 < found.metres_per_unit < np.inf


@given(st.lists(st.tuples(st.integers(0, 29), st.integers(0, 29)), max_size=40))
def test_components_match_a_plain_flood_fill(edges):
    expected = list(range(30))
    for a, b in edges:
        low, high = sorted((expected[a], expected[b]))
        expected = [low if root == high else root for root in expected]
    assert components(30, *np.array(edges, dtype=int).reshape(-1, 2).T).tolist() == expected


def test_fit_wheel_measures_picked_vertices():
    vehicle = car(camber=0.1, steer=0.3)
    count = len(vehicle.parts[0].vertices)
    selection = {0: np.arange(count, 2 * count, dtype=np.int32)}
    wheel = fit_wheel([joined(vehicle.parts)], selection, UP, FORWARD)
    hub, axis, _ = vehicle.wheels[1]
    assert (*wheel.hub, *wheel.axis, wheel.radius, wheel.width) == pytest.approx((*hub, *axis, RADIUS, WIDTH))
    assert wheel.spinning.keys() == selection.keys()


def test_fit_wheel_takes_a_shape_that_is_not_round():
    wheel = fit_wheel(car([box(WIDTH, 0.5, 0.5)]).parts, {2: None}, UP, FORWARD)
    assert (*wheel.hub, *wheel.axis, wheel.width) == pytest.approx((*HUBS[2], 1, 0, 0, WIDTH))
    assert 0.25 < wheel.radius < 0.36
    with pytest.raises(SkidpadError, match="Select"):
        fit_wheel(car().parts, {}, UP, FORWARD)


@pytest.mark.parametrize("lift", [0.08, 1.2])
@pytest.mark.parametrize("heading", [0, 1.1, np.pi])
def test_a_forklift_faces_its_forks_despite_its_larger_front_tyres(heading, lift):
    vehicle = Generated()
    for y, radius in ((-0.7, 0.33), (0.7, 0.22)):
        vehicle.add_axle(([cylinder(radius, 0.7 * radius, 24)], ()), 0.52, y, radius)
    vehicle.add(box(0.8, 2, 1.1), (0, 0, 0.7))
    vehicle.add(box(0.7, 0.12, 2.2), (0, -1.06, 1.2))
    for x in (0.25, -0.25):
        vehicle.add(box(0.12, 1.1, 0.05), (x, -1.65, lift))
    pose = turn(2, heading)
    assert detect(transformed(vehicle.parts, pose)).forward == pytest.approx(pose @ FORWARD, abs=1e-3)


@pytest.mark.parametrize("single", [-1.2, 1.2])
def test_a_plain_three_wheeler_faces_blenders_usual_way(single):
    vehicle, meshes = Generated(), ([cylinder(RADIUS, WIDTH, 32)], ())
    vehicle.add_axle(meshes, 0.7, -single, RADIUS)
    vehicle.add_wheel(meshes, (0, single, RADIUS), RADIUS)
    vehicle.add(box(1.1, 3.2, 0.5), (0, 0, 0.9))
    assert detect(vehicle.parts).forward == pytest.approx(FORWARD, abs=1e-3)

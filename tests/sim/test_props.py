"""Props against closed forms, and with vehicles and moving ground."""

import dataclasses

import numpy as np
import pytest
from scenes import G, block, grid, keyed, plane, quaternion, rate_of, rotate, sized_car

from skidpad import sim
from skidpad.sim.bodies.hulls import hull_of, mass_of

Shape = sim.PropShape
ANGLES = np.arange(16) * np.pi / 8
CONE = np.array([*((0.18 * np.cos(a), 0.18 * np.sin(a), 0) for a in ANGLES), (0, 0, 0.6)])
ON_SIDE = quaternion((1, 0, 0), 90)


def run(seconds, props, *pieces, cars=(), rate=60, gravity=(0, 0, -G), intent=None, **more):
    simulation = sim.Simulation(cars, sim.Ground(pieces), gravity=gravity, props=props, **more)
    return simulation, simulation.run(np.arange(round(seconds * rate) + 1) / rate, intent)


def shaped(shape, **values):
    points = sim.box_corners() * 0.6
    return sim.Prop(shape=shape, **{"size": (0.5, 0.5, 0.9), "points": points} | values)


def moving(placement, path, seconds=10, turn=lambda t: (1, 0, 0, 0)):
    times = np.arange(24 * seconds + 1) / 24
    motion = sim.Motion(times, [path(t) for t in times], [turn(t) for t in times])
    return dataclasses.replace(placement, motion=motion)


@pytest.mark.parametrize("seed", range(4))
def test_a_stack_of_ten_crates_stands_for_a_minute_and_sleeps(seed):
    random, crates = np.random.default_rng(seed), []
    for level in range(10):
        x, y, turn = random.uniform(-1, 1, 3) * (0.04, 0.04, 45) * (seed > 0)
        place = {"position": (x, y, 0.3 + 0.6 * level), "orientation": quaternion((0, 0, 1), turn)}
        crates.append(sim.Prop(size=(0.6, 0.6, 0.6), **place))
    simulation, result = run(60, crates, plane(), rate=5)
    assert np.abs(result.props - result.props[0]).max() < 0.005
    assert simulation.state.bodies["asleep"].all()


def test_a_stack_stands_without_sleeping_too():
    crates = [sim.Prop(position=(0.01 * (level % 3), 0, 0.5 + level)) for level in range(10)]
    simulation = sim.Simulation([], sim.Ground([plane()]), props=crates)
    for _ in range(150):
        simulation.state.bodies["rest_time"] = 0
        result = simulation.step(24)
    assert not simulation.state.bodies["asleep"].any()
    assert np.abs(result.props[0, :, :3] - [crate.position for crate in crates]).max() < 0.01


@pytest.mark.parametrize("one", list(Shape)[:5])
@pytest.mark.parametrize("other", list(Shape)[:5])
def test_a_collision_keeps_momentum_and_gains_no_energy(one, other):
    thrown = shaped(one, mass=5, start_velocity=(30, 0, 0), orientation=quaternion((1, 2, 3), 50), bounce=0.5)
    simulation, _ = run(0.5, [thrown, shaped(other, position=(3, 0.1, 0.05))], gravity=(0, 0, 0))
    bodies, masses = simulation.state.bodies, np.array([5, 20])
    assert masses @ bodies["velocity"] == pytest.approx([150, 0, 0], abs=1e-6)
    assert bodies["velocity"][1, 0] > 2
    spin = np.einsum("nij,nj->ni", bodies["axes"], bodies["spin"])
    energy = (
        masses @ (bodies["velocity"] ** 2).sum(axis=1) + (simulation.model.bodies["inertia"] * spin**2).sum()
    )
    assert energy < 5 * 30**2


@pytest.mark.parametrize("cells", [1, 300])
@pytest.mark.parametrize(("shape", "share"), [(Shape.SPHERE, 5 / 7), (Shape.CYLINDER, 2 / 3)])
def test_round_shapes_roll_down_a_slope_as_the_closed_form_says(shape, share, cells):
    size = (0.6, 0.6, 0.6 if shape == Shape.SPHERE else 0.9)
    roller = sim.Prop(shape=shape, size=size, position=(0, 0, 0.3), orientation=ON_SIDE, rolling_resistance=0)
    _, result = run(4, [roller], sim.Placement(grid(lambda x, y: 0, 60, cells)), gravity=(2, 0, -G))
    assert result.props[-1, 0, 0] == pytest.approx(share * 2 * 16 / 2, rel=0.01)
    assert np.abs(result.props[:, 0, 1:3] - (0, 0.3)).max() < 0.005


def test_a_box_slides_as_far_as_its_friction_says_and_a_ball_bounces_as_high():
    box = sim.Prop(size=(1, 1, 0.3), position=(0, 0, 0.15), friction=0.4, start_velocity=(6, 0, 0))
    ball = sim.Prop(shape=Shape.SPHERE, position=(0, 9, 2.5), bounce=0.8)
    _, result = run(3, [box, ball], plane())
    assert result.props[-1, 0, 0] == pytest.approx(36 / (2 * 0.4 * G), rel=0.01)
    assert result.props[50:, 1, 2].max() - 0.5 == pytest.approx(2 * 0.8**2, rel=0.03)


@pytest.mark.parametrize("seed", range(3))
def test_a_heap_of_every_shape_comes_to_rest_above_the_ground(seed):
    random = np.random.default_rng(seed)
    props = [
        shaped(
            Shape(n % 5),
            position=(*random.uniform(-0.4, 0.4, 2), 1 + 1.2 * n),
            orientation=random.normal(size=4),
        )
        for n in range(20)
    ]
    simulation, result = run(40, props, plane(), rate=10)
    assert result.props[..., 2].min() > 0.22
    assert simulation.state.bodies["asleep"].all()


@pytest.mark.parametrize("shape", [Shape.BOX, Shape.CYLINDER, Shape.HULL])
@pytest.mark.parametrize("as_prop", [False, True])
def test_it_lands_flat_on_something_narrower(shape, as_prop):
    dropped = shaped(shape, size=(0.6, 0.6, 0.6), position=(0.02, 0.01, 1.6))
    stand = sim.Prop(size=(0.3, 0.3, 1), position=(0, 0, 0.5), mass=60)
    pieces = [plane()] if as_prop else [plane(), block((0.3, 0.3, 2))]
    simulation, result = run(3, [dropped, stand][: 1 + as_prop], *pieces)
    assert result.props[-1, 0] == pytest.approx([0.02, 0.01, 1.3, 1, 0, 0, 0], abs=0.01)
    assert simulation.state.bodies["asleep"].all()


def test_a_sleeping_stack_falls_when_its_foot_is_knocked_out():
    crates = [sim.Prop(position=(0, 0, 0.5 + level), friction=0.1) for level in range(3)]
    ram = sim.Prop(size=(0.8,) * 3, position=(-40, 0, 0.4), mass=500, friction=0, start_velocity=(20, 0, 0))
    simulation, _ = run(1.5, [*crates, ram], plane())
    assert simulation.state.bodies["asleep"][:3].all()
    assert simulation.run([6]).props[0, 2, 2] < 1.6


def test_groups_and_pairs_can_be_kept_apart():
    props = [
        sim.Prop(position=(x, 0, z), group=group) for x, group in ((0, 1), (5, 2), (9, 0)) for z in (0.5, 2)
    ]
    _, result = run(2, props, plane(), collisions=sim.Collisions([(1, 1), (2, 3)], [(4, 5)]))
    assert result.props[-1, 1::2, 2] == pytest.approx([0.5, 1.5, 0.5], abs=0.01)


def test_a_held_prop_follows_its_track_and_flies_on_when_it_is_let_go():
    times = np.arange(49) / 24
    turns = [quaternion((0, 0, 1), 90 * t) for t in times]
    motion = sim.Motion(times, np.add(np.outer(times, (2, 0, 0)), (0, 0, 50)), turns, held=times < 1)
    _, result = run(2, [sim.Prop(motion=motion)], rate=24)
    assert result.props[:25, 0] == pytest.approx(np.column_stack([motion.positions, turns])[:25], abs=1e-4)
    assert result.props[-1, 0, :3] == pytest.approx([4, 0, 50 - G / 2], abs=0.03)


@pytest.mark.parametrize("pace", [0, 3])
def test_a_ferry_carries_a_car_and_a_crate(pace):
    ferry = moving(block((8, 20, 2), at=(0, 0, -1)), lambda t: (0.3 * t * t, pace * t, 0.3 * (1 - np.cos(t))))
    crate = sim.Prop(position=(2.5, 0, 0.5))
    _, result = run(
        8, [crate], ferry, cars=[sized_car(drag_area=0)], intent=sim.Intent(brake=1, handbrake=True)
    )
    deck = np.array([0.3 * 64, pace * 8, 0.3 * (1 - np.cos(8))])
    assert result.position[-1, 0] == pytest.approx(deck, abs=0.03)
    assert result.props[-1, 0, :3] == pytest.approx(np.add(deck, (2.5, 0, 0.5)), abs=0.01)
    assert np.abs(result.drive["speed"]).max() < 0.05


def test_moving_ground_keeps_its_hollows():
    bowl = moving(
        sim.Placement(grid(lambda x, y: 0.5 * (x * x + y * y), 4, 20)), lambda t: (0.05 * t * t, 0, 0), 9
    )
    _, result = run(8, [sim.Prop(shape=Shape.SPHERE, size=(0.4,) * 3, position=(0, 0, 0.3))], bowl)
    assert result.props[-1, 0, :3] == pytest.approx([3.2, 0, 0.2], abs=0.06)


@pytest.mark.parametrize("closes", [True, False])
def test_a_keyed_barrier_stops_a_car_only_when_it_is_down(closes):
    barrier = moving(block((8, 0.1, 1)), lambda t: (0, -30, 0.7 + 4 * np.clip(1 - t if closes else t, 0, 1)))
    _, result = run(4, [], plane(), barrier, cars=[sized_car(start_speed=15)])
    assert (result.position[:, 0, 1].min() > -28) == closes


@pytest.mark.parametrize("pace", [2, 10, 25])
def test_over_a_light_brick_the_body_does_not_dip_or_pop(pace):
    size, place = (0.1, 0.21, 0.065), (0.8, -6, 0.0325)
    seconds, cars = 11 / pace, [sized_car(start_speed=pace)]
    _, loose = run(seconds, [sim.Prop(size=size, position=place, mass=1)], plane(), cars=cars, rate=240)
    _, fixed = run(seconds, [], plane(), block(size, at=place), cars=cars, rate=240)
    height, reference = loose.position[:, 0, 2], fixed.position[:, 0, 2]
    assert reference.min() - 0.003 < height.min() <= height.max() < reference.max() + 0.003
    assert np.abs(rate_of(loose, height)).max() < 1.2 * np.abs(rate_of(fixed, reference)).max()
    assert loose.props[:, 0, 2].min() > 0.025
    assert loose.travel.max() > 0.01


def test_a_car_drives_over_a_see_saw():
    tilt = quaternion((1, 0, 0), -np.degrees(np.arcsin(0.55 / 6)))
    plank = sim.Prop(size=(3, 12, 0.1), position=(0, -12, 0.6), orientation=tilt, mass=300)
    axis = quaternion((0, 1, 0), 90)
    pivot = sim.Joint(
        sim.JointKind.HINGE, sim.WORLD, 1, sim.Frame((0, -12, 0.6), axis), sim.Frame(orientation=axis)
    )
    cars = [sized_car(start_speed=4)]
    _, result = run(7, [plank], plane(), cars=cars, joints=[pivot], intent=keyed(throttle=0.1))
    assert 0.55 < result.position[:, 0, 2].max() < 1.0
    assert result.position[-1, 0, 1] < -21
    assert result.joints[:, 0, 2].max() == pytest.approx(np.arcsin(0.55 / 6), abs=0.005)


def test_cargo_rides_in_an_open_bed_and_weighs_on_the_springs():
    bed = grid(lambda x, y: 0.5 + 0.7 * (np.maximum(abs(x), abs(y)) > 0.7), 1.6, 8)
    crate = sim.Prop(size=(0.5,) * 3, position=(0, 0, 0.75), mass=200, carrier=0)
    intent = keyed(throttle=0.4, steer=lambda t: 0.15 * np.sin(t))
    shells = sim.Collisions(shells={0: bed})
    _, result = run(8, [crate], plane(), cars=[sized_car(start_speed=10)], intent=intent, collisions=shells)
    aboard = rotate(
        result.orientation[:, 0] * (1, -1, -1, -1), result.props[:, 0, :3] - result.position[:, 0]
    )
    assert np.abs(aboard[:, :2]).max() < 0.45
    assert np.abs(aboard[:, 2] - 0.75).max() < 0.03
    assert result.wheels["load"][120:].sum(axis=1).mean() == pytest.approx(
        (sized_car().body.mass + 200) * G, rel=0.02
    )


def cone_field():
    return [
        sim.Prop(shape=Shape.HULL, points=CONE, mass=3, position=(0.6 * (n % 5) - 1.2, -8 - n // 5, 0))
        for n in range(60)
    ]


def test_a_car_scatters_cones_and_stays_on_its_wheels():
    _, result = run(
        4, cone_field(), plane(), cars=[sized_car(start_speed=15)], intent=sim.Intent(throttle=0.3)
    )
    assert (np.linalg.norm(result.props[-1, :, :3] - result.props[0, :, :3], axis=1) > 1).sum() >= 30
    assert result.props[..., 2].min() > -0.03
    assert result.position[-1, 0, 1] < -35
    assert np.abs(result.position[:, 0, 2]).max() < 0.25
    assert rotate(result.orientation[:, 0], (0, 0, 1))[:, 2].min() > 0.9


def test_going_on_from_a_snapshot_gives_the_same_bits():
    ferry = moving(block((3, 3, 0.2)), lambda t: (t - 3, -15, 0))
    simulation, _ = run(0.8, cone_field(), plane(), ferry, cars=[sized_car(start_speed=15)])
    snapshot, whole = simulation.snapshot(), simulation.run([3])
    simulation.restore(snapshot)
    simulation.run([1.3])
    assert np.array_equal(simulation.run([3]).props, whole.props)


@pytest.mark.parametrize("seed", range(20))
def test_a_hull_holds_its_points_and_is_closed(seed):
    random = np.random.default_rng(seed)
    cloud = np.round(random.normal(size=(random.integers(1, 60), 3)), seed % 3) * (1, 2, seed % 5 > 0)
    points, faces = hull_of(cloud)
    a, b, c = points[faces].transpose(1, 0, 2)
    assert np.einsum("fi,pfi->pf", np.cross(b - a, c - a), cloud[:, None] - a).max() < 1e-6
    assert len(faces) == 2 * len(points) - 4
    assert mass_of(points, faces)[0] > 0


def test_a_hull_has_the_mass_of_the_solid():
    volume, centre, inertia = mass_of(*hull_of(sim.box_corners() * (1, 2, 3) + 5))
    assert (volume, *centre) == pytest.approx((6, 5, 5, 5))
    assert inertia == pytest.approx(np.diag([13, 10, 5]) / 12)


@pytest.mark.parametrize(
    "values",
    [{"mass": 0}, {"size": (1, 0, 1)}, {"shape": Shape.HULL}, {"position": (np.nan, 0, 0)}, {"group": 40}],
)
def test_a_bad_prop_is_refused_by_name(values):
    with pytest.raises(sim.SkidpadError, match="Crate"):
        sim.Simulation([], props=[sim.Prop(name="Crate", **values)])

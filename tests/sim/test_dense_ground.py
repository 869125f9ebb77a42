"""Ground with cells of a few centimetres, where each step sifts for the triangles that it can touch."""

import numpy as np
import pytest
from machines import bike, off_roader, tank
from scenes import G, drive, grid, keyed, matrix, plane, point, quaternion, sized_car, speed

from skidpad import sim

SIZE = 12.0


def bumps(seed, cells):
    """The same facets at any number of cells that is a multiple of 24."""
    heights = np.random.default_rng(seed).integers(0, 8, (26, 26)) / 64

    def height(x, y):
        (u, i), (v, j) = (np.modf((side + SIZE / 2) * 2) for side in (x, y))
        a, b, c, d = (
            heights[i.astype(int) + m, j.astype(int) + n] for m, n in ((0, 0), (1, 0), (1, 1), (0, 1))
        )
        return np.where(u >= v, a + u * (b - a) + v * (c - b), a + v * (d - a) + u * (c - d))

    return sim.Placement(grid(height, SIZE, cells), matrix(quaternion((0, 0, 1), 20 * seed)))


def rocks(x, y):
    return 0.25 * np.abs(np.sin(2.1 * x + np.sin(y)) * np.sin(1.7 * y)) + 0.004 * np.sin(90 * x * y)


@pytest.mark.parametrize(("seed", "make"), [(1, sized_car), (2, off_roader), (3, bike), (4, tank)])
def test_the_same_shape_in_finer_triangles_gives_the_same_drive(seed, make):
    drives = [
        drive(make(position=(0, 1.5, 0.3), start_speed=3, settle=False), 1, bumps(seed, cells), throttle=0.2)
        for cells in (24, 384)
    ]
    assert drives[1].travel.std() > 0.01
    assert drives[1].position == pytest.approx(drives[0].position, abs=0.01)


def test_going_on_from_a_snapshot_gives_the_same_bits():
    ground = sim.Ground([sim.Placement(grid(rocks, SIZE, 400))])
    cars = [off_roader(position=(-2, 3, 0.3)), sized_car(position=(2, 3, 1.8), orientation=(0, 0, 1, 0))]
    simulation = sim.Simulation(cars, ground)
    simulation.run([0.7], keyed(throttle=0.5))
    fresh = sim.Simulation(cars, ground)
    fresh.restore(simulation.snapshot())
    ends = [each.run([1.5], keyed(throttle=0.5)).position for each in (simulation, fresh)]
    assert np.array_equal(*ends)


def test_a_car_slides_on_its_roof_as_far_as_its_friction_lets_it():
    car = sized_car(position=(0, 3, 1.36), orientation=(0, 0, 1, 0), start_speed=6, drag_area=0)
    result = drive(car, 2, sim.Placement(grid(lambda x, y: 0, SIZE, 400)))
    assert 3 - result.position[-1, 0, 1] == pytest.approx(36 / (2 * G * car.body.friction), rel=0.03)
    assert result.position[-1, 0, 2] == pytest.approx(1.35, abs=0.005)


def test_rocks_do_not_reach_into_a_body_that_slides_over_them():
    car = sized_car(position=(0, 3, 1.7), orientation=(0, 0, 1, 0), start_speed=5)
    result = drive(car, 2.5, sim.Placement(grid(rocks, SIZE, 400)), rate=20)
    roof = [
        point(result, (x, y, 1.35)) for x in np.linspace(-0.9, 0.9, 19) for y in np.linspace(-2.1, 2.1, 43)
    ]
    x, y, z = np.transpose(roof)
    gaps = (z - rocks(x, y)).min(axis=1)
    assert gaps.min() > -0.02
    assert gaps[-1] < 0.03 and abs(speed(result)[-1]) < 0.05


@pytest.mark.parametrize("shape", ["BOX", "SPHERE", "CYLINDER"])
def test_a_prop_lands_on_it_as_on_a_plane(shape):
    heights = []
    for ground in (plane(), sim.Placement(grid(lambda x, y: 0, 6, 300))):
        prop = sim.Prop(shape=shape, size=(0.8, 0.8, 0.8), position=(0, 0, 1))
        heights.append(sim.Simulation([], sim.Ground([ground]), props=[prop]).run([2]).props[0, 0, 2])
    assert heights == pytest.approx([0.4, 0.4], abs=0.003)


def test_an_index_made_with_the_help_of_an_earlier_one_is_the_same():
    rng = np.random.default_rng(0)
    vertices, triangles = rng.normal(size=(900, 3)), rng.integers(0, 900, (2000, 3))
    earlier = sim.TriangleMesh(vertices, triangles)
    vertices[::7] += rng.normal(size=3)
    helped, plain = sim.TriangleMesh(vertices, triangles, like=earlier), sim.TriangleMesh(vertices, triangles)
    assert not np.array_equal(earlier.triangles, plain.triangles)
    assert np.array_equal(helped.triangles, plain.triangles) and np.array_equal(helped.nodes, plain.nodes)

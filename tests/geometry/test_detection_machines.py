"""Belts, forks, beams and couplings are found on seeded models, as built and in disguise."""

import generated_machines as machines
import numpy as np
import pytest
from disguises import AS_IT_IS, disguised
from generated_vehicles import Generated, generate

from skidpad.geometry.detected import Layout
from skidpad.geometry.detection import detect
from skidpad.geometry.detection.forks import straightened

seeds = pytest.mark.parametrize("seed", range(3))


def detected(vehicle, seed, **options):
    parts, placement = vehicle.parts, AS_IT_IS
    if seed % 3:
        parts, placement = disguised(parts, np.random.default_rng(seed), join=seed % 3 == 2)
    found = detect(parts, **options)
    assert found.forward @ placement.direction([0, -1, 0]) > 0.99, found.forward_cues
    assert not found.scenery

    def check(role, *selections, ignoring=None):
        """Just the parts of this role are selected."""
        chosen = [np.zeros(len(part.vertices), bool) for part in parts]
        for index, vertices in (item for selection in selections for item in selection.items()):
            chosen[index][slice(None) if vertices is None else vertices] = True
        counts = [len(part.vertices) for part in vehicle.parts]
        numbers = np.repeat(np.arange(len(counts)), counts)
        wrong = np.concatenate(chosen) != np.array([own == role for own in vehicle.roles])[numbers]
        wrong = {k: vehicle.roles[k] for k in np.unique(numbers[wrong]) if vehicle.roles[k] != ignoring}
        assert not wrong, role

    return found, placement, check


def miss(point, expected, placement):
    return np.linalg.norm(point - placement.point(expected)) / placement.scale


@seeds
@pytest.mark.parametrize(("steer", "lean"), [(0, 0), (0.45, -0.2)])
@pytest.mark.parametrize("style", ["bicycle", "naked", "faired"])
def test_a_two_wheeler(style, steer, lean, seed):
    bike = machines.two_wheeler(np.random.default_rng(seed), style, steer, lean)
    found, placement, check = detected(bike, seed)
    assert (found.layout, found.is_bicycle) == (Layout.TWO_WHEELER, style == "bicycle")
    fork, front = found.fork, straightened(found.wheels[0], found.fork)
    rake = np.arccos(fork.axis @ found.up)
    offset = np.linalg.norm(np.cross(front.hub - fork.head, fork.axis))
    assert rake == pytest.approx(bike.rake, abs=np.radians(1.5))
    assert (front.radius * np.sin(rake) - offset) / np.cos(rake) / placement.scale == pytest.approx(
        bike.trail, abs=0.015
    )
    assert fork.steer == pytest.approx(steer, abs=0.01)
    assert np.linalg.norm(front.axis - found.wheels[1].axis) < 0.01
    check("fork", fork.turning, ignoring=("carried", 0))
    check(("carried", 0), front.carried, fork.turning, ignoring="fork")
    check(("spinning", 0), front.spinning)
    if style == "bicycle":
        assert found.swing_arm is None
    else:
        check("swing arm", found.swing_arm.swinging)
        check("link", *(link.stretching for link in found.swing_arm.links))


@seeds
@pytest.mark.parametrize("belt", ["band", "links"])
def test_a_tanks_belts_are_found_whole(belt, seed):
    tank = machines.tank(np.random.default_rng(seed), belt)
    found, placement, check = detected(tank, seed)
    assert (len(found.wheels), len(found.idlers)) == (len(tank.wheels), 4)
    check("belt", found.belts.static)
    sizes = np.array([found.belts.gauge, found.belts.width, found.belts.thickness]) / placement.scale
    assert sizes == pytest.approx([tank.gauge, 0.5, 0.06], abs=0.02)


@seeds
@pytest.mark.parametrize("belt", ["band", "links", "slab"])
def test_wheels_are_laid_out_in_bare_belts(belt, seed):
    tank = machines.tank(np.random.default_rng(seed), belt, has_wheels=False)
    found, placement, check = detected(tank, seed)
    assert found.layout == Layout.TRACKED and found.up @ placement.direction([0, 0, 1]) > 0.9995
    check("belt", found.belts.static)
    wheels = found.wheels + found.idlers
    assert len(found.wheels) >= 6 and len(found.idlers) == 4 and not any(w.spinning for w in wheels)
    hubs = (np.array([wheel.hub for wheel in wheels]) - placement.offset) @ placement.rotation
    reach = np.array([[wheel.radius + found.belts.thickness] for wheel in wheels])
    outline = np.concatenate([p.vertices for p, r in zip(tank.parts, tank.roles, strict=True) if r == "belt"])
    filled = np.array([(hubs - reach).min(axis=0), (hubs + reach).max(axis=0)]) / placement.scale
    assert np.abs(filled - [outline.min(axis=0), outline.max(axis=0)])[:, 1:].max() < 0.15


@seeds
@pytest.mark.parametrize("axles", [1, 2])
def test_a_car_and_its_trailer_are_parted(axles, seed):
    rng, both = np.random.default_rng(seed), Generated()
    ball = machines.add_car(both, rng)
    machines.add_box_trailer(both, rng, ball, "trailer", axles)
    found, placement, check = detected(both, seed)
    (trailer,) = found.trailers
    assert trailer.first_wheel == 4 and not trailer.coupling.is_fifth_wheel and not trailer.shared
    assert miss(trailer.coupling.point, ball, placement) < 0.1
    check("trailer", trailer.body)


@seeds
@pytest.mark.parametrize("rails_to", [None, 9])
def test_a_semi_is_parted(rails_to, seed):
    rng, both = np.random.default_rng(seed), Generated()
    pin = machines.add_tractor(both, rng, rails_to)
    first = len(both.wheels)
    machines.add_semi_trailer(both, rng, pin, "trailer")
    found, placement, check = detected(both, seed)
    (trailer,) = found.trailers
    assert trailer.first_wheel == first and trailer.coupling.is_fifth_wheel
    assert miss(trailer.coupling.point, pin, placement) < 0.1
    check("trailer", trailer.body, ignoring="pin")
    check("shared", trailer.shared)


def test_a_chain_is_parted_at_each_coupling():
    rng, train = np.random.default_rng(0), Generated()
    ball = machines.add_box_trailer(train, rng, machines.add_car(train, rng))
    machines.add_box_trailer(train, rng, ball, "last")
    found, _, check = detected(train, 0)
    assert [trailer.first_wheel for trailer in found.trailers] == [4, 6]
    check("last", found.trailers[1].body)


@seeds
@pytest.mark.parametrize("kind", ["six-wheeler", "eight-wheeler", "semi", "trike"])
def test_a_vehicle_with_one_body_stays_whole(kind, seed):
    found = detect(generate(kind, seed).parts)
    assert found.layout == Layout.WHEELED and not found.trailers


@seeds
@pytest.mark.parametrize(("axles", "jockey"), [(1, False), (1, True), (2, True), (0, False)])
def test_a_trailer_alone(axles, jockey, seed):
    rng, trailer, coupling = (
        np.random.default_rng(seed),
        Generated(),
        np.array([0, 0, 0.45 if axles else 1.2]),
    )
    if axles:
        machines.add_box_trailer(trailer, rng, coupling, axles=axles, jockey=jockey)
    else:
        machines.add_semi_trailer(trailer, rng, coupling)
    found, placement, _ = detected(trailer, seed)
    assert (found.layout, len(found.wheels)) == (Layout.TRAILER, len(trailer.wheels))
    assert found.up @ placement.direction([0, 0, 1]) > 0.9999
    assert found.coupling.is_fifth_wheel == (not axles)
    assert miss(found.coupling.point, coupling, placement) < 0.08


@seeds
@pytest.mark.parametrize("springs", ["coil", "leaf", "wishbone"])
def test_solid_axles(springs, seed):
    found, placement, check = detected(machines.off_roader(np.random.default_rng(seed), springs), seed)
    assert [beam.wheels for beam in found.beams] == ([] if springs == "wishbone" else [(0, 1), (2, 3)])
    links = [link for beam in found.beams for link in beam.links]
    check("beam", *(beam.carried for beam in found.beams))
    check("link", *(link.stretching for link in links))
    assert len(links) == {"coil": 10, "leaf": 2, "wishbone": 0}[springs]
    assert all((link.fixed - link.moving) @ placement.direction([0, 0, 1]) > 0 for link in links)

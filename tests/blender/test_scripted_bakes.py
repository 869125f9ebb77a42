"""A driver function's events, motors, orders, lights and cuts, from the call to the keys."""

import bpy
import numpy as np
import pytest
from cars import all_keys, base_car, path_of
from characters import figure, heads
from grounds import box

from skidpad import api
from skidpad.sim.navigation import crowds


@pytest.fixture
def root(scene):
    scene.frame_end = 96
    box("Floor", (400, 400, 1), (0, 0, -0.5))
    return base_car()


def person(x, y):
    return api.add_agent(box("Person", (0.5, 0.3, 1.8), (x, y, 0.9)))


def states(root, *frames):
    return [api.light_state(root, frame) for frame in frames]


def cuts(scene):
    return sorted((marker.frame, marker.camera.name) for marker in scene.timeline_markers)


def test_an_event_opens_a_gate_and_switches_the_lights_on(root):
    root.skidpad.start_speed = 10
    box("Wall", (20, 1, 4), (0, -12, 2))
    hinge = api.add_joint(box("Gate", (2, 0.1, 1), (20, 0, 1)))

    def on_event(simulation, event):
        if event.name == "IMPACT":
            simulation.joint(hinge).set_motor(position=1.0)
            simulation.vehicle(event.vehicle).set_lights("HIGH_BEAM")

    api.bake(on_event=on_event, every="FRAME")
    frame = next(event.frame for event in api.baked_events(root) if event.name == "IMPACT")
    assert states(root, 1, frame - 1, frame, 96) == ["OFF", "OFF", "HIGH_BEAM", "HIGH_BEAM"]
    assert [api.joint_value(hinge, at) for at in (frame, 96)] == pytest.approx([0, 1], abs=1e-3)
    assert not api.is_stale() and hinge.skidpad.joint.motor.mode == "OFF"


@pytest.mark.parametrize("keyed", [False, True])
def test_lights_and_cuts_go_with_their_bake_and_leave_the_users_alone(root, scene, keyed):
    first, second = api.add_camera(root), api.add_camera(root, "BONNET")
    scene.camera = first
    api.set_lights(root, "MAIN", 10 if keyed else None)
    before = all_keys()

    def at(frame):
        def driver(simulation):
            if round(simulation.frame) == frame:
                simulation.vehicle(root).cycle_lights()
                simulation.vehicle(root).switch_camera()

        return driver

    for frame in (20, 60):
        scene.frame_set(90)
        api.bake(driver=at(frame), every="FRAME")
        assert states(root, 1, frame - 1, frame) == ["MAIN", "MAIN", "HIGH_BEAM"]
        assert cuts(scene) == [(1, first.name), (frame, second.name)]
    api.bake(from_frame=70)
    assert states(root, 96) == ["HIGH_BEAM"] and len(cuts(scene)) == 2
    api.clear_bake()
    assert states(root, 96) == ["MAIN"] and not cuts(scene) and scene.camera == first
    assert all_keys() == before


def test_a_steered_rear_wheel_and_a_tuning_are_keyed_and_leave_the_fields(root):
    def driver(simulation):
        car = simulation.vehicle(root)
        if simulation.frame == 25:
            car.set_wheel(2, steer=0.2)
            with car.tuning() as vehicle:
                for axle in vehicle.axles:
                    axle.ride_height += 0.05

    ride_height = root.skidpad.axles[0].ride_height
    api.bake(driver=driver, every="FRAME")
    low, high = path_of(root.skidpad.chassis, [24, 96])[:, 2]
    assert high - low == pytest.approx(0.05, abs=0.01)
    bpy.context.scene.frame_set(96)
    assert root.skidpad.wheels[2].hub.rotation_euler.z == pytest.approx(-0.2)
    assert np.ptp(path_of(root.skidpad.wheels[0].hub, [24, 96])[:, 2]) < 0.005
    assert root.skidpad.axles[0].ride_height == ride_height


def test_an_agent_walks_as_a_script_orders_and_as_the_same_keys_would(root):
    agent, seen = person(10, 0), {}

    def driver(simulation):
        walker, frame = simulation.agent(agent), round(simulation.frame)
        if frame == 25:
            walker.move_to((12, 0, 0))
        seen[frame] = walker.position, walker.is_moving()

    api.bake(driver=driver, every="FRAME")
    scripted = path_of(agent, range(1, 97))
    assert np.allclose([seen[frame][0] for frame in range(1, 97)], scripted, atol=1e-4)
    assert [seen[frame][1] for frame in (24, 25, 96)] == [False, True, False]
    assert not agent.skidpad.agent.orders and not api.is_stale()
    api.move_to(agent, (12, 0, 0), 25)
    api.bake()
    assert np.allclose(path_of(agent, range(1, 97)), scripted, atol=1e-4) and scripted[-1, 0] > 11.9


def test_an_order_at_every_frame_plans_no_more_late_in_a_long_bake(scene, root, monkeypatch):
    agent, planned, walk = person(10, 0), [], crowds.walk

    def counted(*arguments):
        planned[-1] += len(arguments[-2]) - arguments[-1]
        return walk(*arguments)

    def circle(simulation):
        simulation.agent(agent).move_to((10 + 3 * np.cos(simulation.time), 3 * np.sin(simulation.time), 0))

    monkeypatch.setattr(crowds, "walk", counted)
    for scene.frame_end in (40, 160):
        planned.append(0)
        api.bake(driver=circle, every="FRAME")
    assert planned[1] < 5 * planned[0]


@pytest.mark.parametrize("mode", [None, "KINEMATIC", "POWERED"])
def test_bodies_planned_piecemeal_move_as_those_of_keyed_orders(root, mode):
    agent = api.add_agent(api.add_ragdoll(figure((10, 0, 0)), mode)) if mode else person(10, 0)
    goals = {5 + 4 * number: (10 + 3 * np.cos(number / 2), 3 * np.sin(number / 2), 0) for number in range(14)}

    def driver(simulation):
        if goal := goals.get(round(simulation.frame)):
            simulation.agent(agent).move_to(goal)

    scripted = api.bake(driver=driver, every="FRAME").recording.props[:, -1]
    for frame, goal in goals.items():
        api.move_to(agent, goal, frame)
    keyed = api.bake().recording.props[:, -1]
    # An order can only bend the curve between two samples from its own moment on.
    assert np.abs(scripted[:, :3] - keyed[:, :3]).max() < 0.005 < 1 < np.ptp(keyed[:, 0])
    assert np.abs((scripted[:, 3:] * keyed[:, 3:]).sum(axis=1)).min() > 0.999


def test_an_ordered_agent_pushes_a_prop_and_a_snapshot_forgets_the_order(root):
    agent = person(10, 0)
    api.make_props(box("Crate", (0.2, 0.2, 0.2), (12, 0, 0.1)), mass=1)
    simulation = api.simulation()
    walker, moment = simulation.agent(agent), simulation.snapshot()
    walker.set_speed(3)
    walker.follow_path([(16, 0, 0)])
    assert abs(simulation.step(720).props[0, 0, :2] - (12, 0)).max() > 0.1 and walker.position[0] > 15.9
    simulation.restore(moment)
    assert (
        simulation.step(720).props[0, 0, :2] == pytest.approx((12, 0), abs=1e-3) and walker.position[0] == 10
    )
    walker.chase(root.name)
    simulation.step(200)
    assert walker.position[0] < 9.5
    for call in (
        lambda: walker.chase("Nobody"),
        lambda: walker.move_to((1, 2)),
        lambda: simulation.agent(root),
    ):
        with pytest.raises(api.SkidpadError):
            call()


def test_a_scripted_car_knocks_over_a_ragdoll_that_the_script_walks_into_its_way(root):
    root.skidpad.start_speed = 5
    doll = api.add_ragdoll(figure((-2, -25, 0)), "KINEMATIC")
    api.add_agent(doll)

    def driver(simulation):
        simulation.vehicle(root).set_intent(throttle=1)
        if simulation.time == 0:
            simulation.agent(doll).move_to((0, -25, 0))

    api.bake(driver=driver, every="FRAME")
    assert heads(doll, 44)[0] == pytest.approx((0, -25, 0.95), abs=0.1)
    assert heads(doll, 96)[0, 1] < -28 and api.drive_state(root, 96).speed > 10


def test_the_warning_of_a_hit_is_about_the_scripted_walk(root):
    root.skidpad.start_speed = 10
    agent = person(0, -35)

    def step_aside(simulation):
        if simulation.time == 0:
            simulation.agent(agent).follow_path([(5, -35, 0)])

    assert "passes through" in api.bake().warnings[0]
    assert api.bake(driver=step_aside, every="FRAME").warnings == []

"""Every field reaches the drive, and one that its panel draws grey does not."""

import numpy as np
import pytest
from cars import base_car

from skidpad import api, sim
from skidpad.scene.properties import declared
from skidpad.sim import fields
from skidpad.ui.fields import SOURCES
from skidpad.ui.relevance import idle_fields

# Seconds, and the intent from then on: a launch, a slide, a stop, reverse and a recovery.
PROGRAMME = {
    0: {"throttle": 1, "boost": True, "low_range": True},
    1: {"throttle": 1, "gear": 2, "two_wheel_drive": True},
    4: {"throttle": 1, "steer": 1, "gear": 2},
    5: {"steer": 1, "handbrake": True},
    6: {"throttle": 1, "gear": 5},
    7: {"brake": 1, "steer": -0.5},
    10: {"throttle": -1},
    11: {"throttle": 1, "gear": -1, "steer": 0.5},
    13: {"throttle": 0.5, "steer": 1, "recover": True},
    14: {"throttle": 0.5},
    17: {"throttle": 0.02, "brake": 1},
    19.5: {},
}
EVERY_AID = {"air_control": 4, "auto_reverse": True, "differential": "LIMITED", "narrow_lock_speed": 15}
MODES = {
    "direct": (
        {"anti_lock": False, "traction_control": False, "parking_hold": False, "stability": False},
        None,
    ),
    "aided": (EVERY_AID | {"auto_reverse": False, "handbrake_turns": False}, None),
    "automatic": (EVERY_AID | {"final_drive": 8}, "V8"),
    "manual": ({"transmission": "MANUAL", "stalling": True, "anti_lock": False}, "V8"),
    "network": ({}, "V8"),
    "arcade": (EVERY_AID | {"handling": "ARCADE"}, "V8"),
}
# Fields that only some kinds have are reached on these. Of a pair, the first is the one that is changed.
KINDS = ["ROCK_CRAWLER", "TANK", "SPORT_BIKE", "ROAD_CAR BOX_TRAILER", "BOX_TRAILER ROAD_CAR"]
# What a change by a third would leave out of reach.
VALUES = {"max_suspension_force": 2000, "parking_force": 1, "damper_knee": 0.01, "gear_hold_time": 3}
VALUES |= {
    "peak_torque": 200,
    "max_rpm": 4000,
    "shift_up_rpm": 3000,
    "shift_down_rpm": 1000,
    "stall_rpm": 0,
}
VALUES |= {"braking": 5, "max_speed": 10, "reverse_speed": 1, "drift_threshold": 0.01, "lock_bias": 1}
VALUES |= {
    "centre_lock_bias": 1,
    "box_size": (1, 1, 1),
    "centre_differential": "LOCKED",
    "differential": "LOCKED",
}
VALUES |= {"max_yaw": 0.01, "max_pitch": 0.001, "max_roll": 0.001, "max_lean": 0.2}


def drive():
    simulation, parts = api.simulation(), []
    car, starts = simulation.vehicle(), [*PROGRAMME, 20]
    for (start, intent), end in zip(PROGRAMME.items(), starts[1:], strict=True):
        if car.description.controller.control_source.name == "SCRIPT":
            break
        parts.append(simulation.run(np.linspace(start, end, 25)[1:], sim.Intent(**intent)))
    car.reset((0, 0, 2.2), (0.1, 0, 1, 0))  # dropped on its roof
    recording = sim.Recording.joined([*parts, simulation.run([21, 24])])
    return np.concatenate(
        [
            recording.position.ravel(),
            recording.steer.ravel(),
            *(recording.drive[name][:, 0] for name in ("drifting", "rpm")),
        ]
    )


def other_value(spec, value):
    if spec.name in VALUES:
        return VALUES[spec.name]
    if isinstance(spec.default, fields.Choice):
        names = list(type(spec.default).__members__)
        return names[names.index(value) - 1]
    if isinstance(value, bool):
        return not value
    return np.multiply(value, 0.66) if np.any(value) else min(0.5, spec.high)


def walk(root):
    """Each field of the vehicle's panels, with whether it is grey and the groups that hold it."""
    for declaration, attribute in SOURCES:
        if declaration.__module__ != sim.ControllerSettings.__module__ or declaration is sim.Intent:
            continue
        group = getattr(root.skidpad, attribute) if attribute else root.skidpad
        groups = list(group) if declaration is sim.AxleSettings else [group]
        for spec in fields.specs(declaration):
            yield (attribute, spec), groups, all(spec.name in idle_fields(g, declaration) for g in groups)


def set_up(mode):
    if mode in KINDS:
        roots = {kind: api.add_vehicle(kind, (0, 0, 0)) for kind in mode.split()}
        if len(roots) > 1:
            roots["ROAD_CAR"].name = "A Car"  # so that it is the simulation's first
            api.hitch(roots["BOX_TRAILER"], roots["ROAD_CAR"])
        return roots[mode.split()[0]]
    root, (values, engine) = base_car(location=(0, 0, 0.05)), MODES[mode]
    if engine:
        api.apply_drivetrain_preset(root, engine)
    for name, value in values.items():
        setattr(root.skidpad.controller, name, value)
    if mode == "aided":
        root.skidpad.axles[0].high_speed_reduction = 0.2
    if mode == "network":
        api.set_network(root, api.generated_network(root))
    return root


@pytest.mark.parametrize("mode", MODES)
def test_a_grey_field_changes_nothing(mode):
    root = set_up(mode)
    before, changed = drive(), []
    for (_, spec), groups, _ in [entry for entry in walk(root) if entry[2]]:
        for group in groups:
            setattr(group, spec.name, other_value(spec, getattr(group, spec.name)))
        changed.append(spec.name)
    assert len(changed) > 10 and np.array_equal(drive(), before), changed


def test_every_field_changes_the_drive(scene):
    reached, every = set(), set()
    for mode in (*MODES, *KINDS):
        root = set_up(mode)
        before = drive()
        for key, groups, is_grey in walk(root):
            every.add(key)
            if is_grey or key in reached:
                continue
            spec, kept = key[1], [declared.read(group, group.declaration) for group in groups]
            for group in groups:
                setattr(group, spec.name, other_value(spec, getattr(group, spec.name)))
            if not np.array_equal(drive(), before):
                reached.add(key)
            for group, settings in zip(groups, kept, strict=True):
                declared.write(group, settings)
        for obj in list(scene.objects):
            scene.collection.objects.unlink(obj)
    assert len(every) > 90 and not sorted(spec.name for _, spec in every - reached)

"""Every declared field of a vehicle, of its intent, of a surface and of the solver changes some drive."""

import copy
import dataclasses
from functools import cache

import numpy as np
import pytest
from laps import on_route
from machines import bike, box_trailer, off_roader, tank
from scenes import bare_car, block, compose, grid, keyed, plane, quaternion, tuned

from skidpad import sim
from skidpad.sim import fields

ENGINE = {"engine_curve": [(1000, 300), (4500, 450), (6500, 380), (7000, 0)]}
TIMES = np.arange(81) / 10
# Pull away, swerve, coast, stop and hold the brake, then pull away again.
TOUR = {
    "throttle": lambda t: np.select([t < 3.5, t < 7], [1, 0], 1),
    "steer": lambda t: np.select([t < 1, t < 2.5, t < 3], [0, 1, -0.4], 0),
    "brake": lambda t: (t > 4) & (t < 7),
    "handbrake": lambda t: (t > 2.2) & (t < 2.5),
    "boost": lambda t: t < 0.5,
}
STRAIGHT = sim.Route([(0, 0, 0), (0, -70, 0)])
BEND = sim.Route([(0, 0, 0), (0, -10, 0), (0, -22, 0), (30, -22, 0)])
CUES = [sim.Cue(0, "SPEED"), sim.Cue(1, "STOP", wait=1)]
REVERSE = {"throttle": -1, "low_range": True, "two_wheel_drive": True}


@dataclasses.dataclass
class Scene:
    car: sim.Vehicle
    intent: dict
    obstacles: tuple = ()
    surface: sim.Surface = dataclasses.field(default_factory=sim.Surface)
    solver: sim.SolverSettings = dataclasses.field(default_factory=sim.SolverSettings)

    def __post_init__(self):
        towed = self.car.controller.form == sim.Form.TRAILER
        self.tower = bare_car(start_speed=9, position=(0, 0, 0.05)) if towed else None

    def owners(self, declaration):
        car, controller = self.car, self.car.controller
        rows = [row for spec in fields.row_specs(type(controller)) for row in getattr(controller, spec.name)]
        rows += car.ai.cues
        everything = [*vars(car).values(), *car.axles, *car.wheels, *rows, self.surface, self.solver]
        everything += [self.tower.controller] if self.tower else []
        return [item for item in everything if isinstance(item, declaration)]

    def motion(self):
        floor = plane()
        floor.surfaces = [self.surface]
        simulation = sim.Simulation(
            [self.car, *filter(None, [self.tower])], sim.Ground([floor, *self.obstacles]), self.solver
        )
        result = simulation.run(TIMES, keyed(**self.intent))
        # The drift threshold moves nothing: it only raises this flag.
        parts = result.position, result.orientation, result.spin, result.steer, result.drive["drifting"]
        return np.concatenate([part.ravel() for part in parts])


def front_toggles(car):
    car.axles[0].drive_toggles = True
    return car


@cache
def scenes():
    bumps = sim.Placement(grid(lambda x, y: 0.3 * np.sin(x / 2) * np.sin(y), 160, 160))
    wall = block((50, 1, 5), at=(0, -15, 0))
    hump = sim.Placement(grid(lambda x, y: np.exp(-(((y + 30) / 4) ** 2)), 160, 160))
    far_wall = block((50, 1, 5), at=(0, -30, 0))
    on_its_roof = compose(quaternion((0, 0, 1), 20), quaternion((0, 1, 0), 170))
    limited = ENGINE | {"differential": "LIMITED", "traction_control": True}
    own = bare_car(**limited)
    own.controller.network = sim.generated_network(own.checked())
    listed = [
        (bare_car(stability=True), TOUR),
        (bare_car(**limited), TOUR),
        (bare_car(start_speed=15, differential="LIMITED", position=(0, 0, 0.05)), TOUR, (bumps,)),
        (front_toggles(bare_car()), REVERSE),
        (bare_car(**ENGINE, drive="FRONT"), REVERSE),
        (front_toggles(bare_car()), {"throttle": 1}),
        (bare_car(high_speed_reduction=0.5), TOUR),
        (bare_car(**ENGINE, transmission="MANUAL", stalling=True), TOUR | {"throttle": 1}),
        (bare_car(**ENGINE, transmission="MANUAL"), TOUR | {"throttle": 1}),
        (bare_car(**ENGINE, gear_hold_time=5), {"throttle": 1}),
        (bare_car(**ENGINE, start_speed=30), {"brake": 0.1}),
        (bare_car(auto_reverse=True), {"brake": lambda t: t < 0.4, "throttle": lambda t: t > 1}),
        (own, TOUR),
        (off_roader(position=(0, 0, 0.1)), TOUR, (bumps,)),
        (tank(), TOUR),
        (bike(), TOUR),
        (bike(stability=False), {"throttle": 0.2, "steer": 1}),
        (tuned(box_trailer(bare_car()), max_yaw=0.3, max_pitch=0.05, max_roll=0.05), TOUR, (bumps,)),
        (bare_car(start_speed=20), {"steer": 0.2}, (wall,)),
        (bare_car(start_speed=0.25, parking_force=100), {}),
        (bare_car(air_control=4, position=(0, 0, 90)), TOUR),
        (bare_car(position=(0, 0, 1.6), orientation=on_its_roof, recover_after=1), {}),
        (bare_car(handling="ARCADE", start_speed=20), TOUR),
        (bare_car(handling="ARCADE"), REVERSE),
        (on_route(bare_car(motor_torque=500), BEND, pace=0.6, braking=0.02, max_speed=9), {}),
        (on_route(front_toggles(bare_car(start_speed=9)), BEND, cues=CUES, pace=0.8), {}),
        (
            on_route(bare_car(start_speed=11), STRAIGHT, avoid_obstacles=True, detect_distance=15),
            {},
            (far_wall,),
        ),
        (on_route(bare_car(start_speed=11, position=(0, 0, 0.05)), STRAIGHT, place=False), {}, (bumps,)),
        (on_route(bare_car(start_speed=11), STRAIGHT), {}, (hump,)),
        (on_route(bare_car(), BEND, reach_distance=0.5), {}),
        (on_route(bare_car(position=(9, 0, 0)), sim.Route([(0, 0, 0), (0, -15, 0)]), place=False), {}),
    ]
    made = [Scene(car.checked(), *rest) for car, *rest in listed]
    return [(scene, scene.motion()) for scene in made]


def other_value(spec, value):
    if isinstance(spec.default, fields.Choice):
        members = list(type(spec.default))
        return members[members.index(value) - 1]
    if isinstance(spec.default, bool):
        return not value
    if isinstance(spec.default, tuple):
        return tuple(0.8 * part + 0.05 for part in value)
    if spec.name.endswith("rpm") and not value:
        return {"idle_rpm": 1500, "shift_down_rpm": 2000}.get(spec.name, 5000)
    if isinstance(spec.default, int):
        return max(value // 4, int(spec.low)) if value > 3 else value ^ 1
    return float(np.clip(0.7 * value if value else 0.5, spec.low, spec.high))


def changed(scene, declaration, spec):
    # Meshes are shared, since nothing edits them.
    scene = copy.deepcopy(scene, {id(piece): piece for piece in scene.obstacles})
    if declaration is sim.Intent:
        scene.intent[spec.name] = other_value(spec, spec.default)
    for owner in scene.owners(declaration)[: 1 if scene.tower and spec.name != "tow_point" else None]:
        setattr(owner, spec.name, other_value(spec, getattr(owner, spec.name)))
    return scene


DECLARATIONS = [
    sim.Intent,
    sim.StartSettings,
    sim.BodySettings,
    sim.WheelSettings,
    sim.AxleSettings,
    sim.ArcadeSettings,
    sim.ControllerSettings,
    *(spec.row for spec in fields.row_specs(sim.ControllerSettings)),
    sim.AiSettings,
    sim.Cue,
    sim.Surface,
    sim.SolverSettings,
]
# These only say how a network's parts join, so changing one alone breaks it.
WIRING = [(sim.ShaftPart, name) for name in ("name", "input", "kind", "wheel")]
# These shape a route from waypoints before it reaches the simulator.
WIRING += [(sim.AiSettings, name) for name in ("smooth_path", "spacing")]


@pytest.mark.parametrize("declaration", DECLARATIONS)
def test_every_field_changes_some_drive(declaration):
    def matters(spec):
        return any(
            np.abs(changed(scene, declaration, spec).motion() - before).max() > 1e-4
            for scene, before in scenes()
            if scene.owners(declaration) or declaration is sim.Intent
        )

    specs = [spec for spec in fields.specs(declaration) if (declaration, spec.name) not in WIRING]
    assert [spec.name for spec in specs if not matters(spec)] == []

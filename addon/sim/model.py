"""A simulation's arrays: the constant model, the state that changes, and caches that follow from both."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .bodies.joints import ROWS, JointModel, JointRow
from .bodies.props import PropTable
from .bodies.records import CONTACTS_PER_BODY, GROUND, Body, BodyModel, Contact, Extent
from .bodies.tracks import Key
from .directing.records import Directors, DirectorState
from .directing.script import build_directors
from .drivers.assembly import Drivers, build_drivers
from .drivers.plan import Plan
from .drivers.records import DriverModel, DriverState, Mark
from .drivetrain import network
from .drivetrain.records import PartModel, PartState
from .drivetrain.settings import ShaftPart
from .fields import Vec3
from .ground.patches import STALE, Span
from .ground.query import Box, GroundArrays, Triangle
from .ground.world import Ground
from .polylines import unit
from .records import Floats, Slot3, Table, assign, table
from .settings import SolverSettings
from .vectors import combine
from .vehicle import assembly
from .vehicle.description import Vehicle
from .vehicle.link_assembly import fill_links
from .vehicle.loads import resting_loads, towers_of
from .vehicle.overrides import WheelOverride
from .vehicle.records import VehicleModel, VehicleState, WheelModel, WheelState
from .work import Progress, Work

RAY_CAPACITY = 256  # triangles that an obstacle ray can graze
FIRST_CAPACITY = 32  # triangles in a patch; one that needs more grows


class World:
    step: float  # s
    iterations: int
    tolerance: float  # m/s; a body whose velocity a pass changes by less is solved
    gravity: Slot3


class Clock:
    steps: int
    driven: int  # one more than the step at which a driver function was last called
    minded: int  # likewise, at which drivers last looked at each other
    sensed: bool  # contacts are up to date with the poses
    settling: bool  # the vehicles are finding their ride height, and props wait
    overriding: bool  # a script has set some wheel's torque or angle


class Model(NamedTuple):
    world: Table[World]
    bodies: Table[BodyModel]
    hull_points: Floats
    vehicles: Table[VehicleModel]
    wheels: Table[WheelModel]
    parts: Table[PartModel]
    drivers: Drivers
    directors: Directors
    ground: GroundArrays
    joints: Table[JointModel]
    keys: Table[Key]
    apart: NDArray[np.int64]  # the sorted codes of pairs of bodies that never touch
    tracked: NDArray[np.int64]  # the bodies that have a track of poses
    solids: GroundArrays  # the triangles of bodies, each in its own space


class State(NamedTuple):
    """Everything that changes. A copy is a snapshot, and going on from it gives the same bits."""

    clock: Table[Clock]
    bodies: Table[Body]
    contacts: Table[Contact]
    sweep_order: NDArray[np.int64]
    vehicles: Table[VehicleState]
    wheels: Table[WheelState]
    overrides: Table[WheelOverride]
    parts: Table[PartState]
    drivers: Table[DriverState]
    directors: Table[DirectorState]  # one for each directed vehicle
    patches: Table[Box]  # one for each body, then one for each wheel
    joints: Table[JointRow]
    world: Table[Body]  # one body that never moves, for joints to hold on to
    extents: Table[Extent]
    awake: NDArray[np.int64]  # their count, then the bodies that are not asleep

    def copy(self) -> "State":
        return State._make(np.frombuffer(bytearray(part.tobytes()), part.dtype) for part in self)


class Snapshot(State):
    """A state, with the model and the vehicles as a script had changed them by then."""

    origin: object  # tells the simulation that it was taken of
    model: Model
    descriptions: list[Vehicle]


class Cache(NamedTuple):
    spans: Table[Span]
    triangles: Table[Triangle]
    points: Floats
    pairs: NDArray[np.int64]  # their count, then the codes of bodies that are near each other
    room: NDArray[np.bool_]  # whether every patch has fitted
    ray_box: Table[Box]
    ray_triangles: Table[Triangle]


def build_model(
    vehicles: Sequence[Vehicle],
    ground: Ground,
    solver: SolverSettings,
    gravity: Vec3,
    props: PropTable,
) -> Work[tuple[Model, dict[int, Plan]]]:
    world = table(World, 1)
    step = 1 / solver.step_rate
    assign(world, step=step, iterations=solver.iterations, tolerance=0.25 * step, gravity=gravity)
    shapes = [assembly.shape_points(vehicle) for vehicle in vehicles]
    networks = [assembly.driven_network(vehicle) for vehicle in vehicles]
    model = Model(
        world,
        table(BodyModel, len(vehicles) + len(props.props)),
        np.zeros((sum(map(len, shapes)), 3)),
        table(VehicleModel, len(vehicles)),
        table(WheelModel, sum(len(vehicle.wheels) for vehicle in vehicles)),
        table(PartModel, sum(map(len, networks))),
        Drivers(table(DriverModel, 0), table(Mark, 0), np.zeros(0, bool)),
        build_directors(vehicles),
        ground.standing(),
        table(JointModel, 0),
        table(Key, 0),
        np.zeros(0, np.int64),
        np.zeros(0, np.int64),
        ground.arrays,
    )
    weight = float(np.linalg.norm(gravity))
    model.vehicles["tower"] = towers = towers_of(vehicles)
    loads = resting_loads(vehicles, towers, weight)
    for records, name, counts in (
        (model.bodies, "first_point", map(len, shapes)),
        (model.vehicles, "first_wheel", (len(vehicle.wheels) for vehicle in vehicles)),
        (model.vehicles, "first_part", map(len, networks)),
    ):
        records[name][: len(vehicles)] = np.cumsum([0, *counts])[:-1]
    for index, vehicle in enumerate(vehicles):
        yield Progress("Assembling", index / len(vehicles))
        fill_rows(model, index, vehicle, shapes[index], networks[index], loads[index])
    drivers, plans = yield from build_drivers(
        vehicles, model.vehicles, model.wheels, model.parts, ground, weight, props.props
    )
    return model._replace(drivers=drivers), plans


def fill_rows(
    model: Model, index: int, vehicle: Vehicle, shape: Floats, parts: list[ShaftPart], loads: Floats
) -> None:
    """Writes a vehicle's constants afresh, into the rows that the model has set aside for it."""
    record: Any = model.vehicles[index]
    first_point = model.bodies["first_point"][index]
    places = {name: int(record[name]) for name in ("first_wheel", "first_part", "tower")}
    first_wheel, first_part, _ = places.values()
    wheels = model.wheels[first_wheel : first_wheel + len(vehicle.wheels)]
    for rows in (model.vehicles[index : index + 1], wheels):
        rows.view(np.uint8).fill(0)
    assign(record, **places)
    model.hull_points[first_point : first_point + len(shape)], wheels["body"] = shape, index
    assembly.fill_body(vehicle, shape, model.bodies[index])
    assembly.fill_vehicle(vehicle, parts, record)
    assembly.fill_wheels(vehicle, parts, loads, first_wheel, wheels)
    fill_links(vehicle, float(np.linalg.norm(model.world["gravity"][0])), record, wheels)
    slots = (first_wheel + np.argsort(wheels["number"])).tolist()
    network.fill_parts(parts, first_part, slots, model.parts[first_part : first_part + len(parts)])


def build_state(model: Model, vehicles: Sequence[Vehicle]) -> State:
    """Every vehicle still, at its start pose and its ride height."""
    count = len(model.bodies)
    state = State(
        table(Clock, 1),
        table(Body, count),
        table(Contact, count * CONTACTS_PER_BODY),
        np.arange(count, dtype=np.int64),
        table(VehicleState, len(model.vehicles)),
        table(WheelState, len(model.wheels)),
        table(WheelOverride, len(model.wheels)),
        table(PartState, len(model.parts)),
        table(DriverState, len(model.vehicles)),
        table(DirectorState, len(model.directors.models)),
        table(Box, count + len(model.wheels)),
        table(JointRow, ROWS * len(model.joints)),
        table(Body, 1),
        table(Extent, count),
        np.array([len(vehicles), *range(count)], np.int64),
    )
    assign(state.world, axes=np.eye(3), held=True, idle=True)
    for index, vehicle in enumerate(vehicles):
        axes, turn = vehicle.axes(), unit(vehicle.orientation)
        position = np.add(vehicle.position, combine(axes, vehicle.body.centre_of_mass))
        assign(state.bodies[index], position=position, orientation=turn, axes=axes, ghost=True)
    assign(state.vehicles["engine"], gear=1, spin=model.vehicles["engine"]["idle"])
    assign(state.vehicles, left_ratio=1, right_ratio=1)
    assign(state.drivers, mark=model.drivers.models["start_mark"], obstacle=np.inf, limit=np.inf)
    state.drivers["joining"] = model.drivers.models["starts_far"]
    assign(state.wheels, steer_cos=1, last_steer_cos=1, under=GROUND)
    state.patches["half_size"] = -1  # covers nothing
    return state


def build_cache(model: Model, outgrown: Cache | None = None) -> Cache:
    """An empty cache, with room for every patch that overflowed the last one."""
    spans = table(Span, len(model.bodies) + len(model.wheels))
    capacity = np.full(len(spans), FIRST_CAPACITY)
    if outgrown is not None:
        capacity = np.maximum(outgrown.spans["capacity"], 2 * outgrown.spans["count"])
    assign(spans, first=np.cumsum(capacity) - capacity, capacity=capacity, count=STALE)
    points = np.zeros((3 * model.bodies["point_count"].max() + 3, 3))
    pairs = 4 * len(model.bodies) if outgrown is None else max(len(outgrown.pairs), 2 * outgrown.pairs[0])
    return Cache(
        spans,
        table(Triangle, int(capacity.sum())),
        points,
        np.zeros(pairs, np.int64),
        np.ones(1, bool),
        table(Box, 1),
        table(Triangle, RAY_CAPACITY),
    )

"""Each size limit at its full size, in a Blender of its own under caps on memory and time. Linux only.

Words after the script's name choose the limits, such as `keys`. Each function builds a scene at its limit
and yields the work to time. It then takes the scene past the limit, and yields work that must be refused.
"""

import math
import re
import resource
import signal
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np

from harness import processes, report, seconds, shots
from skidpad import api, sim
from skidpad.scene.bake import reading, room
from skidpad.scene.export.sampling import MOST_POSES

MOST_BYTES, MOST_SECONDS = 16_000_000_000, 900


def circling(frames, kind="ROAD_CAR", x=0.0, telemetry=False):
    bpy.context.scene.frame_end = frames
    root = api.add_vehicle(kind, (x, 0, 0))
    root.skidpad.intent.throttle, root.skidpad.intent.steer = 0.2, 0.3
    root.skidpad.bake.key_telemetry = telemetry
    return root


def bake_length(_folder):
    circling(4 * 3600 * 24 - 48)
    yield api.bake
    bpy.context.scene.frame_end += 100
    yield api.bake


def keys(_folder):
    """With no telemetry, since a channel that never changes takes a single key."""
    for number in range(100):
        circling(2, x=500.0 * number)
    shot = reading.read_shot(bpy.context)
    bpy.context.scene.frame_end = room.MAX_KEYS // room.curve_count(shot.rigs, shot.survey) - 2
    yield api.bake
    bpy.context.scene.frame_end += 3
    yield api.bake


def take(_folder):
    def drive():
        live = api.begin_drive(root)
        while live.time < 1799:
            live.set_intent(throttle=0.3, steer=0.2 + 0.1 * math.sin(live.time))
            live.advance(0.1)
        api.end_drive()

    root = circling(2, telemetry=True)
    yield drive


def vehicles(_folder):
    def run(count):
        cars = [replace(car, position=(9.0 * (n % 100), 9.0 * (n // 100), 0)) for n in range(count)]
        sim.Simulation(cars).run(np.arange(0, 1, 1 / 24), sim.Intent(throttle=0.3))

    car = sim.sized_vehicle([sim.Wheel(hub=hub) for hub in shots.HUBS], [(-1, -2, 0.3), (1, 2, 1.4)])
    yield lambda: run(10_000)
    yield lambda: run(10_001)


def traffic(_folder):
    bpy.context.scene.frame_end = 24
    road, cars = shots.ring_road(2000 * shots.ROAD_EACH), shots.garage()
    yield lambda: (api.fill_road(road, cars, count=2000, lanes=2), api.bake())
    yield lambda: api.fill_road(road, cars, count=2001)


def cameras(_folder):
    root = circling(1440)
    yield lambda: ([api.add_camera(root) for _ in range(64)], api.bake())
    yield lambda: api.add_camera(root)


def directions(_folder):
    def add_mark(number):
        api.add_mark(root, (0.5 * (-1) ** number, -40 * number, 0), 96 * number + 24)

    root = circling(96 * 201)
    for number in range(1, 204):
        api.add_waypoint(root, (0, -40 * number, 0))
    for number in range(1, 201):
        add_mark(number)
    yield api.bake
    yield lambda: add_mark(201)


def ground(_folder):
    shots.terrain(math.isqrt(30_000_000 // 2))
    yield lambda: (api.place_on_ground(circling(240)), api.bake())
    shots.terrain(100)
    yield api.bake


def instances(_folder):
    circling(240, x=-50)
    (rock,), field = shots.boxes(1, (0, 0, 0)), shots.terrain(math.isqrt(500_000) - 1)
    rock.parent, field.instance_type, field.location.x = field, "VERTS", 500
    field.skidpad.ground.instances = "ALL"
    yield api.bake
    field.modifiers.new("More", "ARRAY")
    yield api.bake


def props(_folder):
    bpy.context.scene.frame_end = 48
    bpy.ops.mesh.primitive_plane_add(size=2000)
    *boxes, extra = shots.boxes(20_001, (0, 0, 1))
    yield lambda: (api.make_props(boxes), api.bake())
    yield lambda: (api.make_props(extra), api.bake())


def navigation(_folder):
    shots.terrain(math.isqrt(10_000_000 // 2))
    yield api.bake_navigation
    shots.terrain(100)
    yield api.bake_navigation


def agents(_folder):
    """Of 1,000 agents, since keys limit a bake at about the same size."""
    bpy.context.scene.frame_end, bpy.context.scene.render.fps = 666 * 8, 8
    bpy.ops.mesh.primitive_plane_add(size=600)
    shots.select(*shots.boxes(1000, (-100, -100, 0.25), spacing=6.0, size=0.5))
    bpy.ops.skidpad.add_agent()
    bpy.ops.skidpad.add_order(kind="WANDER")
    yield api.bake
    bpy.context.scene.frame_end += 16
    yield api.bake


def track(folder):
    yield lambda: api.import_track(shots.circuit_file(folder, 199_000))
    yield lambda: api.import_track(shots.circuit_file(folder, 210_000))


def track_file(folder):
    def imported(count):
        angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
        np.savetxt(folder / "log.csv", 9000 * np.c_[np.cos(angles), np.sin(angles)], "%48.9f", ",")
        return lambda: api.import_track(folder / "log.csv")

    yield imported(500_000)
    yield imported(500_001)


def sound(_folder):
    """Six speakers of an hour each. Past that a bake only warns."""
    for number in range(6):
        api.add_sound(circling(3600 * 24 - 24, x=500.0 * number))
    yield api.bake


def poses(folder):
    """A tank has the most moving parts."""
    circling(24, "TANK").skidpad.intent.steer = 0.05
    api.bake()
    bpy.context.scene.frame_end = 10_000
    try:
        api.export(folder / "shot.glb", samples_per_frame=64)
    except api.SkidpadError as error:
        parts = int(re.search(r"(\d+) moving parts", str(error))[1])
    bpy.context.scene.frame_end = MOST_POSES // (16 * parts) - 1
    api.bake()
    yield lambda: api.export(folder / "shot.glb", samples_per_frame=16)
    yield lambda: api.export(folder / "more.glb", samples_per_frame=32)


def refused(work):
    try:
        work()
    except api.SkidpadError:
        return
    raise AssertionError("work past the limit was not refused")


def title_of(limit):
    return limit.__name__.replace("_", " ").capitalize()


def measure(limit):
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    signal.alarm(MOST_SECONDS)
    shots.new_file()
    with tempfile.TemporaryDirectory() as folder:
        steps, name = limit(Path(folder)), title_of(limit)
        report(f"{name}: at the limit", seconds(next(steps)), "s")
        report(f"{name}: Blender's peak memory", processes.peak_megabytes() / 1000, "GB")
        for work in steps:
            report(f"{name}: refused past it in", seconds(lambda work=work: refused(work)), "s")


LIMITS = (bake_length, keys, take, vehicles, traffic, cameras, directions, ground, instances, props)
LIMITS += (navigation, agents, track, track_file, sound, poses)

for part in ("navigation", "traffic"):
    sim.compiler.include(part)
sim.compiler.wait()
chosen = [limit for limit in LIMITS if limit.__name__ in sys.argv[1:]] or LIMITS
if len(chosen) == 1:
    measure(chosen[0])
else:
    for limit in chosen:
        try:
            lines = processes.run_blender(Path(__file__), limit.__name__).splitlines()
            print(*(line for line in lines if line.startswith(title_of(limit))), sep="\n", flush=True)
        except subprocess.CalledProcessError as error:
            print(f"{limit.__name__}: FAILED with status {error.returncode}", flush=True)

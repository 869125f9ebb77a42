"""A minute's drive on a million triangles, through each interface, beside a car of Blender's rigid bodies."""

import tempfile
from pathlib import Path

import bpy

from harness import course, processes, report, seconds, skidpad_car
from harness.rigid_body_car import RigidBodyCar
from skidpad import api, sim

HEAVY_TRIANGLES = 5_000_000


def time_peer():
    """Its first run builds Bullet's index of the terrain, as Skidpad's first bake builds its own."""
    car, runs = RigidBodyCar(), []
    first = seconds(lambda: runs.append(car.drive()))
    report("Rigid-body car drives", course.checked_distance("The rigid-body car", runs[0]), "m")
    again = seconds(car.drive, repeats=2)
    report("Rigid-body car: first run, no keys written", first, "s")
    report("Rigid-body car: run after an edit", again, "s")
    return first, again


def new_shot(lift):
    """`lift` makes the terrain one that no earlier bake has indexed."""
    course.new_scene().data.vertices[0].co.z += lift
    return skidpad_car.add_keyed_car()


def time_rebake(root, bake):
    def edit_and_bake():
        root.skidpad.body.mass += 1
        root.skidpad.intent.throttle = 0.8 + root.skidpad.body.mass % 100 / 1000
        root.skidpad.intent.keyframe_insert("throttle", frame=1 + 30 * course.FPS)
        bake()

    return seconds(edit_and_bake, repeats=5)


def time_in_blender(name, bake, lift, peer):
    root = new_shot(lift)
    first, again = seconds(bake), time_rebake(root, bake)
    report(f"{name}: car drives", course.checked_distance(name, skidpad_car.baked_positions(root)), "m")
    report(f"{name}: first bake", first, "s")
    report(f"{name}: re-bake", again, "s")
    report(f"{name}: first bake is faster than the rigid bodies by", peer[0] / first, "x", at_least=5)
    report(f"{name}: re-bake is faster than the rigid bodies by", peer[1] / again, "x", at_least=20)


def time_fresh_bakes(root):
    """The best of five first bakes, each with no keys and a terrain to read and index, and a re-bake."""
    firsts, terrain = [], bpy.data.objects["Terrain"].data
    for _ in range(5):
        api.clear_bake()
        terrain.vertices[0].co.z += 1
        bpy.context.view_layer.update()  # the viewport has done this before anyone can press Bake
        firsts.append(seconds(api.bake))
    return min(firsts), time_rebake(root, api.bake)


def time_heavy_body():
    root = new_shot(lift=3)
    plain = time_fresh_bakes(root)
    meshes = [part for part in root.skidpad.chassis.children if part.type == "MESH"]
    body = max(meshes, key=lambda part: len(part.data.loops))
    subdivision, triangles = body.modifiers.new("Subdivision", "SUBSURF"), 2 * len(body.data.loops)
    subdivision.levels = 1
    while triangles < HEAVY_TRIANGLES:
        subdivision.levels, triangles = subdivision.levels + 1, 4 * triangles
    subdivision.render_levels = subdivision.levels
    first, again = time_fresh_bakes(root)
    report("Subdivided body", triangles / 1e6, "M triangles")
    # A tenth is the spread between two runs of the same bake.
    report("Subdivided body: first bake over the plain one", first / plain[0], "x", at_most=1.1)
    report("Subdivided body: re-bake over the plain one", again / plain[1], "x", at_most=1.1)


def time_new_blender(folder):
    new_shot(lift=0)
    blend, script = folder / "shot.blend", folder / "command.py"
    bpy.ops.wm.save_as_mainfile(filepath=str(blend), compress=False)
    figures = processes.first_bake_in_new_blender(blend)
    report("New Blender: first bake, loading Numba too", figures["seconds"], "s")
    if figures["megabytes"] is not None:
        report("New Blender: memory added at peak, Numba's too", figures["megabytes"], "MB", at_most=300)
    script.write_text("import sys\nfrom skidpad import cli\nsys.exit(cli.main())")
    command = seconds(lambda: processes.run_blender(script, "bake", blend, "--force"), repeats=2)
    report("Command line: start Blender, open, bake and save", command, "s")


sim.compiler.wait()
peer = time_peer()
bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
api.add_vehicle("ROAD_CAR")
api.bake()  # loads Numba, which `startup` times
time_in_blender("Operator", bpy.ops.skidpad.bake, 1, peer)
time_in_blender("API", api.bake, 2, peer)
time_heavy_body()
with tempfile.TemporaryDirectory() as scratch:
    time_new_blender(Path(scratch))

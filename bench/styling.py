"""Adding vehicles, colouring them, replacing a body and applying a preset."""

from functools import partial

import bpy

from harness import report, seconds
from skidpad import api, sim


def milliseconds(name, work, repeats=1):
    report(name, 1000 * seconds(work, repeats), "ms")


def empty_scene():
    bpy.data.batch_remove(bpy.data.objects)


for kind in sim.Kind.__members__:
    empty_scene()
    milliseconds(f"Add Vehicle, {kind}: first", partial(api.add_vehicle, kind))
    milliseconds(f"Add Vehicle, {kind}: again", partial(api.add_vehicle, kind), 3)

empty_scene()
root = api.add_vehicle("PICKUP")
milliseconds("Change a colour", lambda: setattr(root.skidpad.style, "tyre_colour", (1, 0, 0)), 5)
milliseconds("Apply a preset", lambda: api.apply_preset(root, "BUGGY"), 5)

donor = api.add_vehicle("DRIFT_CAR")
for levels in (0, 2):
    meshes = [obj for obj in donor.children_recursive if obj.type == "MESH"]
    for obj in meshes if levels else ():
        obj.modifiers.new("Subdivision", "SUBSURF").levels = levels
        obj.data = bpy.data.meshes.new_from_object(obj.evaluated_get(bpy.context.evaluated_depsgraph_get()))
        obj.modifiers.clear()
    size = f"{2 * sum(len(obj.data.polygons) for obj in meshes):,} triangles"
    milliseconds(f"Chassis Mesh, {size}", lambda: api.set_chassis_mesh(root, donor))
    milliseconds(f"Fit & Center, {size}", lambda: api.fit_chassis_mesh(root))

empty_scene()
bpy.ops.mesh.primitive_grid_add(x_subdivisions=708, y_subdivisions=708, size=500)
milliseconds("Add Vehicle on a million triangles of ground", api.add_vehicle)
for _ in range(28):
    api.add_vehicle()
milliseconds("Add Vehicle there, the thirtieth", api.add_vehicle)

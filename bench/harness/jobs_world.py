"""Jobs for `everything` that build a scene of their own, of the size that each is given."""

import math
import sys
import time
from pathlib import Path

import bpy
from mathutils import Vector

from skidpad import api
from skidpad.ui import live_update
from skidpad.ui.preview_overlay import overlay

from .shots import ROAD_EACH, boxes, circuit_file, dense_car, garage, new_file, ring_road, select, terrain

sys.path.append(str(Path(__file__).resolve().parents[2] / "tests" / "blender"))


def rigging(watch, triangles):
    dense_car(triangles, max(triangles // 1000, 20), joined=False)
    bpy.ops.wm.save_as_mainfile(filepath=str(model := watch.folder / "model.blend"))
    pieces = list(bpy.context.scene.objects)
    watch.api.unrig(watch.api.rig(pieces))
    select(*pieces)
    watch.ops.rig()
    root = bpy.context.object
    watch.api.refit_collision(root)
    watch.ops.refit_collision()
    tyre = list(root.skidpad.wheels[0].spin.children)
    api.remove_wheel(root, 0)
    api.remove_wheel(root, watch.api.add_wheel(root, tyre)[0])
    select(*tyre)
    watch.ops.add_wheel()
    select(root)
    watch.ops.unrig()
    watch.command("rig", model)


def rigging_one_mesh(watch, triangles):
    dense_car(triangles, max(triangles // 1000, 20), joined=True)
    watch.api.unrig(watch.api.rig(bpy.context.scene.objects))


def styling(watch, triangles):
    dense_car(triangles, 20, joined=False)
    bpy.ops.wm.save_as_mainfile(filepath=str(model := watch.folder / "model.blend"), copy=True)
    new_file()
    body = watch.api.import_model(model)[0]
    root = api.add_vehicle()
    watch.api.set_chassis_mesh(root, model)
    watch.api.fit_chassis_mesh(root)
    watch.api.restore_body(root)
    select(root)
    watch.ops.import_chassis_mesh(filepath=str(model))
    watch.ops.fit_chassis_mesh()
    watch.ops.restore_body()
    watch.ops.set_chassis_mesh(source_type="OBJECT", source=body.name)


def grounding(watch, triangles):
    new_file()
    root, land = api.add_vehicle(location=(0, 0, 9)), terrain(round(math.sqrt(triangles / 2)))
    watch.api.read_ground()
    watch.api.ground_report()
    watch.api.place_on_ground(root)
    select(root)
    watch.ops.place_on_ground()
    watch.api.set_surface(land, "GRASS")
    land.data.attributes.new("Mud", "FLOAT", "POINT")
    watch.api.paint_surface(land, "Mud", "DIRT")
    root.skidpad.intent.throttle = 0.3
    watch.api.bake()
    select(land)
    watch.ops.add_paint_layer()
    watch.ops.remove_paint_layer(index=1)
    watch.api.remove_paint_layer(land, 0)


def laying_roads(watch, metres):
    new_file()
    file, root = circuit_file(watch.folder, metres), api.add_vehicle()
    track = watch.api.import_track(file)
    watch.api.track_path(track)
    watch.api.remove_road(track)
    watch.api.make_track(track)
    select(track)
    watch.ops.remove_road()
    watch.ops.make_track()
    watch.api.put_on_start(root, track)
    watch.api.drive_along_curve(root, track)
    select(track, root)
    watch.ops.drive_along_curve()
    watch.api.fit_range_to_drive()
    watch.ops.fit_range_to_drive()
    new_file()
    watch.ops.import_track(filepath=str(file))
    watch.api.add_track()
    watch.ops.add_track()


def routing(watch, waypoints):
    new_file()
    root = api.add_vehicle()
    for number in range(1, waypoints + 1):
        watch.api.add_waypoint(root, (10 * math.sin(number), -40 * number, 0))
    watch.api.add_speed(root, 1, 5)
    watch.api.add_stop(root, 2)
    watch.api.bake()
    watch.api.move_waypoint(root, 0, 1)
    watch.api.remove_waypoint(root, 0)
    select(root)
    watch.ops.add_waypoint()
    watch.ops.add_cue()
    watch.api.set_driving_style(root, "CALM")
    watch.ops.set_driving_style(style="RACE")
    watch.ops.move_waypoint(direction="UP")
    watch.ops.remove_waypoint()


def directing(watch, marks):
    """A mark every 40 m and four seconds."""
    new_file(96 * (marks + 1))
    root = api.add_vehicle()
    for number in range(marks + 3):
        api.add_waypoint(root, (0, -40 * (number + 1), 0))
    for number in range(1, marks + 1):
        watch.api.add_mark(root, (0.5 * (-1) ** number, -40 * number, 0), 96 * number + 24)
    watch.api.bake()
    near, far = (0, -40 * marks - 30, 0), (0, -40 * marks - 70, 0)
    watch.api.add_jump(root, near)
    watch.api.add_drift(root, near, far)
    watch.api.add_stunt(root, "DOUGHNUT", 50)
    watch.api.add_parking(root, far)
    watch.api.remove_direction(root, marks + 3)
    select(root)
    watch.ops.add_jump(location=near)
    watch.ops.add_drift(start=near, end=far)
    watch.ops.add_stunt(frame=80)
    watch.ops.add_parking(location=far)
    watch.ops.add_mark(location=far, frame=bpy.context.scene.frame_end)
    watch.ops.use_earliest_frame()
    watch.ops.remove_direction()


def propping(watch, count):
    """Every prop falls a little, so that each gets keys."""
    new_file(120)
    bpy.ops.mesh.primitive_plane_add(size=1000)
    things = boxes(count, (0, 0, 1))
    watch.api.remove_props(watch.api.make_props(things))
    select(*things)
    watch.ops.make_props()
    watch.api.set_collision_group(things, 2)
    watch.api.set_groups_collide(2, 3, False)
    watch.ops.add_group_pair()
    watch.ops.remove_group_pair(index=1)
    joint = watch.api.add_joint(things[0])
    watch.api.set_motor(joint, velocity=1)
    watch.api.key_motor(joint, 1, velocity=1)
    select(joint)
    watch.ops.key_motor()
    select(things[1])
    watch.ops.add_joint()
    watch.api.bake()
    watch.api.joint_value(joint)
    watch.api.is_stale()
    with watch("api.bake, again"):
        api.bake()
    select(*things)
    watch.ops.remove_props()


def walking(watch, count):
    new_file()
    bpy.ops.mesh.primitive_plane_add(size=400)
    (wall,), people = boxes(1, (-9, 0, 2), size=4), boxes(count, size=0.5, corner=(0, 0, 0.25))
    select(*people[2:])
    watch.ops.add_agent()
    watch.ops.add_order(kind="WANDER")
    first, second = (watch.api.add_agent(person) for person in people[:2])
    watch.api.move_to(first, (-20, 0, 0), 1)
    watch.api.wander(first, frame=50)
    watch.api.follow_path(first, [(-3, -3, 0), (-3, 9, 0)], 100)
    watch.api.stop_agent(first, 150)
    watch.api.chase(second, first)
    watch.api.bake_navigation()
    wall.location.x -= 1
    watch.ops.bake_navigation()
    watch.api.find_path((0, 0, 0), (-20, 0, 0))
    watch.api.nearest_point((-10, 0, 0))
    watch.api.random_point((0, 0, 0), 9)
    watch.api.bake()
    watch.api.is_moving(first)
    watch.api.remove_order(first, 1)
    select(first)
    watch.ops.remove_order()
    watch.api.remove_agent(second)
    select(*people[2:])
    watch.ops.remove_agent()


def falling(watch, frames):
    import characters

    new_file(frames)
    bpy.ops.mesh.primitive_plane_add(size=200)
    figure = select(characters.figure())
    watch.api.remove_ragdoll(watch.api.add_ragdoll(figure))
    watch.ops.add_ragdoll()
    watch.api.set_ragdoll_limits(figure, normal_cone=0.5)
    figure.data.bones.active = figure.data.bones[1]
    watch.ops.override_bone_limits()
    watch.ops.remove_bone_limits(bone=figure.data.bones[1].name)
    watch.api.bake()
    watch.ops.remove_ragdoll()


def _reopened(watch):
    """Returns the road. Each deletion searches Blender's queue of changes to draw, which a window empties."""
    bpy.ops.wm.save_as_mainfile(filepath=str(watch.folder / "traffic.blend"), compress=False)
    bpy.ops.wm.revert_mainfile()
    return select(bpy.data.objects["Road"])


def filling(watch, count):
    new_file(120)
    watch.api.line_up_grid(ring_road(max(count * ROAD_EACH, 500)), garage(), count=count)
    watch.api.remove_traffic(road := _reopened(watch))
    watch.api.fill_road(road, count=count, lanes=2, formation="TRAFFIC")
    _reopened(watch)
    watch.ops.fill_road()
    roots = watch.api.bake().roots
    watch.api.is_stale()
    looking(watch, select(roots[0]))
    watch.api.chase_vehicle(roots[1], roots[0])
    select(roots[2], roots[0])
    watch.ops.chase_vehicle()
    _reopened(watch)
    watch.api.clear_bake()
    _reopened(watch)
    watch.ops.remove_traffic()


def _timed(watch, name, function):
    def call(*arguments):
        started = time.process_time()
        result = function(*arguments)
        watch.note(name, time.process_time() - started)
        return result

    return call


def looking(watch, root):
    """What runs unasked while the user works: panels, polls, handlers, the preview and the stale mark."""
    import unseen_panels

    if not root.skidpad.chassis.animation_data:
        api.bake()
    unseen_panels.draw_all()
    with watch("draw every panel"):
        unseen_panels.draw_all()
    with watch("poll every operator"):
        for name in dir(bpy.ops.skidpad):
            getattr(bpy.ops.skidpad, name).poll()
    with watch("build the preview"):
        overlay.board.refresh(bpy.context)
    with watch("redraw the preview"):
        overlay.board.refresh(bpy.context)
    for event, change in (
        ("depsgraph_update_post", lambda: setattr(root, "location", root.location + Vector((0, 0, 0.001)))),
        ("frame_change_post", lambda: bpy.context.scene.frame_set(9)),
    ):
        handlers = getattr(bpy.app.handlers, event)
        own = handlers[:]
        handlers[:] = [
            _timed(watch, f"{event}: {each.__module__.split('skidpad.')[-1]}", each) for each in own
        ]
        live_update.monitor.edited = False
        change()
        bpy.context.view_layer.update()
        handlers[:] = own
    with watch("look whether the bake is stale"):
        turn = _timed(watch, "the longest turn of that", lambda: live_update.monitor.step(bpy.context))
        while turn() == 0:
            pass

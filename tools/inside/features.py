"""Small scenes that between them use every feature that stores something, from built-in content alone.

Each function adds its things around `x`, so that any of them can share a file. Bake afterwards.
"""

from collections.abc import Callable
from typing import Any

import bpy

from skidpad import api

LAST_FRAME = 18


def _linked(name: str, data: Any, location: Any) -> Any:
    obj = bpy.data.objects.new(name, data)
    obj.location = location
    bpy.context.scene.collection.objects.link(obj)
    return obj


def box(name: str, location: Any, size: Any = (0.6, 0.6, 0.6)) -> Any:
    bpy.ops.mesh.primitive_cube_add(size=1, location=location, scale=size, calc_uvs=False)
    obj = bpy.context.object
    obj.name = obj.data.name = name
    return obj


def line(name: str, x: float) -> Any:
    curve = bpy.data.curves.new(name, "CURVE")
    curve.dimensions = "3D"
    points = curve.splines.new("POLY").points
    points.add(2)
    points.foreach_set("co", (0, 5, 0, 1, 0, -30, 0, 1, 3, -60, 0, 1))
    return _linked(name, curve, (x, 0, 0))


def box_car(name: str, x: float) -> list[Any]:
    """A model that is not rigged."""
    parts = [box(f"{name} Body", (x, 0, 0.85), (1.3, 4, 1))]
    for side, y in ((-0.8, -1.3), (0.8, -1.3), (-0.8, 1.3), (0.8, 1.3)):
        place: Any = {"location": (x + side, y, 0.35), "rotation": (0, 1.5707963, 0)}
        bpy.ops.mesh.primitive_cylinder_add(vertices=16, radius=0.35, depth=0.22, calc_uvs=False, **place)
        parts.append(bpy.context.object)
        parts[-1].name = f"{name} Wheel"
    return parts


def skeleton(name: str, location: Any) -> Any:
    obj = bpy.context.view_layer.objects.active = _linked(name, bpy.data.armatures.new(name), location)
    bpy.ops.object.mode_set(mode="EDIT")

    def chain(parent: Any, *points: Any) -> Any:
        for number in range(len(points) - 1):
            bone = obj.data.edit_bones.new("Bone")
            bone.head, bone.tail, bone.parent, parent = *points[number : number + 2], parent, bone
        return parent

    hips = chain(None, (0, 0, 0.95), (0, 0, 1.15))
    chain(hips, (0, 0, 1.15), (0, 0, 1.5), (0, -0.02, 1.78))
    for x in (-0.1, 0.1):
        chain(hips, (x, 0, 0.92), (x, -0.02, 0.5), (x, 0, 0.08))
    bpy.ops.object.mode_set(mode="OBJECT")
    return obj


def _rigged(name: str, x: float) -> Any:
    root: Any = api.rig(box_car(name, x))
    root.name, root.skidpad.start_speed, root.rotation_euler.z = name, 6, 0  # its ends are alike
    return root


def _built_in(preset: str, x: float) -> Any:
    root: Any = api.add_vehicle(preset, location=(x, 0, 0))
    api.set_intent(root, throttle=0.6, steer=0.1)
    return root


def ground(left: float, right: float) -> Any:
    slab = box("Ground", ((left + right) / 2, -25, -0.5), (right - left, 90, 1))
    slab.data.materials.append(bpy.data.materials.new("Ground"))
    api.set_surface(slab.data.materials[0], "DIRT")
    slab.vertex_groups.new(name="Grass").add([0, 1], 1, "REPLACE")
    api.paint_surface(slab, "Grass", "GRASS")
    return slab


def keys_and_effects(x: float) -> None:
    root = _built_in("KART", x)
    for frame, handbrake in ((1, 0), (10, 1)):
        root.skidpad.intent.handbrake = handbrake
        root.keyframe_insert("skidpad.intent.handbrake", frame=frame)
    root.skidpad.start_speed, root.skidpad.style.paint_colour = 12, (0.1, 0.5, 0.2)
    for add in (api.add_lights, api.add_skid_marks, api.add_dust, api.flatten_tyres, api.add_offset):
        add(root)
    api.set_lights(root, "HIGH_BEAM", frame=5)
    api.bind_control(root, "boost", "B")
    root.skidpad.effects.particles.settings = bpy.data.particles.new("Gravel")
    root.skidpad.effects.particles.settings.use_fake_user = True


def cameras_and_sound(x: float) -> None:
    root = _rigged("Filmed", x)
    api.apply_drivetrain_preset(root, "V8")
    api.set_network(root, api.generated_network(root))
    cameras = [api.add_camera(root, kind) for kind in ("CHASE", "BONNET", "WHEEL", "TRACKSIDE")]
    api.add_camera_offset(cameras[0])
    api.cut_to_camera(root, cameras[1], 8)
    api.add_sound_source(root, "SHIFT")
    root.skidpad.film.mark_events = True
    api.add_speed_ramp(6, 4, 0.5, 2)


def directions(x: float) -> None:
    root = _rigged("Directed", x)
    root.skidpad.controller.control_source = "AI"
    root.skidpad.ai.path = api.make_track(line("Track", x), width=8)
    api.add_speed(root, 1, 9)
    api.add_mark(root, (x, -2, 0))
    api.add_stunt(root, "EMERGENCY_STOP", 14)


def waypoints_and_chase(x: float) -> None:
    quarry, chaser = _rigged("Quarry", x), _rigged("Chaser", x + 4)
    quarry.skidpad.controller.control_source, chaser.location.y = "AI", 9
    for y in (-15, -40):
        api.add_waypoint(quarry, (x, y, 0))
    api.chase_vehicle(chaser, quarry)


def traffic(x: float) -> None:
    root, garage = _rigged("Commuter", x + 8), bpy.data.collections.new("Garage")
    bpy.context.scene.collection.children.link(garage)
    for obj in (root, *root.children_recursive):
        obj.users_collection[0].objects.unlink(obj)
        garage.objects.link(obj)
    api.fill_road(line("Street", x), garage, count=2, speed=5)


def takes_and_versions(x: float) -> None:
    root = _rigged("Driven", x)
    root.skidpad.controller.handling = "ARCADE"
    for steer in (0.5, -0.25):
        drive = api.begin_drive(root)
        drive.set_intent(throttle=1, steer=steer)
        drive.advance(0.5)
        api.end_drive()
        api.save_version(root)


def tank(x: float) -> None:
    _built_in("TANK", x).skidpad.belts.link_length = 0.8


def bike(x: float) -> None:
    _built_in("BICYCLE", x).skidpad.start_speed = 5


def towing(x: float) -> None:
    tower = _rigged("Tower", x)
    api.set_chassis_mesh(tower, box("Shell", (x + 6, 0, 0.5), (1.5, 4, 1)), remove_wheels=False)
    api.hitch(api.add_vehicle("BOX_TRAILER", hitch=False), tower)


def props(x: float) -> None:
    crates = api.make_props([box("Crate", (x, -4, z)) for z in (0.3, 1.2)], mass=12)
    api.set_collision_group(crates[:1], 2)
    api.set_groups_collide(2, 3, False)
    (gate,) = api.make_props([box("Gate", (x + 4, -4, 1), (2, 0.1, 1))])
    api.key_motor(api.add_joint(gate, limits=(-1.5, 1.5)), 1, position=1, max_force=500)
    lift = box("Lift", (x - 4, -4, 0.2))
    for frame in (1, LAST_FRAME):
        lift.location.z += 0.2
        lift.keyframe_insert("location", frame=frame)


def ragdoll(x: float) -> None:
    doll = api.add_ragdoll(skeleton("Doll", (x, 0, 0.3)))
    api.set_ragdoll_limits(doll, "Bone.001", normal_cone=0.3)


def agent(x: float) -> None:
    api.move_to(api.add_agent(box("Walker", (x, 0, 0.9), (0.4, 0.3, 1.8))), (x + 3, -4, 0), frame=2)


FEATURES: tuple[Callable[[float], None], ...] = (
    keys_and_effects,
    cameras_and_sound,
    directions,
    waypoints_and_chase,
    traffic,
    takes_and_versions,
    tank,
    bike,
    towing,
    props,
    ragdoll,
    agent,
)
SPACING = 20  # m


def build(features: Any = FEATURES) -> None:
    bpy.context.scene.frame_end = LAST_FRAME
    ground(-2 * SPACING, SPACING * len(features))
    for number, feature in enumerate(features):
        feature(SPACING * number)
    api.bake()

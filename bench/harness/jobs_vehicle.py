"""Jobs for `everything`: what a user does to one vehicle, which each is given."""

import bpy
from mathutils import Vector

from skidpad import api

from .shots import boxes, select, weaving_car


def baking(watch, root):
    watch.api.bake()
    api.clear_bake()
    watch.ops.bake()
    root.skidpad.body.mass += 1
    watch.api.is_stale(root)
    with watch("api.bake, again"):
        api.bake()
    watch.api.drive_state(root)
    watch.api.wheel_telemetry(root, 0)
    watch.api.axle_telemetry(root, 0)
    watch.api.baked_events(root)
    watch.api.mark_events(root)
    api.mark_events(root, False)
    watch.api.simulation()
    watch.api.keyed_intent()
    watch.api.clear_bake()
    watch.ops.bake_placed()
    watch.ops.clear_bake()


def approving(watch, root):
    api.bake()
    watch.api.save_version(root, "First")
    watch.ops.save_version()
    watch.api.bake_versions(root)
    watch.api.rename_version(root, "First", "Old")
    watch.api.add_offset(root)
    watch.ops.add_offset(wheel=0)
    bpy.context.scene.frame_set(bpy.context.scene.frame_end // 2)
    watch.ops.rebake_from_here()
    root.skidpad.body.mass += 100
    with watch("api.bake, from a frame"):
        api.bake()
    watch.api.switch_version(root, "Old")
    select(root)
    watch.ops.switch_version(index=2)
    watch.api.remove_version(root, "Old")
    watch.ops.remove_version()
    watch.api.lock_bake(root)
    weaving_car(x=-500)
    with watch("api.bake, beside a locked one"):
        api.bake()


def driving_by_drivers(watch, root):
    with watch("api.bake, with a Python driver"):
        api.bake(driver=lambda simulation: simulation.vehicle().set_intent(throttle=0.3), every="FRAME")
    root.driver_add("skidpad.intent.steer").driver.expression = "sin(frame / 20) / 5"
    with watch("api.bake, with a Blender driver"):
        api.bake()


def tuning(watch, root):
    with watch("Blender alone: link an empty"):  # the least that any new object, key or parent costs
        bpy.context.scene.collection.objects.link(bpy.data.objects.new("Empty", None))
    watch.api.key_recover(root)
    watch.ops.key_recover()
    watch.api.add_starter_keys(root)
    root.animation_data_clear()
    watch.ops.add_starter_keys()
    watch.api.set_intent(root, brake=0.1)
    watch.api.update_intent(root, steer=0.1)
    watch.api.bind_control(root, "forward", "I")
    watch.api.control_bindings(root)
    watch.api.unbind_control(root, "forward")
    watch.ops.bind_control(control="back")
    watch.ops.unbind_control(control="back")
    watch.api.turn_radius(root, 1, 5)
    watch.api.set_engine_curve(root, [(1000, 200), (6000, 300)])
    watch.api.set_gears(root, [3, 2, 1])
    watch.api.apply_drivetrain_preset(root, "V8")
    watch.ops.set_engine(preset="V6")
    watch.ops.set_transmission()
    watch.ops.edit_list(path="skidpad.controller.gears", action="REMOVE")
    watch.api.power_curves(root)
    watch.api.set_network(root, watch.api.generated_network(root))
    watch.ops.fill_network()
    api.bake()
    watch.api.network_state(root)
    watch.ops.clear_network()
    watch.api.size_for_kind(root, "PICKUP")
    watch.ops.size_for_kind(kind="ROAD_CAR")
    watch.api.save_preset(root, "Timed", overwrite=True)
    watch.api.presets()
    watch.api.apply_preset(root, "Timed")
    watch.api.remove_preset("Timed")
    watch.ops.add_preset(name="Timed")
    watch.ops.add_preset(name="Timed", remove_name=True)
    watch.ops.export_preset(filepath=str(watch.folder / "preset.json"), check_existing=False)
    watch.ops.apply_preset(filepath=str(watch.folder / "preset.json"))


def refitting(watch, root):
    watch.ops.select_parts()
    watch.ops.include_parts()
    select(root)
    watch.api.mirror_wheel(root, watch.api.add_generated_wheel(root, (0.8, 2.4, 0.3), 0.3, 0.2))
    watch.api.remove_wheel(root, len(root.skidpad.wheels) - 1)
    select(root)
    watch.ops.add_generated_wheel(hub=(0.8, 3.4, 0.3))
    watch.ops.mirror_wheel()
    watch.ops.remove_wheel()
    trailer = watch.api.add_vehicle("BOX_TRAILER", (0, 9, 0), hitch=False)
    watch.api.hitch(trailer, root)
    watch.api.unhitch(trailer)
    select(trailer, root)
    watch.ops.hitch()
    select(trailer)
    watch.ops.unhitch()
    bpy.context.scene.cursor.location = (-50, 0, 0)
    watch.ops.add_vehicle(preset="TANK")
    tank = bpy.context.object
    api.bake()
    watch.api.remove_belts(tank)
    watch.api.add_belts(tank)
    select(tank)
    watch.ops.remove_belts()
    watch.ops.add_belts()


def finishing(watch, root):
    root.skidpad.intent.handbrake = True  # for marks and smoke
    api.bake()
    watch.api.add_lights(root)
    watch.api.set_lights(root, "MAIN", 1)
    watch.api.cycle_lights(root, 5)
    watch.api.light_state(root)
    lamp = watch.api.lamps(root, "HEADLIGHTS")[0]
    watch.api.add_lamp(root, "ACCESSORY_LIGHTS", lamp)
    watch.api.remove_lamp(root, lamp, "ACCESSORY_LIGHTS")
    watch.api.add_skid_marks(root)
    watch.api.add_dust(root)
    watch.api.flatten_tyres(root)
    watch.api.add_sound(root)
    watch.api.add_sound_source(root, "TYRE")
    root.skidpad.body.mass += 1
    with watch("api.bake, with effects and sound"):
        api.bake()
    watch.api.remove_lights(root)
    watch.api.remove_skid_marks(root)
    watch.api.remove_dust(root)
    watch.api.remove_sound(root)
    select(root)
    watch.ops.add_lights()
    watch.ops.cycle_lights()
    select(api.lamps(root, "HEADLIGHTS")[0], root)
    watch.ops.add_lamps(lamp_list="ACCESSORY_LIGHTS")
    watch.ops.remove_lamp()
    watch.ops.add_skid_marks()
    watch.ops.add_dust()
    watch.ops.remove_effect(effect="MARKS")
    watch.ops.add_sound()
    watch.ops.add_sound_source(part="SHIFT")
    watch.ops.remove_sound()


def filming(watch, root):
    api.bake()
    camera = watch.api.add_camera(root, "TRACKSIDE")
    watch.api.vehicle_cameras(root)
    watch.api.refit_camera(camera)
    watch.api.add_camera_offset(camera)
    watch.api.cut_to_camera(root, camera, 10)
    select(root)
    watch.ops.add_camera(kind="CHASE")
    watch.api.switch_camera(root, 20)
    watch.api.clear_cuts(root)
    bpy.ops.object.camera_add()
    watch.api.list_camera(root, bpy.context.object)
    bpy.ops.object.camera_add()
    select(bpy.context.object, root)
    watch.ops.list_cameras()
    watch.ops.view_camera(index=1)
    watch.ops.move_camera()
    watch.api.move_camera(root, 0, 1)
    watch.ops.refit_camera()
    watch.ops.add_camera_offset()
    watch.ops.cut_to_camera()
    watch.ops.switch_camera()
    watch.ops.clear_cuts()
    watch.api.add_speed_ramp(10)
    watch.api.drive_frame(50)
    watch.api.scene_frame(50)
    with watch("api.bake, with cameras and a ramp"):
        api.bake()
    watch.api.clear_speed_ramps()
    watch.ops.add_speed_ramp()
    watch.ops.clear_speed_ramps()
    watch.ops.remove_camera()
    watch.api.remove_camera(root, camera)


def taking(watch, root):
    scene = bpy.context.scene
    watch.api.take_controls(root)
    watch.api.controls_holder()
    for punch_in in (None, scene.frame_end // 2, scene.frame_end // 2, scene.frame_end // 2):
        drive = watch.api.begin_drive(root, punch_in)
        while drive.time < scene.frame_end / scene.render.fps:
            drive.set_intent(throttle=0.3, steer=0.1 + 0.1 * (drive.time % 2))
            drive.advance(0.5)
        watch.api.end_drive()
    watch.api.release_controls()
    watch.api.take_names(root)
    watch.api.playing_take(root)
    watch.api.rename_take(root, 0, "First")
    watch.api.switch_take(root, "First")
    select(root)
    watch.ops.switch_take(index=1)
    watch.api.simulate_take(root)
    watch.ops.simulate_take()
    watch.api.take_to_keys(root, 0)
    watch.api.distance_from_take(root, 0)
    watch.api.take_to_path(root, 0)
    select(root)
    watch.ops.take_to_keys(index=1)
    watch.ops.take_to_path(index=1)
    watch.api.discard_take(root, 0)
    select(root)
    watch.ops.discard_take()


def following(watch, root):
    (target,) = boxes(1)
    end = bpy.context.scene.frame_end
    for frame in (1, end // 2, end):
        target.location = Vector((0.05 * (frame == end), -0.4, 0)) * frame
        target.keyframe_insert("location", frame=frame)
    watch.api.follow(root, target)
    select(target, root)
    watch.ops.follow_target()
    watch.api.convert_to_keys(root)
    api.follow(root, target)
    select(root)
    watch.ops.convert_to_keys()


def exporting(watch, root):
    api.bake()
    watch.api.export(watch.folder / "shot.csv", overwrite=True)
    rate = {"samples_per_frame": 8}  # left alone, it would rise with the speed that a longer drive reaches
    watch.ops.export(filepath=str(watch.folder / "shot.glb"), check_existing=False, **rate)
    with watch("api.export, as FBX"):
        api.export(watch.folder / "shot.fbx", overwrite=True, **rate)
    bpy.ops.wm.save_as_mainfile(filepath=str(watch.folder / "shot.blend"))
    watch.command("bake", watch.folder / "shot.blend")
    watch.command("export", watch.folder / "shot_baked.blend", "--samples-per-frame", 8)

import math
import subprocess

import bpy
import pytest
from test_rig_machines import imported, semi

import skidpad
from skidpad import api, cli
from skidpad.scene import compat
from skidpad.scene.vehicles import roots_in


def run(*arguments):
    return cli.main([str(argument) for argument in arguments])


def saved_root(path):
    bpy.ops.wm.open_mainfile(filepath=str(path))
    (root,) = roots_in(bpy.context.scene)
    return root


def chassis_at_end(root):
    bpy.context.scene.frame_set(bpy.context.scene.frame_end)
    return root.skidpad.chassis.matrix_world.translation


@pytest.fixture
def shot(tmp_path, scene):
    """A .blend of a vehicle whose keys drive it backward."""
    root = api.add_vehicle("KART")
    root.skidpad.intent.throttle = -1
    root.skidpad.intent.keyframe_insert("throttle", frame=1)
    scene.frame_end = 48
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    return tmp_path / "shot.blend"


def test_rig_saves_beside_the_model(car_file):
    assert run("rig", car_file, "--real-length", 8) == 0
    wheels = saved_root(car_file.with_name("car_rigged.blend")).skidpad.wheels
    assert [wheel.radius for wheel in wheels] == pytest.approx([0.7] * 4, rel=0.03)


@pytest.mark.parametrize(("flags", "vehicles"), [([], 2), (["--no-split-trailers"], 1)])
def test_a_semi_is_split_unless_told_not_to(tmp_path, flags, vehicles):
    imported(semi(), join=False)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "semi.blend"))
    assert run("rig", tmp_path / "semi.blend", "--no-solid-axles", *flags) == 0
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "semi_rigged.blend"))
    assert len(roots_in(bpy.context.scene)) == vehicles


def test_rig_saves_no_vehicle_that_a_bake_would_refuse(car_file, capsys):
    assert run("rig", car_file, "--set", "wheels[0].radius=0") == 1
    assert "radius is 0" in capsys.readouterr().err
    assert not car_file.with_name("car_rigged.blend").exists()


def test_a_model_is_rigged_and_baked_in_one_go(car_file, tmp_path, capsys):
    output = tmp_path / 'it\'s $a "drive".blend'
    assert (
        run("bake", car_file, "-o", output, "--throttle", 1, "--start", 10, "--end", 70, "--fps", 29.97) == 0
    )
    assert "baked frames 10 to 70" in capsys.readouterr().out
    root = saved_root(output)
    assert (root.matrix_world.inverted() @ chassis_at_end(root)).y < -2
    assert bpy.context.scene.render.fps / bpy.context.scene.render.fps_base == pytest.approx(29.97)


def test_a_model_is_stood_on_the_ground_given(car_file, tmp_path):
    ground = tmp_path / "ground.obj"
    ground.write_text("v -99 -5 -99\nv -99 -5 99\nv 99 -5 99\nv 99 -5 -99\nf 1 2 3 4\n")
    assert run("bake", car_file, "--ground", ground, "--end", 2) == 0
    assert chassis_at_end(saved_root(tmp_path / "car_baked.blend")).z == pytest.approx(-5, abs=0.02)


def test_keys_drive_unless_a_constant_mutes_them(shot):
    output, before = shot.with_name("shot_baked.blend"), shot.read_bytes()
    assert run("bake", shot) == 0
    assert chassis_at_end(saved_root(output)).y > 1
    assert run("bake", shot, "--throttle", 1, "--force") == 0
    root = saved_root(output)
    assert chassis_at_end(root).y < -1
    assert [curve.mute for curve in compat.fcurves(root)] == [True]
    assert shot.read_bytes() == before


def test_fields_of_every_type_can_be_set(shot):
    assignments = (
        "controller.drive=front controller.parking_hold=off controller.max_steer_angle=20deg start_speed=-2 "
        "wheels.width=0.3 axles[1].spring_rate=3e4 body.centre_of_mass=0,0.1,0.2 scene.bake.subframes=1"
    )
    assert run("bake", shot, *(f"--set={text}" for text in assignments.split())) == 0
    stored = saved_root(shot.with_name("shot_baked.blend")).skidpad
    assert (stored.controller.drive, stored.controller.parking_hold, stored.start_speed) == (
        "FRONT",
        False,
        -2,
    )
    assert stored.controller.max_steer_angle == pytest.approx(math.radians(20))
    assert [wheel.width for wheel in stored.wheels] == pytest.approx([0.3] * 4)
    assert stored.axles[0].spring_rate != stored.axles[1].spring_rate == 3e4
    assert tuple(stored.body.centre_of_mass) == pytest.approx((0, 0.1, 0.2))
    assert bpy.context.scene.skidpad.bake.subframes == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--set body.mas=1", "did you mean mass?"),
        ("--set body.mass=-1", "body.mass is -1, outside its range"),
        ("--set body.mass=nan", "body.mass is nan"),
        ("--set body.mass=heavy", "must be a number"),
        ("--set body=1", "body is a group"),
        ("--set body.mass.x=1", "mass has no fields"),
        ("--set body.box_size=1,2", "must be 3 numbers"),
        ("--set wheels[4].radius=1", "numbered 0 to 3"),
        ("--set controller.drive=up", "one of ALL, FRONT, REAR"),
        ("--set controller.max_steer_angle=30", "30deg"),
        ("--set steering_wheel=Nobody", "no object named 'Nobody'"),
        ("--throttle 2", "throttle is 2.0, outside its range"),
        ("--start 20 --end 10", "--end 10 is before"),
        ("--start 100", "after the scene's last frame"),
        ("--end 99999999999", "outside its range"),
        ("--fps 0", "--fps is 0"),
        ("--kind truck", "is rigged already"),
        ("--object Nobody", "no object named 'Nobody'"),
        ("--ground nowhere.glb", "nowhere.glb is not a file"),
        ("-o nowhere/out.blend", "does not exist"),
        ("-o out.obj", "neither a .blend, a file to export nor a folder"),
    ],
)
def test_bad_input_is_named_and_saves_nothing(shot, capsys, arguments, message):
    assert run("bake", shot, *arguments.split()) == 1
    assert message in capsys.readouterr().err
    assert list(shot.parent.iterdir()) == [shot]


def test_nothing_is_replaced_unasked(shot, capsys):
    before = shot.read_bytes()
    assert run("bake", shot, "-o", shot) == 1
    assert "--force" in capsys.readouterr().err
    assert run("bake", shot, shot, "--force") == 1
    assert "would both be saved as" in capsys.readouterr().err
    assert shot.read_bytes() == before


def test_a_broken_file_does_not_stop_the_rest(shot, tmp_path, capsys):
    broken = tmp_path / "broken.blend"
    broken.write_text("not a blend")
    assert run("bake", broken, shot) == 1
    assert "broken.blend" in capsys.readouterr().err
    assert [path.name for path in tmp_path.glob("*_baked.blend")] == ["shot_baked.blend"]


@pytest.mark.skipif(not bpy.app.binary_path, reason="the bpy module has no command line")
def test_it_is_a_blender_command(shot):
    command = [bpy.app.binary_path, "--python-use-system-env", "--addons", skidpad.__name__, "-c", "skidpad"]
    assert subprocess.run([*command, "bake", shot], check=False).returncode == 0
    assert chassis_at_end(saved_root(shot.with_name("shot_baked.blend"))).y > 1
    assert subprocess.run([*command, "bake"], check=False).returncode == 2

"""A vehicle's sound in Blender: packed, following the bake, and in time with the picture."""

import io
import wave

import bpy
import numpy as np
import pytest
from cars import all_keys, base_car, key_intent
from listening import RATE, loudness, strongest, worst_click

from skidpad import api
from skidpad.scene.bake import followers
from skidpad.scene.importers import all_blocks
from skidpad.scene.sound import clips, following

FPS = 24


@pytest.fixture
def car(scene):
    root = base_car()
    bpy.context.view_layer.update()
    bpy.context.view_layer.objects.active = root
    bpy.ops.skidpad.set_engine(preset="V8")
    key_intent(root, "throttle", {1: 0, 24: 0, 26: 0.8})
    scene.frame_end = 6 * FPS
    return root


def samples_of(speaker):
    with wave.open(io.BytesIO(speaker.data.sound.packed_file.data)) as file:
        assert file.getframerate() == RATE
        return np.frombuffer(file.readframes(file.getnframes()), "<i2") / 32768


def write_tone(path, hertz, width=2, rate=44100):
    values = (0.5 * np.sin(2 * np.pi * hertz * np.arange(rate) / rate) * 2**31).astype("<i4").repeat(2)
    with wave.open(str(path), "wb") as file:
        file.setparams((2, width, rate, rate, "NONE", ""))
        file.writeframes(
            (values.view("u1").reshape(-1, 4)[:, -width:] ^ (128 * (width == 1))).astype("u1").tobytes()
        )
    return path


def test_one_click_gives_a_packed_sound_that_tracks_rpm(car, scene):
    scene.skidpad.bake.pre_roll = 10
    api.bake()
    keys = all_keys()
    assert bpy.ops.skidpad.add_sound() == {"FINISHED"}
    speaker = car.skidpad.sound.engine_source
    assert speaker.parent == car.skidpad.chassis and bpy.context.object == car
    heard = samples_of(speaker)
    assert len(heard) == 6 * RATE and np.abs(heard).max() < 0.9 and worst_click(heard) < 0.01
    steady = 0
    for frame in range(40, scene.frame_end - 4, 4):
        before, now, after = (api.drive_state(car, frame + step) for step in (-3, 0, 3))
        if before.gear == after.gear and abs(before.rpm + after.rpm - 2 * now.rpm) < 0.02 * now.rpm:
            assert strongest(heard, (frame - 1) / FPS, 0.15) == pytest.approx(now.rpm / 30, rel=0.02)
            steady += 1
    assert steady > 15
    api.bake()
    assert all_keys() == keys and (samples_of(speaker) == heard).all()


def test_it_follows_bakes_and_leaves_nothing_behind(car, scene):
    api.bake()
    blocks = all_blocks()
    speaker, tyres = api.add_sound(car), api.add_sound_source(car, "TYRE")
    assert loudness(samples_of(tyres), 0.5) == 0 < loudness(samples_of(tyres), 5)
    scene.frame_end = 2 * FPS
    api.bake()
    assert len(samples_of(speaker)) == 2 * RATE and len(bpy.data.sounds) == 2
    api.remove_sound(car)
    assert all_blocks() == blocks
    speaker = api.add_sound(car)
    api.clear_bake()
    assert not speaker.data.sound and not bpy.data.sounds
    api.bake()
    assert speaker.data.sound
    api.unrig(car)
    assert not (bpy.data.sounds or bpy.data.speakers)


def test_live_update_leaves_the_sound_for_a_pause(car, scene):
    api.bake()
    speaker, scene.frame_end = api.add_sound(car), FPS
    with followers.updating_live():
        api.bake()
    assert len(samples_of(speaker)) == 6 * RATE and bpy.app.timers.is_registered(following._catch_up)
    following.stop_waiting()
    following._catch_up()
    assert len(samples_of(speaker)) == RATE


def test_a_duplicate_on_the_direct_drive_has_its_own_sound(car):
    api.bake()
    first = api.add_sound(car)
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.object.duplicate(linked=True)
    copy = bpy.context.object
    copy.location.x = 20
    copy.skidpad.controller.engine_curve.clear()
    api.bake()
    second = copy.skidpad.sound.engine_source
    assert second != first and second.data.sound != first.data.sound and len(bpy.data.sounds) == 2
    assert api.drive_state(copy, 80).rpm == 0
    idle, pulling, later = (strongest(samples_of(second), time, 0.5) for time in (0.5, 2, 3.5))
    assert 20 < idle < 35 and 2 * idle < pulling < later


def test_sound_follows_a_speed_ramp(car, scene):
    api.bake()
    speaker = api.add_sound(car)
    note = strongest(samples_of(speaker), 2.5, 0.15)
    scene.skidpad.time_scale = 0.5
    api.bake()
    assert strongest(samples_of(speaker), 5, 0.3) == pytest.approx(note / 2, rel=0.02)


@pytest.mark.parametrize("width", [1, 2, 3])
def test_clips_of_any_depth_and_rate(car, tmp_path, width):
    api.bake()
    speaker = api.add_sound(car, idle_clip=write_tone(tmp_path / "idle.wav", 300, width), idle_clip_rpm=1000)
    note = 300 * api.drive_state(car, 13).rpm / 1000
    assert strongest(samples_of(speaker), 0.5) == pytest.approx(note, rel=0.02)
    car.skidpad.sound.idle_clip.pack()
    (tmp_path / "idle.wav").unlink()
    assert not api.bake().warnings


def test_a_bad_clip_is_named_and_changes_nothing(car, tmp_path):
    api.bake()
    blocks = all_blocks()
    (tmp_path / "notes.wav").write_text("no sound")
    for values, message in (
        ({"shift_clip": tmp_path / "gone.wav"}, r"gone\.wav is missing"),
        ({"tyre_clip": tmp_path / "notes.wav"}, r"notes\.wav"),
        ({"cylinders": 99}, "cylinders is 99"),
        ({"pistons": 4}, "no field pistons"),
    ):
        with pytest.raises(api.SkidpadError, match=message):
            api.add_sound(car, **values)
        assert all_blocks() == blocks
    api.add_sound(car, running_clip=write_tone(tmp_path / "run.wav", 200))
    (tmp_path / "run.wav").unlink()
    (warning,) = api.bake().warnings
    assert "run.wav is missing" in warning and car.skidpad.sound.problem == warning


def test_a_rendered_video_has_the_sound_in_time(car, scene, tmp_path):
    bpy.ops.object.camera_add(location=(0, 6, 2))
    scene.camera = bpy.context.object
    scene.camera.parent = car.skidpad.chassis
    scene.frame_start, scene.frame_end = 11, 40
    api.bake()
    speaker = api.add_sound(car)
    api.clear_bake()
    key_intent(car, "throttle", {1: 1})
    api.bake()
    scene.frame_start = 23
    render = scene.render
    render.engine, render.resolution_x, render.resolution_y = "BLENDER_WORKBENCH", 16, 16
    scene.display.render_aa = "OFF"
    if hasattr(render.image_settings, "media_type"):
        render.image_settings.media_type = "VIDEO"
    render.image_settings.file_format, render.filepath = "FFMPEG", str(tmp_path / "shot.mkv")
    assert render.ffmpeg.audio_codec == "AAC"
    render.ffmpeg.format, render.ffmpeg.audio_codec, render.ffmpeg.audio_channels = "MKV", "PCM", "MONO"
    bpy.ops.render.render(animation=True)
    made = samples_of(speaker)[12 * RATE // FPS :][: 17 * RATE // FPS]
    heard = audio_of(tmp_path / "shot.mkv")[: len(made)]
    for part in (slice(2000, 6000), slice(-4000, None)):
        assert np.corrcoef(made[part], heard[part])[0, 1] > 0.99


def audio_of(path):
    """Of a Matroska file with PCM in its second track: the payloads of that track's blocks."""
    data, at, payloads = path.read_bytes(), 0, []

    def number():
        nonlocal at
        width = 9 - data[at].bit_length()
        at += width
        return int.from_bytes(data[at - width : at]) ^ (1 << 7 * width)

    segment, cluster, block = 0x8538067, 0xF43B675, 0x23
    while at < len(data):
        name, size = number(), number()
        if name == block and data[at] == 0x82:
            payloads.append(data[at + 4 : at + size])
        at += 0 if name in (segment, cluster) else size
    return np.frombuffer(b"".join(payloads), "<i2") / 32768


def test_a_new_body_or_a_deleted_speaker_does_no_harm(car, car_file):
    speaker = api.add_sound(car)
    api.set_chassis_mesh(car, car_file)
    api.bake()
    assert speaker.data.sound and speaker.visible_get() and not speaker.hide_render
    bpy.ops.object.select_all(action="DESELECT")
    speaker.select_set(True)
    bpy.ops.object.delete()
    assert not api.bake().warnings
    assert api.add_sound(car).data.sound and len(bpy.data.sounds) == 1


def test_a_compressed_clip_where_blender_can_read_one(tmp_path):
    aud = pytest.importorskip("aud")
    path = str(tmp_path / "tone.flac")
    tone = aud.Sound.file(str(write_tone(tmp_path / "tone.wav", 440)))
    tone.write(path, 44100, aud.CHANNELS_STEREO, aud.FORMAT_S16, aud.CONTAINER_FLAC, aud.CODEC_FLAC)
    heard = clips.read(bpy.data.sounds.load(path), "The clip")
    assert len(heard) == pytest.approx(RATE, rel=0.1) and strongest(heard, 0.4) == pytest.approx(
        440, rel=0.005
    )

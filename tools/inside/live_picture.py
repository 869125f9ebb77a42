"""Takes the screenshot of a live drive for the docs: see `screenshots`."""

import sys
from pathlib import Path

import bpy

from skidpad import api
from skidpad.ops.drive import interrupt, sessions

sys.path.insert(0, str(Path(__file__).parents[2]))

from tools.inside.screenshots import Turns, new_scene, play, shoot, viewport


def _bend() -> Turns:
    """The AI drives up to the bend, and the user takes over in it."""
    yield from new_scene()
    root = api.add_vehicle("TRAIL_RIG")
    api.put_on_start(root, api.add_track("CIRCUIT", seed=3))
    with bpy.context.temp_override(**viewport()):
        bpy.ops.skidpad.drive("INVOKE_DEFAULT")
    player = sessions[0].player
    player.tick = lambda: None
    api.release_controls()
    while player.drive.time < 60 and abs(player.drive.sample.drive["steer_angle"][-1, 0]) < 0.09:
        player.play(1 / 30)
    api.take_controls(root)
    for key in "WA":
        player.keyboard.handle(key, "PRESS")
    for _ in range(4):
        player.play(1 / 30)
    player.on_screen.shown = True
    yield from shoot("live-driving")
    interrupt()


if __name__ == "__main__":
    play(_bend)

"""Times roads: importing a long circuit, reading its path, and following an edit."""

import tempfile
from typing import Any

import bpy

from harness import report, seconds
from harness.shots import circuit_file, terrain
from skidpad import api


def time_edit(name: str, curve: Any, goal: float | None = None) -> None:
    def edit() -> None:
        spline = curve.data.splines[0]
        (spline.points or spline.bezier_points)[10].co.x += 0.5
        api.read_ground()
        api.track_path(curve, 1)

    api.read_ground()
    report(f"{name}: from an edit to the new ground and path", 1000 * seconds(edit, 7), "ms", at_most=goal)


with tempfile.TemporaryDirectory() as scratch:
    for kilometres in (1.5, 7, 70):
        bpy.ops.wm.read_homefile(use_empty=True)
        file, label = circuit_file(scratch, 1000 * kilometres), f"{kilometres} km"
        importing = seconds(lambda file=file: api.import_track(file))
        report(f"{label}: import", importing, "s", at_most=0.5 if kilometres == 7 else None)
        track = bpy.context.object
        report(f"{label}: path", 1000 * seconds(lambda track=track: api.track_path(track, 1), 5), "ms")
        time_edit(label, track, goal=35 if kilometres < 2 else None)
        if kilometres < 2:
            hills = terrain(708)
            time_edit(f"{label} over 1 million triangles", track, goal=35)
            api.make_track(track, terrain=hills)
            time_edit(f"{label} draped on them", track, goal=35)

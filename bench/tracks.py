"""Times roads: importing a long circuit, reading its path, and following an edit."""

import tempfile
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from harness import report, seconds
from skidpad import api


def circuit_file(folder: str, length: float) -> Path:
    """A winding loop with a point every 5 m, like a surveyed circuit."""
    angles = np.linspace(0, 2 * np.pi, round(length / 5), endpoint=False)
    bends = round(length / 600)
    reach = length / (2 * np.pi) + 35 * np.sin(bends * angles) + 14 * np.sin((3 * bends + 1) * angles)
    rows = np.stack([reach * np.cos(angles), reach * np.sin(angles), 11 + np.sin(5 * angles)], axis=1)
    rows[:, :2] *= length / np.linalg.norm(np.diff(rows[:, :2], axis=0), axis=1).sum()
    path = Path(folder) / "circuit.csv"
    np.savetxt(path, rows, "%.3f", ",", header="x,y,width")
    return path


def terrain(cuts: int) -> Any:
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=cuts, y_subdivisions=cuts, size=900, calc_uvs=False)
    obj: Any = bpy.context.object
    points = np.empty((len(obj.data.vertices), 3), np.float32)
    obj.data.attributes["position"].data.foreach_get("vector", points.ravel())
    points[:, 2] = 4 * np.sin(points[:, 0] / 31) * np.cos(points[:, 1] / 23)
    obj.data.attributes["position"].data.foreach_set("vector", points.ravel())
    obj.data.update()
    return obj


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

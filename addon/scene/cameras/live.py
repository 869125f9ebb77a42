"""The cameras of a live drive. They aim the viewport, and change nothing in the scene."""

from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Quaternion, Vector

from ... import sim
from ...geometry.cameras.chase import Freelook
from ...geometry.cameras.fitting import LENSES, Operator, operator_for
from ...geometry.cameras.settings import CameraKind, ChaseSettings
from .. import keyframes
from ..bake.offsets import offset_of
from ..selection import scene_of
from ..vehicles import settings_of
from . import crew, logs

SENSOR, VIEWPORT_SENSOR = 36.0, 72.0  # mm
STEERED = 0.05  # of the throttle, the steering or the brake, above which freelook recentres
_SPACE = ("lens", "clip_start")
_VIEW = ("view_perspective", "view_distance", "view_rotation", "view_location")


def use_log(root: bpy.types.Object, text: str) -> None:
    """Makes a take's switches and freelook those of the next bake, for as long as a take drives."""
    logs.read(text, root.name)
    keyframes.take_ownership(root)
    settings_of(root).film.take_log = text


class LiveCameras:
    def __init__(self, root: bpy.types.Object, simulation: sim.Simulation, index: int, log: str = "") -> None:
        """A vehicle with no cameras gets one of each kind. Of `log`, all before this instant is kept."""
        self._scene, self._index, self._time = scene_of(root), index, simulation.time
        self._root = root
        self._subject, self._scenery = crew.subject_of(simulation, index), crew.scenery_of(simulation, index)
        self._cameras: list[Any] = crew.listed_cameras(root)
        # Any that films something else is shown as it stands.
        self._kinds = [crew.kind_of(c) if crew.target_of(c) == root else "" for c in self._cameras]
        if not self._cameras:
            self._cameras, self._kinds = [None] * len(CameraKind), list(CameraKind.__members__)
        self._log, self._look = logs.read(log, root.name).before(self._time), Freelook()
        if self._log.looks:
            self._look.yaw, self._look.pitch, self._look.zoom = self._log.looks[-1][1:]
        resumed = logs.find(self._kinds, *self._log.switches[-1][1:]) if self._log.switches else None
        chosen = min(settings_of(root).film.active_camera, len(self._cameras) - 1)
        self._saved: list[tuple[Any, str, Any]] = []
        self.matrix, self.lens = Matrix(), 1.0  # in the scene's units, and in widths of the sensor
        self._choose(chosen if resumed is None else resumed, noted=resumed is None)
        self._motion = self._subject.follow(simulation.now())
        self._aim()

    @property
    def name(self) -> str:
        camera = self._cameras[self._active]
        return camera.name if camera else self._kinds[self._active].title()

    def switch(self) -> None:
        self._choose((self._active + 1) % len(self._cameras))
        self._aim()

    def look(self, right: float, up: float) -> None:
        """The mouse's movement in pixels."""
        if self._chase:
            self._look.turn(self._chase, right, up)

    def zoom(self, steps: float) -> None:
        if self._chase:
            self._look.zoom_by(self._chase, steps)

    def update(self, recording: sim.Recording, elapsed: float) -> None:
        """Follows the recording's last sample. `elapsed` is in the viewer's seconds, whatever the drive's."""
        drive, look = recording.drive[-1, self._index], self._look
        if self._chase and max(abs(drive[name]) for name in ("throttle", "steer", "brake")) > STEERED:
            look.recentre(self._chase, elapsed)
        self._motion, self._time = (
            self._subject.follow(recording, slice(-1, None)),
            float(recording.times[-1]),
        )
        self._log.note_look(self._time, look.yaw, look.pitch, look.zoom)
        self._aim()

    def show(self, space: Any) -> None:
        view, size = space.region_3d, self._subject.height / self._scene.unit_settings.scale_length
        if not self._saved:
            self._saved = [(space, name, getattr(space, name)) for name in _SPACE]
            self._saved += [(view, name, _copy(getattr(view, name))) for name in _VIEW]
            space.clip_start = min(space.clip_start, size / 40)
        location, rotation, _ = self.matrix.decompose()
        view.view_perspective, view.view_distance, view.view_rotation = "PERSP", size, rotation
        view.view_location = location + rotation @ Vector((0, 0, -size))
        space.lens = self.lens * VIEWPORT_SENSOR

    def restore(self) -> None:
        """Puts the view back. Call it only while the viewport still exists."""
        for owner, name, value in self._saved:
            setattr(owner, name, value)
        self._saved = []

    def log(self) -> str:
        return self._log.text()

    def _choose(self, number: int, noted: bool = True) -> None:
        self._active, camera, kind = number, self._cameras[number], self._kinds[number]
        self._operator: Operator | None = None
        settings = None
        if camera is None:
            settings = crew.fitted_to(self._root, kind, self._subject)
            self._operator = operator_for(settings, self._subject, self._scenery)
        elif kind:
            settings = crew.settings_for(camera, self._scene)
            self._operator = crew.operator_of(camera, self._scene, self._subject, self._scenery)
        self._chase = settings if isinstance(settings, ChaseSettings) else None
        if noted:
            self._log.switches.append(
                (round(self._time, 5), number, crew.kind_of(camera) if camera else kind)
            )

    def _aim(self) -> None:
        camera, look = self._cameras[self._active], self._look
        kind = self._kinds[self._active]
        self.lens = (
            camera.data.lens / camera.data.sensor_width if camera else LENSES[CameraKind[kind]] / SENSOR
        )
        if self._operator is None:
            self.matrix = camera.matrix_world.copy()
            return
        poses = self._operator.film(self._motion, np.array([(look.yaw, look.pitch, look.zoom)]))
        location = poses.position[0] / self._scene.unit_settings.scale_length
        self.matrix = Matrix.LocRotScale(location.tolist(), Quaternion(poses.orientation[0].tolist()), None)
        if offset := camera and offset_of(camera):
            self.matrix @= offset.matrix_basis
        if poses.lens is not None:
            self.lens = float(poses.lens[0])


def _copy(value: Any) -> Any:
    return value.copy() if isinstance(value, Vector | Quaternion) else value

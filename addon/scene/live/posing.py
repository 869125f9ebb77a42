"""Shows one instant of a live drive on the scene's objects, and puts them back afterwards."""

import itertools
import math

import numpy as np

from ... import sim
from ...sim.records import Floats
from ..bake import evaluation
from ..bake.reading import Shot
from ..cameras.live import LiveCameras
from ..effects import light_state
from ..vehicles import root_of, settings_of
from .pose_tables import PoseTable, Slot
from .prop_posing import PropPoser
from .ragdoll_posing import RagdollPoser

LAMP_INPUTS = ("brake", "throttle", "speed", "gear", "reversing", "drifting")  # what the lights' drivers read
UNSEEN = 1 / 4000  # of the view's width: half a pixel
NOT_LEFT = ("location", "rotation_quaternion")  # a chassis is always set, since cameras ride on it


class _Vectors:
    """Sets components of objects' transforms. Each call into Blender counts, so it sets whole vectors."""

    def __init__(self, slots: list[Slot], vehicles: list[int]) -> None:
        self._vectors, starts, numbers = [], {}, list[float]()
        for part, path in dict.fromkeys(slot[:2] for slot in slots):
            starts[part, path] = start = len(numbers)
            numbers += getattr(part, path)[:]
            self._vectors.append((part, path, slice(start, len(numbers))))
        self._starts, self._before = np.array(list(starts.values()), int), np.array(numbers)
        self._places = np.array([starts[part, path] + index for part, path, index in slots], int)
        self._shown, self._sizes = self._before, np.diff(self._starts, append=len(numbers))
        self._may_lag = np.array([path not in NOT_LEFT for _, path in starts])
        self._vehicles = np.array(
            list(dict(zip((slot[:2] for slot in slots), vehicles, strict=True)).values())
        )

    def forget(self) -> None:
        """Something else has set them."""
        self._shown = np.full(len(self._before), np.inf)

    def set(self, values: Floats, slack: Floats | None) -> None:
        """For each vehicle, `slack` is the metres or radians by which its running gear may be left behind."""
        numbers = self._before.copy()
        numbers[self._places] = values
        self._write(numbers, 0.0 if slack is None else slack[self._vehicles] * self._may_lag)

    def restore(self) -> None:
        self.forget()
        self._write(self._before, 0.0)

    def _write(self, numbers: Floats, slack: Floats | float) -> None:
        changed = np.maximum.reduceat(abs(numbers - self._shown), self._starts) > slack
        plain = numbers.tolist()
        for part, path, own in itertools.compress(self._vectors, changed.tolist()):
            setattr(part, path, plain[own])
        self._shown = np.where(changed.repeat(self._sizes), numbers, self._shown)


def _scenery_plays(shot: Shot) -> bool:
    """Whether anything but what the drive poses is animated. Changing the frame evaluates the whole scene."""
    posed = {*shot.stage.joints, *(thing.obj for thing in shot.stage.things if not thing.keyed)}
    return bool(shot.stage.moving) or any(
        obj.animation_data and obj.type != "CAMERA" and obj not in posed and root_of(obj) is None
        for obj in shot.scene.objects
    )


class Poser:
    def __init__(self, shot: Shot, sample: sim.Recording) -> None:
        self._shot, scene = shot, shot.scene
        self._table = PoseTable(shot, sample)
        self._vectors = _Vectors(self._table.slots, self._table.vehicles)
        lit = [(n, rig.root) for n, rig in enumerate(shot.rigs) if rig.root.get(light_state.NAME) is not None]
        self._lamps = [(n, settings_of(root).chassis) for n, root in lit]
        self._lamps_before = [(c, name, c[name]) for _, c in self._lamps for name in LAMP_INPUTS if name in c]
        self._props = PropPoser(shot.stage.things)
        self._dolls = [RagdollPoser(shot, number) for number in range(len(shot.stage.dolls))]
        self._follows_frames = _scenery_plays(shot)
        self._frame_before, self._frame = (scene.frame_current, scene.frame_subframe), math.inf

    def show(self, sample: sim.Recording, viewer: LiveCameras | None = None) -> None:
        """With a `viewer`, it leaves out movements of wheels and beams that are too small for it to see."""
        slack = None
        if viewer:
            apart = sample.position[-1] - (viewer.matrix.translation * self._shot.metres)[:]
            slack = np.sqrt((apart * apart).sum(axis=1)) * (UNSEEN / viewer.lens)
        if self._follows_frames:
            self._go_to(math.floor(self._shot.timing.frames_at(sample.times[-1:])[0] + 1e-6))
        self._vectors.set(self._table.values(sample), slack)
        self._props.show(sample)
        for doll in self._dolls:
            doll.show(sample)
        for index, chassis in self._lamps:
            drive = sample.drive[-1, index]
            for name in LAMP_INPUTS:
                chassis[name] = drive[name].item()
            chassis.update_tag(refresh={"OBJECT"})  # a custom property tells no driver of its change

    def _go_to(self, frame: int) -> None:
        if frame != self._frame:
            self._frame = frame
            evaluation.go_to_frame(self._shot.scene, frame)
            self._vectors.forget()  # the last bake's keys have played too
            self._props.forget()

    def restore(self) -> None:
        if self._follows_frames:
            self._shot.scene.frame_set(self._frame_before[0], subframe=self._frame_before[1])
        self._vectors.restore()
        self._props.restore()
        for doll in self._dolls:
            doll.restore()
        for chassis, name, value in self._lamps_before:
            chassis[name] = value

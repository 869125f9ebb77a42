"""Shows a ragdoll as a live drive has left it."""

import numpy as np

from ... import sim
from ..bake.reading import Shot
from ..ragdolls import keying

_PATHS = ("location", "rotation_quaternion", "rotation_euler", "rotation_axis_angle", "scale")


class RagdollPoser:
    def __init__(self, shot: Shot, number: int) -> None:
        stage = shot.stage
        self._doll = doll = stage.dolls[number]
        self._bodies = stage.limb_columns()[number]
        self._animated, self._world = doll.animated(stage.crowd), doll.world_with(stage.crowd)
        self._metres = np.diag([shot.scene.unit_settings.scale_length] * 3 + [1])
        bones = doll.obj.pose.bones
        self._constraints = [(each, each.influence) for bone in bones for each in bone.constraints]
        self._before = [(bone, path, getattr(bone, path)[:]) for bone in bones for path in _PATHS]

    def show(self, sample: sim.Recording) -> None:
        doll = self._doll
        row = np.searchsorted(doll.times[:-1], sample.times[-1:])
        posed = keying.posed_bones(
            doll,
            sample.props[-1:, self._bodies],
            self._animated[row],
            self._world[row] @ doll.poses[row],
            self._metres @ np.array(doll.obj.matrix_world),
        )
        for constraint, _ in self._constraints:
            constraint.influence = 0  # the pose holds what they did
        for bone in doll.obj.pose.bones:
            bone.matrix_basis = keying.basis_of(bone, posed, 0)

    def restore(self) -> None:
        for bone, path, value in self._before:
            setattr(bone, path, value)
        for constraint, influence in self._constraints:
            constraint.influence = influence

"""A camera that rides on the vehicle, such as the bonnet's or a wheel's."""

import numpy as np

from ...sim.records import Floats
from .chase import CENTRED
from .clearance import Scenery
from .poses import Poses, looking
from .settings import MountSettings
from .smoothing import ease
from .subject import UP, Motion, Subject, rotated


class Mounted:
    def __init__(self, settings: MountSettings, subject: Subject, scenery: Scenery) -> None:
        self._settings, self._scenery = settings, scenery
        self._points = np.array((settings.mount_point, settings.aim_point, subject.box.mean(axis=0), UP))

    def film(self, motion: Motion, look: Floats = CENTRED) -> Poses:
        mount, aim, middle, up = rotated(motion.orientation, self._points[:, None])
        position = motion.position + mount
        clearance = self._settings.min_height_from_ground
        position[:, 2] += self._scenery.shortfall(motion.position + middle, position, clearance)
        # Upside down, a level horizon would have to flip.
        level = self._settings.level_horizon * ease(up[:, 2:], -0.5, 0.3)
        orientation = looking(motion.position + aim - position, up + (UP - up) * level)
        return Poses(position, orientation, motion.recoveries)

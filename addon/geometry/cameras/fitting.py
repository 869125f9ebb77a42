"""Settings that frame a vehicle of any size and shape, and the operator for each kind of settings."""

import math

import numpy as np

from ...sim.records import Floats
from ...sim.vehicle.settings import Form
from .chase import Chase
from .clearance import Scenery
from .mounted import Mounted
from .settings import CameraKind, ChaseSettings, MountSettings, Settings, TracksideSettings
from .subject import Subject, hull_points
from .trackside import Trackside

Operator = Chase | Mounted | Trackside
# In millimetres on a sensor 36 wide.
LENSES = {CameraKind.CHASE: 26.0, CameraKind.BONNET: 22.0, CameraKind.WHEEL: 20.0, CameraKind.TRACKSIDE: 50.0}
CAR_RADIUS = 2.5  # m


def operator_for(
    settings: Settings, subject: Subject, scenery: Scenery, aspect: float = 9 / 16, spot: Floats | None = None
) -> Operator:
    if isinstance(settings, ChaseSettings):
        return Chase(settings, subject, scenery)
    if isinstance(settings, MountSettings):
        return Mounted(settings, subject, scenery)
    return Trackside(settings, subject, scenery, aspect, spot)


def fitted(kind: CameraKind, subject: Subject, skin: Floats | None = None) -> Settings:
    """`skin` is the model's vertices. Some, such as a turret's, may be outside the collision shape."""
    if kind == CameraKind.CHASE:
        return _chase(subject)
    if kind == CameraKind.TRACKSIDE:
        # Above the roof, in case the vehicle comes its way.
        return TracksideSettings(side_distance=3.2 * subject.radius, height=1.5 * subject.height)
    return _bonnet(subject, skin) if kind == CameraKind.BONNET else _wheel(subject)


def _chase(subject: Subject) -> ChaseSettings:
    width, length, height = subject.width, subject.length, subject.height
    # Far enough for its tail to fit, and for its side when it spins.
    distance = max(length / 2 + max(3.3 * height, 2.2 * width), 1.3 * length + width / 2)
    # Small things move in quick time: by the root of their size.
    pace = math.sqrt(min(subject.radius / CAR_RADIUS, 1))
    return ChaseSettings(
        distance=distance,
        height=height / 2 + 0.13 * distance,
        smooth_speed=0.25 * math.sqrt(pace),
        min_height_from_ground=max(0.35 * height, 0.002),
        look_ahead_distance=0.3 * distance,
        look_height_offset=0.05 * height,
        speed_pushback=0.2 * distance,
        speed_reference=30 * pace,
        spin_yaw_threshold=4 / math.sqrt(pace),
    )


def _bonnet(subject: Subject, skin: Floats | None) -> MountSettings:
    (_, front, _), (width, length, height) = subject.box[0], np.ptp(subject.box, axis=0)
    x, y = subject.box[:, 0].mean(), front + min(0.27 * length, 0.65 * width)
    top = _top_at(hull_points(subject.vehicle), y)
    if skin is not None:
        in_the_way = (skin[:, 1] < y + 0.03 * length) & (np.abs(skin[:, 0] - x) < width / 4)
        top = skin[in_the_way, 2].max(initial=top)
    z = top + 0.13 * height
    mount, aim = _point(x, y, z), _point(x, y - 10 * height, z - 1.3 * height)
    return MountSettings(mount, aim, _levelling(subject), _clearance(subject))


def _top_at(points: Floats, y: float) -> float:
    """The height of the points' convex outline, seen from the side."""
    ahead, behind = points[points[:, 1] <= y, None], points[None, points[:, 1] > y]
    if not (ahead.size and behind.size):
        return float(points[:, 2].max())
    shares = (y - ahead[..., 1]) / (behind[..., 1] - ahead[..., 1])
    return float((ahead[..., 2] + shares * (behind[..., 2] - ahead[..., 2])).max())


def _wheel(subject: Subject) -> MountSettings:
    wheels = subject.vehicle.wheels
    ground = min(wheel.hub[2] - wheel.radius for wheel in wheels)
    rolling = [wheel for wheel in wheels if wheel.hub[2] - 1.5 * wheel.radius < ground]  # no idlers
    wheel = min(rolling, key=lambda wheel: wheel.hub[1] - wheel.hub[0] / 10)  # the front left
    (x, y, z), size = wheel.hub, max(wheel.radius, 0.19 * subject.width)
    mount = _point(subject.box[1, 0] + 1.3 * size, y + 3.6 * size, z + 0.7 * size)
    return MountSettings(mount, _point(x + size, y - 3 * size, z), _levelling(subject), _clearance(subject))


def _levelling(subject: Subject) -> float:
    """All of a two-wheeler's lean is hard to watch."""
    return 0.5 if subject.vehicle.controller.form == Form.TWO_WHEELER else 0.0


def _clearance(subject: Subject) -> float:
    return max(0.06 * subject.height, 0.002)


def _point(x: float, y: float, z: float) -> tuple[float, float, float]:
    return float(x), float(y), float(z)

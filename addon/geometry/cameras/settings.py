"""The settings of each kind of camera. The defaults suit a road car; `fitting` sizes them to a vehicle."""

import math

from ...sim.fields import (
    ANGLE,
    ANGLE_RATE,
    METRES,
    PLAIN,
    SECONDS,
    SPEED,
    Choice,
    Vec3,
    declares_fields,
    field,
)

LEAST_ZOOM, MOST_ZOOM = 0.25, 1.6


class CameraKind(Choice):
    CHASE = 0, "Follows behind, with a level horizon"
    BONNET = 1, "Rides on the nose, looking ahead"
    WHEEL = 2, "Rides beside a front wheel"
    TRACKSIDE = 3, "Stands beside the road, pans and zooms, and cuts to a new spot once it is passed"


@declares_fields
class ChaseSettings:
    distance: float = field(7.0, "How far behind the middle of the vehicle", METRES, 0.01, 1000)
    height: float = field(1.5, "How far above the middle of the vehicle", METRES, -100, 1000)
    zoom: float = field(1.0, "Divides the distance and the height", PLAIN, LEAST_ZOOM, MOST_ZOOM)
    smooth_speed: float = field(0.25, "Time to catch up: lower is snappier, higher floats", SECONDS, 0, 5)
    min_height_from_ground: float = field(
        0.5, "It rises to stay this far above the ground", METRES, 0.002, 100
    )
    look_ahead_distance: float = field(2.5, "How far ahead of the vehicle it looks at speed", METRES, 0, 1000)
    look_height_offset: float = field(0.1, "How far above the vehicle's middle it looks", METRES, -100, 100)
    speed_pushback: float = field(1.5, "Extra distance at speed", METRES, 0, 1000)
    speed_reference: float = field(30.0, "Speed of the full pushback and look-ahead", SPEED, 0.1, 1000)
    spin_yaw_threshold: float = field(
        4.0,
        "Rate of turn at which it only watches the vehicle; it never swings faster than 40% of this itself",
        ANGLE_RATE,
        0.1,
        100,
    )
    enable_freelook: bool = field(True, "The mouse orbits it while you drive", section="Freelook")
    freelook_sensitivity: float = field(1.0, "Multiplies the mouse's movement", PLAIN, 0, 20, "Freelook")
    freelook_recenter_speed: float = field(
        1.0, "How fast it returns under throttle, steer or brake: 0 never, 5 at once", PLAIN, 0, 5, "Freelook"
    )
    freelook_max_pitch: float = field(
        math.radians(60), "How far it orbits up or down", ANGLE, 0, math.pi / 2, "Freelook"
    )
    freelook_max_yaw: float = field(math.pi, "How far it orbits to each side", ANGLE, 0, math.pi, "Freelook")


@declares_fields
class MountSettings:
    mount_point: Vec3 = field((0.0, -1.0, 1.2), "Where it rides, in the vehicle's space", METRES, -1000, 1000)
    aim_point: Vec3 = field((0.0, -9.0, 0.6), "What it looks at, in the vehicle's space", METRES, -1000, 1000)
    level_horizon: float = field(0.0, "Share of the vehicle's lean that it leaves out", PLAIN, 0, 1)
    min_height_from_ground: float = field(
        0.1, "It rises to stay this far above the ground", METRES, 0.002, 100
    )


@declares_fields
class TracksideSettings:
    side_distance: float = field(7.0, "How far beside the vehicle's way it stands", METRES, 0.01, 1000)
    height: float = field(2.2, "How far above the ground it stands", METRES, 0.01, 1000)
    shot_length: float = field(4.0, "About how long it stays on one spot", SECONDS, 0.5, 60)
    framing: float = field(0.75, "Share of the picture's shorter side that the vehicle fills", PLAIN, 0.05, 1)


Settings = ChaseSettings | MountSettings | TracksideSettings

"""The fields of a vehicle's sound."""

from ..sim.fields import PLAIN, RPM, declares_fields, field, rows

MOST_POINTS = 32


@declares_fields
class SlipPoint:
    slip: float = field(0.0, "From 0 at Min Slip For Noise to 1 in a full slide", PLAIN, 0, 1)
    value: float = field(1.0, "The volume or the pitch at that slip", PLAIN, 0, 4)


@declares_fields
class SoundSettings:
    cylinders: int = field(
        4, "Each fires once in two turns, which sets the note; 0 is no engine", PLAIN, 0, 16, "Engine"
    )
    pitch_multiplier: float = field(1.0, "Scales the engine's pitch", PLAIN, 0.1, 4, "Engine")
    volume_multiplier: float = field(0.5, "Scales the engine's volume", PLAIN, 0, 2, "Engine")
    slow_motion_pitch: float = field(
        1.0,
        "How far pitch follows a speed ramp: 1 is like a slowed tape, 0 not at all",
        PLAIN,
        0,
        1,
        "Engine",
    )

    top_rpm: float = field(6500.0, "The rev limit that is heard", RPM, 1000, 20000, "Direct Drive")
    gears: int = field(5, "How many gears are heard on the way to top speed", PLAIN, 1, 18, "Direct Drive")

    idle_clip_rpm: float = field(0.0, "What the idle clip was recorded at; 0 is idle", RPM, 0, 1e5, "Clips")
    running_clip_rpm: float = field(
        0.0, "What the running clip was recorded at; 0 is two thirds of the limit", RPM, 0, 1e5, "Clips"
    )

    shift_volume: float = field(0.5, "Volume of the shot at each change of gear", PLAIN, 0, 2, "Shifts")
    impact_volume: float = field(1.0, "Volume of the body striking something hard", PLAIN, 0, 2, "Shifts")

    tyre_volume: float = field(0.5, "Volume of squeal, scrub and gravel", PLAIN, 0, 2, "Tyres")
    road_volume: float = field(0.5, "Volume of rolling, which rises with speed", PLAIN, 0, 2, "Tyres")
    min_slip_for_noise: float = field(
        0.2, "Slip at which tyres start to be heard; a tyre grips up to 1", PLAIN, 0, 100, "Tyres"
    )
    volume_curve: list[SlipPoint] = rows(
        SlipPoint, [(0, 0), (1, 1)], "Tyre volume by slip", MOST_POINTS, "Tyres"
    )
    pitch_curve: list[SlipPoint] = rows(
        SlipPoint, [(0, 0.5), (1, 1.5)], "Tyre pitch by slip", MOST_POINTS, "Tyres"
    )

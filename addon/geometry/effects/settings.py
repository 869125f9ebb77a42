"""The fields of a vehicle's effects."""

from ...sim.fields import METRES, PLAIN, SECONDS, SPEED, Vec3, declares_fields, field


@declares_fields
class LightSettings:
    brake_threshold: float = field(0.1, "The brake lights come on above this much brake", PLAIN, 0, 1)
    brightness: float = field(1.0, "Multiplies the power of every lamp in the lists", PLAIN, 0, 1000)
    beams: float = field(
        1.0, "Multiplies the light that lamps cast, and not their glow. 1 suits the night", PLAIN, 0, 1000
    )


@declares_fields
class MarkSettings:
    min_slip: float = field(1.2, "Slip at which a mark begins; a tyre grips up to 1", PLAIN, 0, 100)
    darkness: float = field(0.85, "Opacity of the mark that a locked wheel leaves", PLAIN, 0, 1)
    tracks: float = field(0.6, "Opacity of tread tracks on soft ground; 0 leaves none", PLAIN, 0, 1)
    lift: float = field(0.005, "Height above the ground; raise it if distant marks flicker", METRES, 0, 1)


@declares_fields
class DustSettings:
    min_slip_for_dust: float = field(
        0.4,
        "Slip at which soft ground gives dust; a tyre grips up to 1, and at 0 rolling does",
        PLAIN,
        0,
        100,
    )
    min_slide_for_smoke: float = field(
        3.0, "Speed of the tread over hard ground at which a sliding tyre smokes", SPEED, 0, 200
    )
    dust: float = field(1.0, "Thickness of dust; 0 gives none", PLAIN, 0, 10)
    smoke: float = field(1.0, "Thickness of tyre smoke; 0 gives none", PLAIN, 0, 10)
    lifetime: float = field(2.0, "How long a puff lasts", SECONDS, 0.1, 60)
    size: float = field(1.0, "Multiplies the size that a puff grows to", PLAIN, 0.1, 20)
    wind: Vec3 = field((0.0, 0.0, 0.0), "Carries the puffs, in world axes", SPEED, -100, 100)


@declares_fields
class FlattenSettings:
    flatten: bool = field(False, "Flatten the tyres under load. It changes their look, and not the drive")
    flattening: float = field(0.05, "Share of its radius that a tyre loses at rest", PLAIN, 0, 0.2)

"""The drivetrain's fields. The controller has them all."""

from ..fields import PLAIN, RPM, SECONDS, Choice, Unit, declares_fields, field, rows

MAX_CURVE_POINTS = 32
MAX_GEARS = 24
MAX_PARTS = 400

# A larger vehicle keeps its engine speeds and its road speeds, so its final drive takes up the size.
ENGINE_TORQUE = Unit("N·m", 3)
ENGINE_INERTIA = Unit("kg·m²", 3)
FINAL_RATIO = Unit("", 1)


class Differential(Choice):
    OPEN = 0, "Equal torque on both sides, so the one with less grip spins"
    LIMITED = 1, "Turns both sides together until their torques differ by the lock bias"
    LOCKED = 2, "Both sides always turn together"


class DifferentialOverride(Choice):
    DEFAULT = 3, "As the vehicle's Differential"
    OPEN = 0, Differential.OPEN.description
    LIMITED = 1, Differential.LIMITED.description
    LOCKED = 2, Differential.LOCKED.description


class Transmission(Choice):
    AUTOMATIC = 0, "Picks its gear by the road speed"
    MANUAL = 1, "Takes its gear from the intent"


class PartKind(Choice):
    SHAFT = 0, "Drives one part through a ratio. Name it engine, clutch or gearbox to give it that job"
    DIFFERENTIAL = 1, "Shares its torque between two parts, after a ratio"
    WHEEL = 2, "Drives one of the vehicle's wheels, after a ratio"
    TRACKS = 3, "Turns its first part at the left track's ratio and its second at the right's, after a ratio"


@declares_fields
class CurvePoint:
    rpm: float = field(1000.0, "Engine speed", RPM, 0, 1e5)
    torque: float = field(200.0, "Torque at full throttle", ENGINE_TORQUE, 0, 1e8)


@declares_fields
class Gear:
    ratio: float = field(1.0, "Turns of the engine for one turn out of the gearbox", PLAIN, 0.01, 1000)


@declares_fields
class ShaftPart:
    name: str = field("", "What other parts call it")
    input: str = field("", "The name of the part that drives it; empty for the engine")
    kind: PartKind = field(PartKind.SHAFT, "What it does with its torque")
    ratio: float = field(1.0, "Turns in for one turn out", PLAIN, 0.001, 1000)
    differential: Differential = field(Differential.OPEN, "How a differential ties its two sides")
    lock_bias: float = field(3.0, "Torque ratio at which a limited differential slips", PLAIN, 1, 20)
    split: float = field(0.5, "Share of the torque for the first listed of its two parts", PLAIN, 0.01, 0.99)
    wheel: int = field(0, "The index of the wheel that a wheel part drives", PLAIN, 0, 127)


@declares_fields
class DrivetrainSettings:
    engine_curve: list[CurvePoint] = rows(
        CurvePoint,
        [],
        "Torque by engine speed; with no points the drive is direct",
        MAX_CURVE_POINTS,
        "Engine",
    )
    peak_torque: float = field(
        0.0, "Scales the curve to this peak; 0 takes it as entered", ENGINE_TORQUE, 0, 1e8, "Engine"
    )
    max_rpm: float = field(
        0.0, "Stretches the curve to end here; 0 takes it as entered", RPM, 0, 1e5, "Engine"
    )
    idle_rpm: float = field(
        0.0, "Speed with no throttle; 0 is the curve's first point", RPM, 0, 1e5, "Engine"
    )
    engine_inertia: float = field(0.2, "Higher revs up more slowly", ENGINE_INERTIA, 1e-9, 1e6, "Engine")
    engine_braking: float = field(20.0, "The engine's friction, always on", ENGINE_TORQUE, 0, 1e8, "Engine")
    stalling: bool = field(
        False,
        "Keep the clutch in under throttle, so the engine can stall; lift off to restart",
        section="Engine",
    )
    stall_rpm: float = field(400.0, "Speed below which the engine stalls", RPM, 0, 1e5, "Engine")

    transmission: Transmission = field(Transmission.AUTOMATIC, "Who picks the gear", section="Gearbox")
    gears: list[Gear] = rows(
        Gear, [3.6, 2.2, 1.5, 1.1, 0.9], "Forward gears, from first", MAX_GEARS, "Gearbox"
    )
    reverse_gear: float = field(3.4, "Ratio of the reverse gear", PLAIN, 0.01, 1000, "Gearbox")
    final_drive: float = field(3.9, "Ratio between gearbox and wheels", FINAL_RATIO, 1e-3, 1e4, "Gearbox")
    low_range_multiplier: float = field(2.0, "Multiplies the gearing in low range", PLAIN, 1, 20, "Gearbox")
    shift_up_rpm: float = field(
        0.0, "Shift up above this; 0 is 90% of the curve's end", RPM, 0, 1e5, "Gearbox"
    )
    shift_down_rpm: float = field(
        0.0, "Shift down below this; 0 is 45% of the curve's end", RPM, 0, 1e5, "Gearbox"
    )
    gear_hold_time: float = field(
        0.4, "Least time in a gear between automatic shifts", SECONDS, 0, 60, "Gearbox"
    )
    shift_duration: float = field(0.0, "Time with the clutch out in each shift", SECONDS, 0, 10, "Gearbox")

    differential: Differential = field(
        Differential.OPEN, "The kind of every differential", section="Differentials"
    )
    centre_differential: DifferentialOverride = field(
        DifferentialOverride.DEFAULT, "The kind of the differentials between axles", section="Differentials"
    )
    centre_lock_bias: float = field(
        3.0, "Torque ratio at which a limited differential between axles slips", PLAIN, 1, 20, "Differentials"
    )
    network: list[ShaftPart] = rows(
        ShaftPart, [], "Shafts of your own, driven in place of the generated ones", MAX_PARTS, "Shaft Network"
    )

"""What a vehicle reports at each sample of a recording."""

from ..fields import ANGLE, METRES, NEWTONS, RPM, SPEED, TORQUE, Choice, Vec3, declares_fields, field
from .settings import ControlSource, Intent


class Drivetrain(Choice):
    DIRECT = 0
    ENGINE = 1
    ARCADE = 2


class RecoverCause(Choice):
    NONE = 0
    CONTROL = 1
    CALL = 2
    OVERTURNED = 3
    LEFT_ROAD = 4


@declares_fields
class DriveState(Intent):
    gear: int = field(0, "The gear that it is in: 1 is first, -1 reverse, 0 neutral or no gearbox")
    source: ControlSource = field(ControlSource.KEYS, "Where the intent came from")
    speed: float = field(0.0, "Speed along the nose; negative is backward", SPEED)
    wheels: int = field(0, "Number of wheels")
    grounded_wheels: int = field(0, "Number of wheels on the ground")
    steer_angle: float = field(0.0, "Steering angle before Ackermann; positive is right", ANGLE)
    slide_angle: float = field(
        0.0, "From the nose to the path, positive to the right; 0 in the air, backing or below 2 m/s", ANGLE
    )
    overturned: bool = field(False, "Lying on its side or its roof")
    side_speed: float = field(0.0, "Speed across the nose, positive to the right", SPEED)
    drifting: bool = field(False, "On the ground with a side speed above the drift threshold")
    reversing: bool = field(False, "Moving backward")
    stabilizing: bool = field(False, "Stability held the steering back")
    traction_limited: bool = field(False, "Traction control held the drive back")
    brake_limited: bool = field(False, "Anti-lock held a brake back")
    recoveries: int = field(0, "How often it has been set back on its wheels")
    last_recover: RecoverCause = field(RecoverCause.NONE, "Why, the last time")
    airborne: bool = field(False, "Neither a wheel nor the body touches anything")
    impacts: int = field(0, "How often its body has struck something at more than 1 m/s")
    impact_speed: float = field(0.0, "How fast, the last time", SPEED)
    drivetrain: Drivetrain = field(Drivetrain.DIRECT, "What drives the wheels")
    rpm: float = field(0.0, "Engine speed; 0 with no engine", RPM)
    engine_torque: float = field(0.0, "What the engine makes, before its friction", TORQUE)
    drive_torque: float = field(0.0, "What the drive gives all wheels together; negative is backward", TORQUE)
    total_ratio: float = field(0.0, "Turns of the engine for one of the wheels; negative in reverse")
    shifting: bool = field(False, "Between two gears")
    shifts: int = field(0, "How often it has changed gear")
    stalled: bool = field(False, "The engine has stalled")
    path_distance: float = field(0.0, "How far along its planned line the AI is", METRES)
    path_error: float = field(0.0, "How far to the right of that line it is", METRES)
    target_speed: float = field(0.0, "The speed that the AI aims for", SPEED)
    look_ahead: float = field(0.0, "Distance over which the AI steers back to its line", METRES)
    waypoint: int = field(0, "The control point or waypoint that the AI heads for")


@declares_fields
class WheelTelemetry:
    contact: bool = field(False, "The tyre touches the ground")
    normal: Vec3 = field((0.0, 0.0, 0.0), "The ground's normal in world space; zero in the air")
    load: float = field(0.0, "Force pressing the tyre on the ground", NEWTONS)
    slip_ratio: float = field(0.0, "Tread speed less road speed, over road speed; -1 is locked")
    slip_angle: float = field(0.0, "From the wheel's heading to its path, positive to the right", ANGLE)
    slip: float = field(0.0, "Combined slip: up to 1 the tyre grips, above 1 it slides")
    compression: float = field(0.0, "Suspension position: 0 is full droop, 1 the end of the travel up")
    rpm: float = field(0.0, "Wheel speed; negative is backward", RPM)


@declares_fields
class AxleTelemetry:
    """Worked out from its wheels. Left and right are its outermost two."""

    steer_angle: float = field(0.0, "Mean angle of its wheels; positive is right", ANGLE)
    articulation: float = field(0.0, "Tilt against the body; positive has the left wheel up", ANGLE)
    anti_roll_force: float = field(
        0.0, "With which its bar lifts the left side and lowers the right", NEWTONS
    )
    slip_ratio: float = field(0.0, "Mean slip ratio of its wheels")
    grounded_wheels: int = field(0, "Number of its wheels on the ground")

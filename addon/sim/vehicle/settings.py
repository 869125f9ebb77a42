"""Every field of a vehicle. Positions are in its own space: Z up, -Y forward, +X to its left."""

from math import radians

from ..drivetrain.settings import FINAL_RATIO, DifferentialOverride, DrivetrainSettings
from ..fields import (
    ACCELERATION,
    ANGLE,
    ANGLE_ACCELERATION,
    ANGLE_RATE,
    AREA,
    DAMPING,
    INERTIA,
    KILOGRAMS,
    METRES,
    NEWTONS,
    PLAIN,
    RATE,
    SECONDS,
    SPEED,
    STIFFNESS,
    TORQUE,
    Choice,
    Vec3,
    declares_fields,
    field,
)


class WheelGroup(Choice):
    ALL = 0, "Every wheel"
    FRONT = 1, "The wheels ahead of the middle of the wheelbase"
    REAR = 2, "The wheels at or behind the middle of the wheelbase"


class AxleDrive(Choice):
    DEFAULT = 0, "As the vehicle's Drive says"
    ON = 1, "The throttle drives this axle"
    OFF = 2, "This axle rolls free"


class ControlSource(Choice):
    KEYS = 0, "The intent fields and their keyframes drive"
    AI = 1, "The AI driver follows a path"
    TAKE = 2, "A recorded take drives"
    SCRIPT = 3, "Python code sets the intent"


class Handling(Choice):
    PHYSICS = 0, "Tyres, drivetrain and brakes move the vehicle"
    ARCADE = 1, "The pedals set a speed and the wheel turns the nose, by the Arcade fields"


class Form(Choice):
    WHEELED = 0, "Steers with its wheels"
    TRACKED = 1, "Steers by the speeds of two tracks, each of which drives all the wheels on its side"
    TWO_WHEELER = 2, "Leans into bends, balanced by its rider"
    TRAILER = 3, "Has no drive, and brakes with the vehicle that tows it"


class Hitch(Choice):
    BALL = 0, "Turns, pitches and rolls"
    FIFTH_WHEEL = 1, "Turns and pitches, and rolls with the tractor"


@declares_fields
class Intent:
    """What a driver asks for. Every kind of driver produces this."""

    throttle: float = field(0.0, "Positive drives forward; negative brakes, then reverses", PLAIN, -1, 1)
    steer: float = field(0.0, "Share of the steering lock; positive turns right", PLAIN, -1, 1)
    brake: float = field(0.0, "Share of the brake torque", PLAIN, 0, 1)
    handbrake: bool = field(False, "Hold the handbrake wheels")
    boost: bool = field(False, "Multiply the drive torque and the top speed by the boost factor")
    gear: int = field(
        1,
        "The gear of a manual gearbox, with 0 neutral and -1 reverse; with Aids Off, an automatic's lowest",
        PLAIN,
        -1,
        24,
        "Gearbox",
    )
    low_range: bool = field(False, "Multiply the gearing, for crawling", section="Gearbox")
    two_wheel_drive: bool = field(
        False,
        "Disconnect each axle that has Drive Toggles on; the others get its torque",
        section="Differentials",
    )
    recover: bool = field(False, "Set the vehicle back on its wheels as this turns on", section="Aids")
    aids_off: bool = field(
        False,
        "Switch off anti-lock, traction control, stability, counter-steer and the narrowing of the lock",
        section="Aids",
    )
    left_ratio: float = field(1.0, "Speed of the left track, relative to the engine", PLAIN, -1, 1, "Tracks")
    right_ratio: float = field(
        1.0, "Speed of the right track, relative to the engine", PLAIN, -1, 1, "Tracks"
    )


@declares_fields
class StartSettings:
    start_speed: float = field(
        0.0, "Forward speed at the start; negative is backward", SPEED, -200, 200, "Start"
    )
    settle: bool = field(
        True, "Start at rest on the suspension when the ground is in reach of the wheels", section="Start"
    )


@declares_fields
class BodySettings:
    mass: float = field(1200.0, "Mass of the whole vehicle", KILOGRAMS, 1e-3, 1e7, "Mass")
    centre_of_mass: Vec3 = field(
        (0.0, 0.0, 0.5), "Where the weight acts; lower is harder to tip", METRES, -100, 100, "Mass"
    )
    gyration: Vec3 = field(
        (1.15, 0.55, 1.25),
        "Radius of gyration in pitch, roll and yaw; inertia is mass times its square",
        METRES,
        1e-3,
        100,
        "Mass",
    )
    drag_area: float = field(0.7, "Drag coefficient times frontal area", AREA, 0, 1000, "Aerodynamics")
    downforce_area: float = field(
        0.0, "Downforce coefficient times area; negative is lift", AREA, -1000, 1000, "Aerodynamics"
    )
    box_centre: Vec3 = field(
        (0.0, 0.0, 0.8), "Centre of the box that the collision shape fills", METRES, -100, 100, "Collision"
    )
    box_size: Vec3 = field(
        (1.8, 4.2, 1.0), "Width, length and height of the collision shape", METRES, 1e-3, 200, "Collision"
    )
    friction: float = field(0.5, "Friction of the body where it scrapes", PLAIN, 0, 10, "Collision")
    bounce: float = field(0.1, "Share of its speed that it keeps in a light knock", PLAIN, 0, 1, "Collision")


@declares_fields
class WheelSettings:
    radius: float = field(0.35, "From the hub to the tread", METRES, 1e-3, 20)
    width: float = field(0.22, "Across the tread", METRES, 1e-3, 20)
    inertia: float = field(1.2, "Resistance to spinning; 0 always rolls at road speed", INERTIA, 0, 1e7)
    axle: int = field(0, "Which axle gives it its suspension, tyre and steering", PLAIN, 0, 63)


@declares_fields
class AxleSettings:
    """Rates and forces are for each wheel of the axle."""

    driven: AxleDrive = field(AxleDrive.DEFAULT, "Whether the throttle drives this axle", section="Drive")

    steered: bool = field(False, "Turn these wheels about the vehicle's turn centre", section="Steering")
    steer_share: float = field(1.0, "Multiplies this axle's lock; negative inverts", PLAIN, -2, 2, "Steering")
    follow_rate: float = field(
        0.0, "How fast it follows the steering; 0 is at once", RATE, 0, 200, "Steering"
    )
    self_centring: bool = field(
        True, "Straighten when the steer is let go; otherwise it stays as it is", section="Steering"
    )
    high_speed_reduction: float = field(
        0.0,
        "Share of its angle that it loses by the reference speed; above 1 it turns the other way",
        PLAIN,
        0,
        2,
        "Steering",
    )
    reference_speed: float = field(
        20.0, "Speed at which that reduction is whole", SPEED, 0.01, 400, "Steering"
    )

    solid: bool = field(False, "Join the left and right wheels by a beam that tilts", section="Suspension")
    spring_spacing: float = field(
        0.8, "Between a beam's springs, over its track; less articulates more", PLAIN, 0.2, 1, "Suspension"
    )
    ride_height: float = field(
        0.0,
        "From the spring mounts down to the hubs at rest; more lifts the body",
        METRES,
        -10,
        10,
        "Suspension",
    )
    mount_height: float = field(
        0.0, "From the spring mounts down to the hubs as they are modelled", METRES, -10, 10, "Suspension"
    )
    travel_up: float = field(0.12, "Compression from the ride height", METRES, 0, 10, "Suspension")
    travel_down: float = field(0.12, "Droop from the ride height", METRES, 0, 10, "Suspension")
    spring_rate: float = field(
        28000.0, "Spring stiffness; it is preloaded to hold the ride height", STIFFNESS, 0, 1e9, "Suspension"
    )
    damper_rate: float = field(2400.0, "Resistance to suspension movement", DAMPING, 0, 1e8, "Suspension")
    damper_knee: float = field(
        1.5, "Compression speed above which the damper softens to a fifth", SPEED, 0, 100, "Suspension"
    )
    bump_stop_rate: float = field(
        120000.0, "Stiffness added over the last third of the travel up", STIFFNESS, 0, 1e10, "Suspension"
    )
    max_suspension_force: float = field(
        25000.0,
        "Most that spring and damper push with before the travel ends",
        NEWTONS,
        0,
        1e10,
        "Suspension",
    )
    anti_roll: float = field(
        8000.0, "Force per metre of difference between left and right travel", STIFFNESS, 0, 1e9, "Suspension"
    )

    forward_friction: float = field(1.0, "Peak grip along the wheel, over its load", PLAIN, 0, 10, "Tyres")
    side_friction: float = field(1.0, "Peak grip across the wheel, over its load", PLAIN, 0, 10, "Tyres")
    peak_slip: float = field(0.12, "Slip ratio at which forward grip peaks", PLAIN, 0.01, 1, "Tyres")
    peak_slip_angle: float = field(
        radians(12), "Slip angle at which side grip peaks", ANGLE, radians(1), radians(45), "Tyres"
    )
    max_slip_angle: float = field(
        radians(35),
        "Slip angle at which grip has fallen to the slide grip",
        ANGLE,
        radians(2),
        radians(85),
        "Tyres",
    )
    slide_grip: float = field(0.8, "Share of the peak grip left in a full slide", PLAIN, 0.1, 1, "Tyres")
    relaxation_length: float = field(0.5, "How far it rolls while side force builds", METRES, 0, 10, "Tyres")
    friction_circle_saturation: float = field(
        0.9, "How far drive and brake use up side grip; 0 not at all, 1 fully", PLAIN, 0, 1, "Tyres"
    )
    load_sensitivity: float = field(
        0.0, "Share of its friction that a tyre loses at twice its load at rest", PLAIN, 0, 0.4, "Tyres"
    )
    rolling_resistance: float = field(0.012, "Drag of a rolling tyre, over its load", PLAIN, 0, 1, "Tyres")

    differential: DifferentialOverride = field(
        DifferentialOverride.DEFAULT, "The kind of this axle's differential", section="Differentials"
    )
    lock_bias: float = field(3.0, "Torque ratio at which it slips, if limited", PLAIN, 1, 20, "Differentials")
    drive_toggles: bool = field(False, "Two Wheel Drive disconnects this axle", section="Differentials")


@declares_fields
class ArcadeSettings:
    max_speed: float = field(26.0, "Top speed", SPEED, 0.01, 400, "Arcade")
    acceleration: float = field(
        14.0, "At full throttle, forward or in reverse", ACCELERATION, 0, 500, "Arcade"
    )
    braking: float = field(28.0, "Deceleration at full brake", ACCELERATION, 0, 500, "Arcade")
    reverse_speed: float = field(8.0, "Top speed in reverse", SPEED, 0, 400, "Arcade")
    steer_rate: float = field(
        2.6, "Yaw rate at full lock, before speed scales it", ANGLE_RATE, 0, 30, "Arcade"
    )
    steer_speed_falloff: float = field(
        0.55, "How far the steering washes out at top speed", PLAIN, 0, 1, "Arcade"
    )
    grip: float = field(0.85, "Share of the sideways speed scrubbed off every 0.1 s", PLAIN, 0, 1, "Arcade")
    drag: float = field(0.8, "How fast it coasts down with both pedals up", RATE, 0, 100, "Arcade")
    drift_threshold: float = field(
        3.0, "Sideways speed that counts as a drift, under either handling", SPEED, 0, 400, "Arcade"
    )


@declares_fields
class DriveSettings:
    control_source: ControlSource = field(ControlSource.KEYS, "Where the intent comes from", section="Drive")
    handling: Handling = field(Handling.PHYSICS, "What turns intent into motion", section="Drive")
    form: Form = field(Form.WHEELED, "How it stands and steers", section="Drive")
    drive: WheelGroup = field(WheelGroup.ALL, "Which wheels the throttle drives", section="Drive")
    motor_torque: float = field(
        1500.0, "Torque on each driven wheel at full throttle", TORQUE, 0, 1e8, "Drive"
    )
    reverse_torque: float = field(800.0, "Torque on each driven wheel in reverse", TORQUE, 0, 1e8, "Drive")
    top_speed: float = field(
        25.0, "Speed at which the drive has faded out and the lock is narrowest", SPEED, 0.01, 400, "Drive"
    )
    reverse_top_speed: float = field(8.0, "Speed at which reverse has faded out", SPEED, 0.01, 400, "Drive")
    boost: float = field(1.6, "Multiplies torque and top speed while boosting", PLAIN, 1, 10, "Drive")
    max_throttle: float = field(1.0, "Caps the throttle", PLAIN, 0, 1, "Drive")
    throttle_sensitivity: float = field(
        1.0, "1 opens the throttle at once; 0 takes 2 s", PLAIN, 0, 1, "Drive"
    )
    auto_reverse: bool = field(
        False, "Holding the brake at a stop swaps forward and reverse", section="Drive"
    )
    reverse_hold_time: float = field(0.5, "How long to hold the brake for that", SECONDS, 0, 60, "Drive")

    brake_torque: float = field(3000.0, "Torque on each wheel at full, even brake", TORQUE, 0, 1e8, "Brakes")
    brake_bias: float = field(0.5, "Share of the braking done at the front", PLAIN, 0, 1, "Brakes")
    handbrake_torque: float = field(6000.0, "Torque on each wheel that it holds", TORQUE, 0, 1e8, "Brakes")
    handbrake_wheels: WheelGroup = field(
        WheelGroup.REAR, "Which wheels the handbrake holds", section="Brakes"
    )
    parking_hold: bool = field(
        True, "Brake by itself when nearly still and off the throttle", section="Brakes"
    )
    parking_speed: float = field(0.3, "Speed below which the parking hold brakes", SPEED, 0, 10, "Brakes")
    parking_force: float = field(
        30000.0, "Most force that the parking hold resists, over all wheels", NEWTONS, 0, 1e10, "Brakes"
    )

    max_steer_angle: float = field(radians(30), "Full lock at rest", ANGLE, 0, radians(80), "Steering")
    steer_at_top_speed: float = field(radians(8), "Full lock at top speed", ANGLE, 0, radians(80), "Steering")
    full_lock_speed: float = field(0.0, "Speed at which the lock starts to narrow", SPEED, 0, 400, "Steering")
    narrow_lock_speed: float = field(
        0.0, "Speed at which the lock is narrowest; 0 is the top speed", SPEED, 0, 400, "Steering"
    )
    steer_sensitivity: float = field(1.0, "Multiplies the steer intent", PLAIN, 0, 2, "Steering")
    invert_steer: bool = field(False, "Swap left and right", section="Steering")
    steer_ease: float = field(
        0.0, "How fast the angle eases into a turn; 0 is at once", RATE, 0, 200, "Steering"
    )
    steer_return: float = field(0.0, "How fast it eases back; 0 is at once", RATE, 0, 200, "Steering")
    auto_return: bool = field(True, "Straighten the wheels when the steer is let go", section="Steering")
    steer_rate: float = field(radians(150), "How fast the wheels turn", ANGLE_RATE, 0.01, 100, "Steering")
    ackermann: float = field(
        1.0, "1 aims all wheels at one turn centre; 0 keeps them parallel", PLAIN, 0, 1, "Steering"
    )


@declares_fields
class AidSettings:
    anti_lock: bool = field(False, "Hold each braked wheel just short of its peak slip", section="Aids")
    traction_control: bool = field(
        False, "Hold each driven wheel just short of its peak slip", section="Aids"
    )
    traction_strength: float = field(1.0, "Share of the excess drive that it takes away", PLAIN, 0, 1, "Aids")
    counter_steer: float = field(0.0, "Share of the slide angle that the wheels turn by", PLAIN, 0, 1, "Aids")
    stability: bool = field(True, "Steer no further into a slide than the rear can answer", section="Aids")
    handbrake_turns: bool = field(False, "Stability stands down while the handbrake is held", section="Aids")
    air_control: float = field(
        0.0,
        "How fast it turns to the attitude asked for in the air; 0 is off",
        ANGLE_ACCELERATION,
        0,
        100,
        "Aids",
    )
    air_pitch: float = field(
        radians(20), "Nose angle in the air at full throttle", ANGLE, 0, radians(80), "Aids"
    )
    air_spin: float = field(radians(90), "Spin in the air at full steer", ANGLE_RATE, 0, 30, "Aids")
    recover_after: float = field(
        0.0, "Time overturned before it rights itself; 0 is off", SECONDS, 0, 600, "Aids"
    )
    recover_lift: float = field(1.0, "Height above where it lay that it is set down", METRES, 0, 100, "Aids")


@declares_fields
class FormSettings:
    track_differential_ratio: float = field(
        6.0,
        "Ratio between the gearbox and each track, in place of the final drive",
        FINAL_RATIO,
        1e-3,
        1e4,
        "Tracks",
    )

    rake: float = field(radians(25), "Tilt of the steering axis from upright", ANGLE, 0, radians(50), "Rider")
    trail: float = field(
        0.1,
        "How far ahead of the front tyre's contact the steering axis meets the road",
        METRES,
        -1,
        2,
        "Rider",
    )
    crown_radius: float = field(0.07, "Radius of the tyres' round profile", METRES, 0, 5, "Rider")
    camber_thrust: float = field(
        0.8, "Side force over load for a unit tangent of lean, with no slip", PLAIN, 0, 1, "Rider"
    )
    max_lean: float = field(radians(45), "Lean at full steer", ANGLE, radians(5), radians(60), "Rider")
    foot_speed: float = field(2.0, "Speed below which the rider has a foot down", SPEED, 0, 20, "Rider")

    tow_point: Vec3 = field(
        (0.0, 2.2, 0.45), "Where a trailer hangs on this vehicle", METRES, -100, 100, "Hitch"
    )
    coupling: Vec3 = field((0.0, -2.2, 0.45), "Where this trailer is hitched", METRES, -100, 100, "Hitch")
    hitch: Hitch = field(Hitch.BALL, "How this trailer hangs there", section="Hitch")
    max_yaw: float = field(
        radians(80), "How far the trailer can fold to each side", ANGLE, 0, radians(110), "Hitch"
    )
    max_pitch: float = field(radians(25), "How far it can tip up and down", ANGLE, 0, radians(60), "Hitch")
    max_roll: float = field(radians(25), "How far it can roll on a ball", ANGLE, 0, radians(60), "Hitch")
    trailer_brakes: float = field(
        1.0, "Its braking, as a share of the towing vehicle's; 0 has none", PLAIN, 0, 2, "Hitch"
    )


@declares_fields
class ControllerSettings(FormSettings, AidSettings, DrivetrainSettings, DriveSettings):
    pass

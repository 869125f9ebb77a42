"""The kinds of vehicle, and the figures that give each its character."""

from typing import NamedTuple

from ..fields import Choice
from .settings import Form, WheelGroup


class Kind(Choice):
    ROAD_CAR = 0, "A car or van with road tyres"
    PICKUP = 1, "Taller and softer, with all wheels driven"
    DRIFT_CAR = 2, "Rear-driven and stiff, with the power and lock to slide"
    KART = 3, "Light, low and barely sprung"
    BUGGY = 4, "Light, with long soft travel"
    MONSTER_TRUCK = 5, "Huge tyres and very long travel"
    TRUCK = 6, "A lorry or bus: heavy and slow"
    STANDARD = 7, "A daily four-wheel drive on solid axles"
    ROCK_CRAWLER = 8, "Solid axles, locked differentials, low gears and sticky tyres"
    TRAIL_RIG = 9, "An all-round off-roader with limited differentials"
    OVERLANDER = 10, "A heavy expedition off-roader with locked differentials"
    BAJA_RACER = 11, "A light, fast off-roader with the travel for jumps"
    TANK = 12, "Runs on two tracks, and steers by their speeds"
    SPORT_BIKE = 13, "A motorcycle with its rider"
    BICYCLE = 14, "A bicycle with its rider"
    SEMI_TRACTOR = 15, "A lorry with a fifth wheel, and the power to tow"
    SEMI_TRAILER = 16, "A trailer that rests on a fifth wheel"
    BOX_TRAILER = 17, "A light trailer on a ball hitch"


class Character(NamedTuple):
    density: float  # kg/m³ of the body's box
    ride_frequency: float  # Hz
    travel: float  # each way, in wheel radii
    grip: float
    launch: float  # acceleration from rest, in g
    top_speed: float  # m/s
    lock: float  # degrees
    drive: WheelGroup
    slides: bool = False
    form: Form = Form.WHEELED
    mass: float = 0.0  # kg at full size, in place of a density
    full_size: tuple[float, float] = (2.0, 4.0)  # the wheelbases at which it has that mass

    def scale_at(self, wheelbase: float) -> float:
        """How many times full size a model is."""
        return wheelbase / min(max(wheelbase, self.full_size[0]), self.full_size[1])


CHARACTERS = {
    Kind.ROAD_CAR: Character(140, 1.45, 0.36, 1.0, 0.55, 55, 34, WheelGroup.ALL),
    Kind.PICKUP: Character(135, 1.35, 0.42, 0.95, 0.48, 45, 35, WheelGroup.ALL),
    Kind.DRIFT_CAR: Character(140, 1.9, 0.28, 1.0, 0.62, 60, 50, WheelGroup.REAR, slides=True),
    Kind.KART: Character(110, 2.2, 0.3, 1.2, 0.45, 40, 28, WheelGroup.REAR),
    Kind.BUGGY: Character(85, 1.25, 0.6, 1.0, 0.55, 40, 35, WheelGroup.ALL),
    Kind.MONSTER_TRUCK: Character(170, 1.25, 0.5, 1.0, 0.55, 28, 32, WheelGroup.ALL),
    Kind.TRUCK: Character(130, 1.9, 0.3, 0.85, 0.25, 23, 42, WheelGroup.REAR),
    Kind.STANDARD: Character(0, 1.4, 0.42, 0.95, 0.5, 45, 35, WheelGroup.ALL, mass=1500),
    Kind.ROCK_CRAWLER: Character(0, 1.3, 0.5, 1.2, 0.7, 30, 40, WheelGroup.ALL, mass=2400),
    Kind.TRAIL_RIG: Character(0, 1.5, 0.42, 1.0, 0.6, 42, 36, WheelGroup.ALL, mass=2000),
    Kind.OVERLANDER: Character(0, 1.5, 0.45, 0.95, 0.5, 40, 36, WheelGroup.ALL, mass=3200),
    Kind.BAJA_RACER: Character(0, 1.2, 0.6, 1.0, 0.7, 52, 35, WheelGroup.ALL, mass=1800),
    Kind.TANK: Character(
        0, 1.9, 0.48, 0.9, 0.8, 13, 30, WheelGroup.ALL, False, Form.TRACKED, 40e3, (4.2, 4.2)
    ),
    Kind.SPORT_BIKE: Character(
        0, 1.6, 0.25, 1.25, 0.75, 95, 35, WheelGroup.REAR, False, Form.TWO_WHEELER, 270, (1.15, 1.9)
    ),
    Kind.BICYCLE: Character(
        0, 2.5, 0.1, 0.9, 0.22, 19, 55, WheelGroup.REAR, False, Form.TWO_WHEELER, 88, (0.9, 1.3)
    ),
    Kind.SEMI_TRACTOR: Character(150, 2.3, 0.3, 0.85, 0.5, 23, 42, WheelGroup.REAR),
    Kind.SEMI_TRAILER: Character(100, 1.7, 0.3, 0.85, 0.25, 23, 0, WheelGroup.REAR, form=Form.TRAILER),
    Kind.BOX_TRAILER: Character(70, 1.7, 0.3, 1.0, 0.25, 40, 0, WheelGroup.REAR, form=Form.TRAILER),
}


class OffRoader(NamedTuple):
    """Figures at full size. Where travel or spring is 0, it is sized to the model."""

    engine: str
    peak_torque: float
    gears: tuple[float, ...]
    final_drive: float
    ride_height: float
    travel: float  # from full droop to the bump stop
    spring_rate: float
    differential: str
    traction_strength: float


OFF_ROADERS = {
    Kind.STANDARD: OffRoader("I4", 380, (4.0, 2.5, 1.7, 1.2, 0.9), 4.1, 0.45, 0, 0, "OPEN", 1),
    Kind.ROCK_CRAWLER: OffRoader("V8", 600, (5.5, 3.5, 2.2, 1.5, 1.0), 5.3, 0.6, 0.5, 42e3, "LOCKED", 0.8),
    Kind.TRAIL_RIG: OffRoader("V6", 450, (5.0, 2.8, 1.8, 1.3, 1.0), 4.1, 0.5, 0.36, 49e3, "LIMITED", 0.7),
    Kind.OVERLANDER: OffRoader("I6", 650, (5.0, 3.0, 2.0, 1.4, 1.0), 4.5, 0.55, 0.4, 70e3, "LOCKED", 0.6),
    Kind.BAJA_RACER: OffRoader("V6", 500, (4.0, 2.2, 1.6, 1.2, 0.9), 3.7, 0.6, 0.6, 26e3, "OPEN", 0.3),
}

"""The simulator. It needs NumPy and Numba, and no Blender. Units are SI, Z is up, vehicles face -Y."""

from importlib import import_module
from typing import TYPE_CHECKING

from . import compiler
from .bodies.frames import Frame
from .bodies.joint_description import WORLD, Joint, Motor, swing_twist_angles
from .bodies.props import Collisions, Prop
from .bodies.settings import JointKind, JointSettings, MotorMode, MotorSettings, PropSettings, PropShape
from .directing.script import Outcome
from .directing.settings import Brief, Direction, Target
from .drivers.plan import Plan, line_of
from .drivers.settings import AiSettings, Cue, Route
from .drivetrain.presets import ENGINES, TRANSMISSIONS, with_preset
from .drivetrain.settings import CurvePoint, Gear, ShaftPart
from .errors import SkidpadError
from .events import Event
from .ground.settings import SURFACES, Surface
from .ground.world import Ground, Hit, Motion, Placement, TriangleMesh
from .navigation.settings import AgentSettings, NavigationSettings, OrderSettings
from .recording import Recording
from .settings import SolverSettings
from .traffic.settings import FillSettings, Manner, Manners, MannerSettings
from .vehicle.arcade import turn_radius
from .vehicle.assembly import generated_network
from .vehicle.description import Vehicle, Wheel
from .vehicle.settings import (
    ArcadeSettings,
    AxleSettings,
    BodySettings,
    ControllerSettings,
    Form,
    Intent,
    StartSettings,
    WheelSettings,
)
from .vehicle.sizing import Kind, sized_vehicle
from .vehicle.telemetry import DriveState, WheelTelemetry

# These bring in the whole step, which describing a vehicle does not need, so they load on first use.
_LATE = {"INTENT": ".simulation", "Simulation": ".simulation", "VehicleHandle": ".handle"}

if TYPE_CHECKING:
    from .handle import VehicleHandle
    from .simulation import INTENT, Simulation
else:

    def __getattr__(name: str) -> object:
        if name not in _LATE:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module(_LATE[name], __name__), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *_LATE})


__all__ = [
    "ENGINES",
    "INTENT",
    "SURFACES",
    "TRANSMISSIONS",
    "WORLD",
    "AgentSettings",
    "AiSettings",
    "ArcadeSettings",
    "AxleSettings",
    "BodySettings",
    "Brief",
    "Collisions",
    "ControllerSettings",
    "Cue",
    "CurvePoint",
    "Direction",
    "DriveState",
    "Event",
    "FillSettings",
    "Form",
    "Frame",
    "Gear",
    "Ground",
    "Hit",
    "Intent",
    "Joint",
    "JointKind",
    "JointSettings",
    "Kind",
    "Manner",
    "MannerSettings",
    "Manners",
    "Motion",
    "Motor",
    "MotorMode",
    "MotorSettings",
    "NavigationSettings",
    "OrderSettings",
    "Outcome",
    "Placement",
    "Plan",
    "Prop",
    "PropSettings",
    "PropShape",
    "Recording",
    "Route",
    "ShaftPart",
    "Simulation",
    "SkidpadError",
    "SolverSettings",
    "StartSettings",
    "Surface",
    "Target",
    "TriangleMesh",
    "Vehicle",
    "VehicleHandle",
    "Wheel",
    "WheelSettings",
    "WheelTelemetry",
    "compiler",
    "generated_network",
    "line_of",
    "sized_vehicle",
    "swing_twist_angles",
    "turn_radius",
    "with_preset",
]

"""The simulator. It needs NumPy and Numba, and no Blender. Units are SI, Z is up, vehicles face -Y."""

from importlib import import_module
from typing import TYPE_CHECKING

from . import compiler
from .bodies.settings import JointKind, JointSettings, MotorMode, MotorSettings, PropSettings, PropShape
from .directing.settings import Brief, Direction, Target
from .drivers.settings import AiSettings, Cue, Route
from .drivetrain.presets import ENGINES, TRANSMISSIONS, with_preset
from .drivetrain.settings import CurvePoint, Gear, ShaftPart
from .errors import SkidpadError
from .ground.settings import SURFACES, Surface
from .navigation.settings import AgentSettings, NavigationSettings, OrderSettings
from .settings import SolverSettings
from .traffic.settings import FillSettings, Manner, Manners, MannerSettings
from .vehicle.kinds import Kind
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

# Enabling the add-on needs only the settings, so the names of these modules load on first use.
_LATE_MODULES = {
    ".bodies.frames": "Frame",
    ".bodies.joint_description": "WORLD Joint Motor swing_twist_angles",
    ".bodies.props": "Collisions Prop",
    ".directing.script": "Outcome script_of",
    ".drivers.plan": "Plan line_of",
    ".events": "Event",
    ".ground.world": "Ground Hit Motion Placement TriangleMesh",
    ".handle": "VehicleHandle",
    ".joint_handle": "JointHandle",
    ".listening": "Listener",
    ".numerics": "box_corners",
    ".recording": "Recording",
    ".simulation": "INTENT Simulation",
    ".vehicle.arcade": "turn_radius",
    ".vehicle.assembly": "generated_network",
    ".vehicle.description": "Vehicle Wheel",
    ".vehicle.sizing": "sized_vehicle",
    ".vehicle.telemetry": "AxleTelemetry DriveState WheelTelemetry",
}
_LATE = {name: module for module, names in _LATE_MODULES.items() for name in names.split()}

if TYPE_CHECKING:
    from .bodies.frames import Frame
    from .bodies.joint_description import WORLD, Joint, Motor, swing_twist_angles
    from .bodies.props import Collisions, Prop
    from .directing.script import Outcome, script_of
    from .drivers.plan import Plan, line_of
    from .events import Event
    from .ground.world import Ground, Hit, Motion, Placement, TriangleMesh
    from .handle import VehicleHandle
    from .joint_handle import JointHandle
    from .listening import Listener
    from .numerics import box_corners
    from .recording import Recording
    from .simulation import INTENT, Simulation
    from .vehicle.arcade import turn_radius
    from .vehicle.assembly import generated_network
    from .vehicle.description import Vehicle, Wheel
    from .vehicle.sizing import sized_vehicle
    from .vehicle.telemetry import AxleTelemetry, DriveState, WheelTelemetry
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
    "AxleTelemetry",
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
    "JointHandle",
    "JointKind",
    "JointSettings",
    "Kind",
    "Listener",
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
    "box_corners",
    "compiler",
    "generated_network",
    "line_of",
    "script_of",
    "sized_vehicle",
    "swing_twist_angles",
    "turn_radius",
    "with_preset",
]

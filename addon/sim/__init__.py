"""The simulator. It needs NumPy and Numba, and no Blender. Units are SI, Z is up, vehicles face -Y."""

from . import compiler
from .errors import SkidpadError
from .ground.settings import SURFACES, Surface
from .ground.world import Ground, Hit, Placement, TriangleMesh
from .recording import Recording
from .settings import SolverSettings
from .simulation import INTENT, Simulation
from .vehicle.description import Vehicle, Wheel
from .vehicle.settings import (
    AxleSettings,
    BodySettings,
    ControllerSettings,
    Intent,
    StartSettings,
    WheelSettings,
)
from .vehicle.sizing import Kind, sized_vehicle
from .vehicle.telemetry import DriveState, WheelTelemetry

__all__ = [
    "INTENT",
    "SURFACES",
    "AxleSettings",
    "BodySettings",
    "ControllerSettings",
    "DriveState",
    "Ground",
    "Hit",
    "Intent",
    "Kind",
    "Placement",
    "Recording",
    "Simulation",
    "SkidpadError",
    "SolverSettings",
    "StartSettings",
    "Surface",
    "TriangleMesh",
    "Vehicle",
    "Wheel",
    "WheelSettings",
    "WheelTelemetry",
    "compiler",
    "sized_vehicle",
]

"""The simulator. It needs NumPy and Numba, and no Blender. Units are SI, Z is up, vehicles face -Y."""

from .errors import SkidpadError
from .ground.settings import SURFACES, Surface
from .settings import SolverSettings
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
    "SURFACES",
    "AxleSettings",
    "BodySettings",
    "ControllerSettings",
    "DriveState",
    "Intent",
    "Kind",
    "SkidpadError",
    "SolverSettings",
    "StartSettings",
    "Surface",
    "Vehicle",
    "Wheel",
    "WheelSettings",
    "WheelTelemetry",
    "sized_vehicle",
]

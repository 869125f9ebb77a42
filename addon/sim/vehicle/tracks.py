"""Steering by the speeds of two tracks."""

from ..jit import kernel
from .records import VehicleState
from .settings import ControllerSettings


@kernel
def set_ratios(controller: ControllerSettings, state: VehicleState) -> bool:
    """Slows the inner track by the steering: it stops at half lock, and runs backward at full lock.

    False when the intent holds both tracks still.
    """
    intent, turn = state.intent, 2.0 * state.steer_angle / (controller.max_steer_angle + 1e-9)
    driving = intent.left_ratio != 0.0 or intent.right_ratio != 0.0
    state.left_ratio = intent.left_ratio * (1.0 + min(turn, 0.0)) if driving else 1.0
    state.right_ratio = intent.right_ratio * (1.0 - max(turn, 0.0)) if driving else 1.0
    return driving

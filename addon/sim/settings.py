"""Settings of the whole simulation."""

from .fields import HERTZ, declares_fields, field


@declares_fields
class SolverSettings:
    step_rate: int = field(240, "Physics steps a second, whatever the frame rate", HERTZ, 60, 4000)
    iterations: int = field(16, "Most solver passes in a step; it stops once forces agree", low=4, high=200)

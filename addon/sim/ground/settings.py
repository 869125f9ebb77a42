"""What the ground is made of."""

from ..fields import declares_fields, field


@declares_fields
class Surface:
    grip: float = field(1.0, "Multiplies the friction of tyres and bodies; dry tarmac is 1", low=0, high=10)
    rolling_resistance: float = field(0.0, "Added to the tyres' own rolling resistance", low=0, high=1)


SURFACES = {
    "TARMAC": Surface(),
    "DIRT": Surface(grip=0.65, rolling_resistance=0.02),
    "GRASS": Surface(grip=0.45, rolling_resistance=0.04),
    "ICE": Surface(grip=0.1),
}

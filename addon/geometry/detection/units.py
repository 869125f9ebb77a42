"""Decides whether a model's size can be believed, and if not, what unit it was made in."""

import math

from ..detected import Layout
from .arrays import Floats

UNITS = {"metres": 1.0, "centimetres": 0.01, "inches": 0.0254, "millimetres": 0.001}
SHORTEST = 0.25  # m; a smaller model is a real vehicle in the wrong unit, not a toy
LONGEST = 60.0  # m; a road train
WIDEST = 5.0  # m; twice what roads allow
LONGEST_TWO_WHEELER = 3.5  # m
PUSHED_WIDTH = 0.65  # m; what is taller than long is a pram, a wheelchair or a robot, and fits a door
LEEWAY = 1.65  # the factor by which a real vehicle may differ from the usual size of its kind


def real_scale(
    box: Floats, radius: float, layout: Layout, metres_per_unit: float, is_bicycle: bool = False
) -> tuple[float, str]:
    """Metres per unit and the unit's name, which is empty if the scene's scale gives a plausible size.

    Width is the measure, since roads bound it where length varies tenfold.
    """
    width, length, height = box.tolist()
    if layout == Layout.TWO_WHEELER:
        size, usual, most = length, 1.7 if is_bicycle else 2.0, LONGEST_TWO_WHEELER
    else:
        is_heavy = layout == Layout.TRACKED or (radius > 0.2 * width and length < 1.5 * width)
        size, usual, most = width, 3.0 if is_heavy else 2.4 if length > 3 * width else 1.9, WIDEST
    if size * metres_per_unit <= most and SHORTEST <= length * metres_per_unit <= LONGEST:
        return metres_per_unit, ""
    for likely in [PUSHED_WIDTH] * (layout == Layout.WHEELED and height > length) + [usual]:
        misses = {name: abs(math.log(size * metres / likely)) for name, metres in UNITS.items()}
        name = min(misses, key=misses.__getitem__)
        if misses[name] < math.log(LEEWAY):
            return UNITS[name], name
    return usual / size, "arbitrary units"

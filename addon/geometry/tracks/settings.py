"""What a road looks like. Its path, and its width and banking at each point, come from the curve."""

from ...sim.fields import METRES, Choice, declares_fields, field

MAX_WIDTH = 200.0  # m


class Paving(Choice):
    TARMAC = 0, "Full grip"
    DIRT = 1, "Loose and brown"
    GRASS = 2, "Slippery and slow"
    ICE = 3, "Next to no grip"


class Markings(Choice):
    NONE = 0, "Bare road"
    CIRCUIT = 1, "Edge lines, and a start line on a closed track"
    ROAD = 2, "Edge lines and a dashed centre line"


class Barriers(Choice):
    NONE = 0, "Vehicles can leave the track"
    WALL = 1, "A concrete wall on each side"
    GUARD_RAIL = 2, "A steel rail on posts on each side"


@declares_fields
class RoadSettings:
    width: float = field(10.0, "The width where a point's radius is 1", METRES, 0.5, MAX_WIDTH)
    surface: Paving = field(Paving.TARMAC, "What the road is made of")
    markings: Markings = field(Markings.ROAD, "The lines painted on tarmac")
    kerbs: bool = field(False, "Red and white kerbs through the bends")
    cones: bool = field(False, "A cone at the inside edge of each bend")
    verge_width: float = field(4.0, "The run-off on each side", METRES, 0, 50)
    verge_surface: Paving = field(Paving.GRASS, "What the verges are made of")
    barriers: Barriers = field(Barriers.GUARD_RAIL, "What stands beyond the verges")
    embankment: bool = field(False, "Slope down from the verges to the height of the curve's origin")
    lean: bool = field(
        False, "Lie on the terrain and lean with it, as a trail does. Off, it is built up level and graded"
    )
    roughness: float = field(0.0, "The height of bumps in the road", METRES, 0, 1)
    lift: float = field(
        0.02,
        "How far the road is above its curve or terrain, so that a floor does not show through",
        METRES,
        0,
        100,
    )

"""Where the other vehicles are, measured along and across a driver's own line."""

import math

from ..bodies.motion import to_world
from ..bodies.records import Body, BodyModel
from ..drivers.records import Mark
from ..jit import kernel
from ..records import Table
from ..vectors import box_reach, cross, dot, length, load, load_matrix, sub
from .records import Seen

MOST_STRIDES = 24
DRIFT_TIME = 0.6  # s of its sideways speed that a vehicle is taken to go on for


@kernel
def measure(
    marks: Table[Mark], first: int, model: BodyModel, body: Body, reach: float, wide: float, seen: Seen
) -> bool:
    """Strides along the line to the body. False if it is not within `wide` of the next or last `reach` m."""
    point, spacing = to_world(body, load(model.box_centre)), marks[0].length
    closed, count = marks[len(marks) - 1].length > 0.0, len(marks)
    most = min(int(reach / spacing) + 1, count // 2 if closed else count)
    way = math.copysign(1.0, dot(sub(point, load(marks[first].position)), load(marks[first].tangent)))
    for _ in range(2):  # round a hairpin, what lies behind is ahead
        strides = 0
        for _ in range(MOST_STRIDES):
            mark = marks[(first + strides) % count]
            offset, ahead = sub(point, load(mark.position)), load(mark.tangent)
            apart, along = length(offset), dot(offset, ahead)
            stride = round((along if apart < wide else way * (apart - 0.5 * wide)) / spacing)
            if not closed:
                stride = min(max(stride, -first - strides), count - 1 - first - strides)
            if apart < wide and abs(stride) <= 1:
                right, axes, size = (ahead[1], -ahead[0], 0.0), load_matrix(body.axes), load(model.half_size)
                half_width = box_reach(axes, size, right)
                seen.along, seen.half_length = strides * spacing + along, box_reach(axes, size, ahead)
                seen.aside, seen.speed = cross(offset, ahead)[2], dot(load(body.velocity), ahead)
                seen.facing = math.copysign(1.0, -dot(axes[1], ahead))
                drift = DRIFT_TIME * dot(load(body.velocity), right)
                seen.left = seen.aside - half_width + min(drift, 0.0)
                seen.right = seen.aside + half_width + max(drift, 0.0)
                # One on a bridge or under it is not in the way.
                return abs(dot(offset, load(mark.normal))) < 2.0 * size[2] + size[0]
            strides += stride
            if abs(strides) > most or stride == 0:
                break
        way = -way
    return False

"""What names and colours say about which end is the front."""

import re

import numpy as np

from .body import Body
from .model import Model, words
from .stance import Stance

FRONT = re.compile(
    r"\b(front|f[lr]|[lr]f|head ?(light|lamp)s?|grille?|bonnet|hood|wind ?(screen|shield)|fork)\b"
)
REAR = re.compile(
    r"\b(rear|back|[rb][lr]|l[rb]|rb|(tail|brake|stop|reverse|rear|back) ?(light|lamp|gate)s?"
    r"|trunk|boot|spoiler)\b(?! ?view)"
)


MOST_TRIANGLES = 500  # read of one material in one part


def label_cues(model: Model, stance: Stance, body: Body) -> dict[str, float]:
    """Log odds that the front is at +Y."""
    pieces = model.pieces
    place = body.lengthwise(stance.local(pieces.centre)[:, 1])
    on_vehicle = np.r_[
        body.pieces, pieces.owning(np.array([wheel.vertices[0] for wheel in stance.wheels], dtype=int))
    ]
    parts, area = model.piece_part[on_vehicle], pieces.area[on_vehicle]
    totals, moments = np.bincount(parts, area), np.bincount(parts, area * place[on_vehicle])
    votes = [_end(model.parts[k].name) * moments[k] / totals[k] for k in np.flatnonzero(totals)]
    material_votes, red = _material_votes(model, stance, body)
    # Names can be wrong or stale, so however many agree they weigh less than a steering wheel.
    return {
        "names": 3 * float(np.tanh(sum(votes + material_votes) / 1.5)),
        "red lamps": -2 * red,
    }


def _end(name: str) -> int:
    text = words(name)
    return bool(FRONT.search(text)) - bool(REAR.search(text))


def _material_votes(model: Model, stance: Stance, body: Body) -> tuple[list[float], float]:
    """A vote from each material named for an end, and the end that has small red patches (-1 to 1)."""
    ends = {name: _end(name) for name in {name for part in model.parts for name in part.material_names}}
    sums: dict[str, list[float]] = {}  # area, and area times place
    red_names = set()
    for index in model.parts_with(body.pieces):
        part = model.parts[index]
        colours = dict(enumerate(part.material_colours))
        for slot, name in enumerate(part.material_names):
            r, g, b = colours.get(slot, (0, 0, 0))[:3]
            if (r > 0.15 and r > 6 * max(g, b)) or (ends[name] == 0 and "red" in words(name).split()):
                red_names.add(name)
            elif not ends[name]:
                continue
            slots = np.zeros(len(part.triangles)) if part.material_index is None else part.material_index
            triangles = part.triangles[slots == slot]
            stride = len(triangles) // MOST_TRIANGLES + 1
            first, second, third = part.vertices[triangles[::stride].T]
            area = np.linalg.norm(np.cross(second - first, third - first), axis=1) * stride / 2
            place = body.lengthwise(stance.local((first + second + third) / 3 - model.origin)[:, 1])
            total = sums.setdefault(name, [0.0, 0.0])
            total[0] += area.sum()
            total[1] += area @ place
    places = {name: moment / area for name, (area, moment) in sums.items() if area > 0}
    face = body.size[0] * body.size[2]
    lamps = [places[n] for n in red_names & places.keys() if sums[n][0] < 0.3 * face and abs(places[n]) > 0.6]
    return [ends[name] * place for name, place in places.items()], float(np.mean(lamps)) if lamps else 0.0

"""Sets up the drivers that mind others, and lets them look ten times a second."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from .. import fields
from ..drivers.plan import Plan
from ..errors import SkidpadError
from ..model import Model, State
from ..records import Floats, assign, row, table
from ..vehicle.description import Vehicle
from ..vehicle.records import NO_TOWER
from ..vehicle.settings import Form
from .minding import mind
from .records import MOST_SEEN, NOBODY, SLICES, Approach, Minder, Road, Seen, Slice
from .settings import Manner, MannerSettings

LOOKS_PER_SECOND = 10
LEANING_ROOM = 0.9  # of a two-wheeler's length, that it counts as its width
UNKNOWN_BRAKING = 9.0  # m/s² that is expected of a vehicle with no AI


def _asides(vehicle: Vehicle, marks: Any) -> Floats:
    """How far each mark is to the right of the route."""
    assert vehicle.route is not None
    points, control = np.asarray(vehicle.route.points), vehicle.route.control
    indices = np.arange(len(points)) if control is None else np.asarray(control)
    x, y = (
        marks["position"][:, axis] - np.interp(marks["control"], indices, points[:, axis]) for axis in (0, 1)
    )
    asides: Floats = x * marks["tangent"][:, 1] - y * marks["tangent"][:, 0]
    return asides


def _minders(vehicles: Sequence[Vehicle], model: Model, plans: Mapping[int, Plan]) -> Any:
    minders, drivers = np.asarray(table(Minder, len(vehicles))), model.drivers.models
    sizes, towers = model.bodies["half_size"][: len(vehicles)], model.vehicles["tower"]
    hardest = np.minimum(np.minimum(drivers["hardest_stop"], drivers["brakes"]), UNKNOWN_BRAKING)
    leans = model.vehicles["controller"]["form"] == Form.TWO_WHEELER
    assign(
        minders,
        leans=leans,
        quarry=NOBODY,
        nose=sizes[:, 1],
        tail=sizes[:, 1],
        half_width=np.maximum.reduce(
            [sizes[:, 0], drivers["half_width"], LEANING_ROOM * sizes[:, 1] * leans]
        ),
        hardest=np.where(hardest > 0, hardest, UNKNOWN_BRAKING),
    )
    numbers = {vehicle.name: index for index, vehicle in enumerate(vehicles)}
    routes: dict[int, int] = {}
    for index, vehicle in enumerate(vehicles):
        head, own = index, minders[index]
        while towers[head] != NO_TOWER:
            head = towers[head]
        own["head"], leader = head, minders[head]
        if vehicle.route:
            own["route"] = routes.setdefault(id(vehicle.route.points), len(routes))
        if head != index:
            middles = [
                np.add(each.position, np.dot(each.body.box_centre, each.axes()))
                for each in (vehicle, vehicles[head])
            ]
            leader["tail"] = max(leader["tail"], np.linalg.norm(middles[0] - middles[1]) + sizes[index, 1])
            leader["half_width"], own["hardest"] = (
                max(leader["half_width"], sizes[index, 0]),
                leader["hardest"],
            )
        if index in plans and vehicle.manners:
            manners = fields.checked(vehicle.manners, vehicle.name)
            if manners.manner == Manner.AUTOMATIC:  # a vehicle is given manners in order to use them
                manners = replace(manners, manner=Manner.TRAFFIC)
            cruise = 1e3 if vehicle.ai.cues or vehicle.brief else vehicle.ai.max_speed
            assign(own, manners=row(MannerSettings, manners), cruise=cruise, steers=vehicle.brief is None)
            if manners.manner == Manner.CHASE:
                if numbers.get(manners.quarry, index) == index:
                    raise SkidpadError(f"{vehicle.name} has no other vehicle to chase; choose its Quarry")
                own["quarry"] = numbers[manners.quarry]
    return minders


class Flow:
    def __init__(self, vehicles: Sequence[Vehicle], model: Model, plans: Mapping[int, Plan]) -> None:
        minders, drivers = _minders(vehicles, model, plans), model.drivers
        asides = np.zeros(len(drivers.marks))
        rings = {drivers.models["first_mark"][index]: index for index in np.flatnonzero(minders["steers"])}
        for first, index in rings.items():
            ring = slice(first, drivers.models["end_mark"][index])
            asides[ring] = _asides(vehicles[index], drivers.marks[ring])
        scratch = table(Seen, MOST_SEEN), table(Approach, len(minders)), table(Slice, (len(minders), SLICES))
        nobody = np.zeros((1, 0, 3))
        self._road = Road(minders, drivers.models, drivers.marks, asides, model.bodies, nobody, 1.0, *scratch)
        step = float(model.world["step"][0])
        self._interval = max(round(1 / (LOOKS_PER_SECOND * step)), 1)
        self._seconds = self._interval * step

    def give_way_to(self, walks: Floats, rate: float) -> None:
        self._road = self._road._replace(walks=np.array(walks, np.float64, order="C"), walk_rate=float(rate))

    def look(self, state: State) -> int:
        """If it is due. Returns the step of the next look, which is the same however a run is sliced."""
        now, minded = int(state.clock["steps"][0]), state.clock["minded"]
        if now % self._interval == 0 and minded[0] != now + 1:
            times = now // self._interval * self._seconds, self._seconds
            mind(self._road, state.drivers, state.bodies, state.extents, state.sweep_order, *times)
            minded[0] = now + 1
        return now + self._interval - now % self._interval

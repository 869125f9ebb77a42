"""Counts the blows that a vehicle's body takes. A blow lasts one step, so samples alone would miss it."""

from ..bodies.records import CONTACTS_PER_BODY, Body, Contact
from ..jit import kernel
from ..records import Table
from .records import VehicleState

ONE_IMPACT = 0.25  # s within which further blows belong to the same impact


@kernel
def note_blows(
    vehicles: Table[VehicleState], bodies: Table[Body], contacts: Table[Contact], step: float
) -> None:
    for index in range(len(vehicles)):
        vehicles[index].touching = False
        vehicles[index].impact_left -= step
    for index in range(len(bodies)):
        for slot in range(index * CONTACTS_PER_BODY, index * CONTACTS_PER_BODY + bodies[index].contact_count):
            contact = contacts[slot]
            for party in (index, contact.other):
                if contact.impulse > 0.0 and 0 <= party < len(vehicles):
                    own = vehicles[party]
                    own.touching = True
                    if contact.impact_speed > 0.0 and own.impact_left <= 0.0:
                        own.impacts += 1
                        own.impact_left, own.impact_speed = ONE_IMPACT, 0.0
                    own.impact_speed = max(own.impact_speed, contact.impact_speed)

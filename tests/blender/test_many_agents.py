"""A crowd is made, ordered about and removed with as few evaluations of the scene as one agent is."""

import bpy
import pytest
from test_prop_scenes import box, select

from skidpad import api


def evaluations_for(count):
    people, seen = [box("Person", (2 * x, 0, 0.9), (0.5, 0.3, 1.8)) for x in range(count)], []
    select(*people)
    bpy.app.handlers.depsgraph_update_post.append(note := lambda *_: seen.append(None))
    try:
        bpy.ops.skidpad.add_agent()
        assert [person.parent.location.x for person in people] == pytest.approx(range(0, 2 * count, 2))
        bpy.ops.skidpad.add_order(kind="WANDER")
        assert {person.parent.skidpad.agent.orders[0].kind for person in people} == {"WANDER"}
        bpy.ops.skidpad.remove_agent()
    finally:
        bpy.app.handlers.depsgraph_update_post.remove(note)
    assert not any(person.parent for person in people)
    return len(seen)


def test_the_scene_is_evaluated_no_more_often_for_a_larger_crowd():
    assert evaluations_for(2) == evaluations_for(12)


def test_an_order_that_one_of_several_cannot_take_goes_to_none():
    agents = [api.add_agent(box("Person", (x, 0, 0.9), (0.5, 0.3, 1.8))) for x in (0, 2)]
    with pytest.raises(api.SkidpadError, match="cannot be its own target"):
        api.chase(agents, agents[1])
    assert not any(agent.skidpad.agent.orders for agent in agents)

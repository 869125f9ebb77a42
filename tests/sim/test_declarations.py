"""A class that declares fields behaves as a dataclass does, though its methods are made late."""

import dataclasses

import pytest

from skidpad.sim.fields import declares_fields, field, rows


@pytest.mark.parametrize("base_first", [False, True])
def test_it_is_made_compared_and_shown_like_a_dataclass(base_first):
    @declares_fields
    class Base:
        size: float = field(1.0, "")

    @declares_fields
    class Derived(Base):
        parts: list[Base] = rows(Base, [], "", 4, "")

    assert [entry.name for entry in dataclasses.fields(Derived)] == ["size", "parts"]
    if base_first:
        assert Base(2.0) != Base()
    with pytest.raises(TypeError, match="weight"):
        Derived(weight=3)
    one, other = Derived(2.0), Derived(size=2.0)
    assert one == other and one.parts is not other.parts and one != dataclasses.replace(one, size=3.0)
    assert repr(one).endswith("Derived(size=2.0, parts=[])") and vars(Base()) == {"size": 1.0}
    with pytest.raises(TypeError, match="unhashable"):
        hash(one)

"""Fills in the tables of docs/validation.md. The text between them is written by hand."""

import re
from pathlib import Path

import numpy as np

from . import cars, closed_forms, manual, multibody
from .results import Claim, Figure

PAGE = Path(__file__).resolve().parents[3] / "docs" / "validation.md"
_BLOCK = re.compile(r"(<!-- measured: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
_NUMBER = re.compile(r"[-+]?\d+(?:\.\d+)?")


def _table(head, rows):
    return "".join(f"| {' | '.join(map(str, row))} |\n" for row in [head, ["---"] * len(head), *rows])


def _amount(value, unit, digits):
    number = np.format_float_positional(value, digits, unique=False, fractional=False, trim="-")
    return f"{number} {unit}".replace(" °", "°").strip()


def _percent(share):
    return f"{round(100 * share, 1) + 0:+.1f}%"


def _figures(figures, reference, digits=3):
    def row(figure):
        bound = "" if figure.tolerance is None else f"{100 * figure.tolerance:.2g}%"
        amounts = [_amount(value, figure.unit, digits) for value in (figure.ours, figure.reference)]
        return [figure.label, *amounts, _percent(figure.error), bound + " **missed**" * (not figure.holds)]

    return _table(["Figure", "Skidpad", reference, "Difference", "Bound"], map(row, figures))


def _claims(claims):
    rows = [(c.label, "Yes" if c.holds else "**No**", c.evidence.replace(" °", "°")) for c in claims]
    return _table(["Ordering", "Holds", "Skidpad"], rows)


def _worst_closed_forms():
    worst = {}
    for figure in (figure for measure in closed_forms.CLOSED_FORMS for figure in measure()):
        worst[figure.label] = max(worst.get(figure.label, figure), figure, key=lambda f: abs(f.error))
    return worst.values()


def _multibody():
    head = [f"{quantity}: {measure}" for quantity in ("Yaw rate", "Roll") for measure in multibody.MEASURES]
    rows = [
        [name, f"{level} g", *map(_percent, np.ravel(multibody.errors(name, level)))]
        for name in multibody.CARS
        for level in multibody.LEVELS
    ]
    gaps = multibody.largest_gaps()
    return (
        f"{_table(['Car', 'Level', *head], rows)}\nThe largest gap at any instant, over the steady value, is "
        f"{gaps.yaw_rate:.0%} in yaw rate and {gaps.roll:.0%} in roll.\n"
    )


def _blocks():
    sizes = {
        "Light car": cars.LIGHT,
        "Keyboard car": cars.KEYBOARD,
        "Saloon": cars.SALOON,
        "Road car": cars.ROAD,
    }
    head = ["Car", "Mass, kg", "Wheelbase, m", "Track, m", "Mass height, m", "Weight on the front"]
    blocks = {
        "cars": _table(
            [*head, "Wheel radius, m", "Wheel inertia, kg·m²"], [[n, *s] for n, s in sizes.items()]
        ),
        "closed_forms": _figures(_worst_closed_forms(), "Formula", 4),
        "arcade": _figures(closed_forms.arcade_turn_radii(), "Manual", 4),
        "multibody": _multibody(),
    }
    everything = []
    for scenario in manual.SCENARIOS:
        everything += (results := list(scenario()))
        figures, claims = ([r for r in results if isinstance(r, kind)] for kind in (Figure, Claim))
        blocks[scenario.__name__] = f"{_figures(figures, 'Manual')}\n{_claims(claims)}"
    bounded = [r for r in everything if isinstance(r, Figure) and r.tolerance == manual.TOLERANCE]
    claims = [r for r in everything if isinstance(r, Claim)]
    errors = np.abs([multibody.errors(name, level) for name in multibody.CARS for level in multibody.LEVELS])
    rows = [
        ["The manual's times and distances", f"{sum(r.holds for r in bounded)} of {len(bounded)} within 15%"],
        ["The manual's orderings", f"{sum(r.holds for r in claims)} of {len(claims)} hold"],
        ["The multi-body model's yaw rate", f"within {errors[:, 0].max():.1%}: steady, peak and RMS"],
        ["The multi-body model's roll angle", f"within {errors[:, 1].max():.1%}: steady, peak and RMS"],
    ]
    return blocks | {"summary": _table(["Against", "Result"], rows)}


def refreshed(text):
    blocks = _blocks()
    text = _BLOCK.sub(lambda match: match[1] + blocks.pop(match[2]) + match[3], text)
    assert not blocks, f"{PAGE.name} has no place for {', '.join(blocks)}"
    return text


def agree(line, other):
    """Whether two lines differ by no more than another processor's rounding could make them."""

    def close(one, two):
        last_digit = 0.1 ** len(one.partition(".")[2])
        return abs(float(one) - float(two)) <= max(1.5 * last_digit, 0.01 * abs(float(one)))

    same_words = _NUMBER.sub("#", line) == _NUMBER.sub("#", other)
    return same_words and all(map(close, _NUMBER.findall(line), _NUMBER.findall(other)))


def write():
    PAGE.write_text(refreshed(PAGE.read_text(encoding="utf-8")), encoding="utf-8", newline="\n")

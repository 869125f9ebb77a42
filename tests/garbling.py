"""Seeded damage to text and to JSON values, for the tests of Skidpad's readers."""

import copy
import os
import re

# SKIDPAD_GARBLES=20 tries twenty times as many inputs.
TIMES = int(os.environ.get("SKIDPAD_GARBLES", "1"))
WORDS = (
    "",
    "nan",
    "inf",
    "-inf",
    "1e999",
    "1e39",
    "-1",
    "0",
    "1e-300",
    "9" * 400,
    "9" * 5000,
    "1,5",
    "1.2.3",
    "x",
)
WORDS += (
    '"',
    "\0",
    "\n",
    "[",
    "]",
    "{}",
    "<",
    "٣",
    "²",
    "\N{MINUS SIGN}1",
    "0x10",
    "1_0",
    "true",
    "null",
    "99999",
)
VALUES = (
    None,
    True,
    "",
    "text",
    "nan",
    [],
    {},
    [[]],
    [0, 0],
    [1, 2, 3],
    {"a": 1},
    0,
    -1,
    1,
    0.5,
    1e-300,
    1e39,
    1e308,
)
VALUES += (float("nan"), float("inf"), 2**31, 10**400, 999, "a\0b", "\ud800", "x" * 2000)


def garbled_text(text, random):
    """With a word replaced, a stretch cut out or repeated, or the end lost."""
    for _ in range(random.choice((1, 1, 2, 4))):
        words = [match.span() for match in re.finditer(r"[-\w.]+", text)] or [(0, 0)]
        start, end = random.choice(words[: random.choice((8, len(words)))])
        far = random.randint(start, len(text))
        replaced = [text[:start] + random.choice(WORDS) + text[end:]] * 5
        text = random.choice([*replaced, text[:start] + text[far:], text[:far] + text[start:], text[:far]])
    return text


def garbled_value(value, random):
    """A copy with one entry, at any depth, replaced, removed or repeated."""
    value = holder = copy.deepcopy(value)
    while True:
        key = random.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not (isinstance(holder[key], dict | list) and holder[key] and random.random() < 0.85):
            break
        holder = holder[key]
    if (chance := random.random()) < 0.1:
        del holder[key]
    elif chance < 0.2 and isinstance(holder, list):
        holder.append(holder[key])
    else:
        holder[key] = random.choice(VALUES)
    return value

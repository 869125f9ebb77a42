"""A damaged or odd track file gives a road that can be driven, or an error that names the file."""

import json
import random

import numpy as np
import pytest
from garbling import TIMES, garbled_text, garbled_value
from test_track_files import DEGREES, RING, gpx, table

from skidpad.geometry.tracks import read_track
from skidpad.sim import SkidpadError

pytestmark = pytest.mark.filterwarnings("error")  # NumPy only warns as it makes a NaN
LINE = {"type": "LineString", "coordinates": DEGREES[::4]}
HALVES = {"type": "MultiLineString", "coordinates": [DEGREES[:21:4], DEGREES[20::4]]}
FEATURES = {"features": [{"geometry": HALVES}, {"geometry": {"type": "Point", "coordinates": DEGREES[0]}}]}
TEXTS = {
    "plain.csv": table("x,y,z,width", "{x},{y},1,8", RING[::4]),
    "bare.csv": table("", "{x};{y};4;4", RING[::4]),
    "degrees.csv": table("lon\tlat\nm\tm", "{x}\t{y}", DEGREES[::4]),
    "line.geojson": json.dumps(LINE),
    "log.gpx": gpx(DEGREES[::4]),
}


def read_or_refused(path, text, closed=None):
    path.write_text(text, encoding="utf-8")
    try:
        line = read_track(path, closed=closed)
    except SkidpadError as error:
        line, message = None, str(error)
    if line is None:
        assert message.startswith(f"{path.name}: ") and len(message) < 300, text
        return None
    assert np.isfinite(line.points).all() and np.isfinite(line.bank).all(), text
    assert (line.width > 0).all() and len(line.points) >= 2, text
    return line


@pytest.mark.parametrize("name", TEXTS)
def test_garbled_text(name, tmp_path):
    chance = random.Random(name)
    lines = [read_or_refused(tmp_path / name, garbled_text(TEXTS[name], chance)) for _ in range(40 * TIMES)]
    assert any(lines) and not all(lines)


def test_garbled_geojson(tmp_path):
    chance = random.Random(0)
    texts = [json.dumps(garbled_value(chance.choice((LINE, FEATURES)), chance)) for _ in range(60 * TIMES)]
    lines = [read_or_refused(tmp_path / "line.geojson", text) for text in texts]
    assert any(lines) and not all(lines)


def test_scribbles_that_repeat_points_and_double_back(tmp_path):
    chance, lines = np.random.default_rng(0), []
    for _ in range(20 * TIMES):
        points = chance.integers(-2, 3, (chance.integers(2, 7), 2)) * chance.choice((1, 6, 30))
        closed = chance.choice((None, True, False))
        lines.append(read_or_refused(tmp_path / "scribble.csv", table("x,y", points=points), closed))
    assert any(lines)


def test_a_bad_cell_is_named_by_its_line(tmp_path):
    chance, path = random.Random(0), tmp_path / "track.csv"
    for word in ("", "nan", "1e999", "1.2.3", "x", "٣", "0x10", "1_0", "9" * 400):
        rows = [line.split(",") for line in TEXTS["plain.csv"].splitlines()]
        number = chance.randrange(2, len(rows))
        rows[number][chance.randrange(4)] = word
        path.write_text("\n".join(map(",".join, rows)), encoding="utf-8")
        with pytest.raises(SkidpadError, match=f"line {number + 1},|point {number} "):
            read_track(path)


def test_a_line_in_thousands_of_shuffled_pieces_is_joined(tmp_path):
    pieces = [[[2e-5 * (number + end), 0] for end in (0, 1)][:: number % 2 or -1] for number in range(3000)]
    random.Random(0).shuffle(pieces)
    text = json.dumps({"type": "MultiLineString", "coordinates": pieces})
    assert read_or_refused(tmp_path / "map.geojson", text).length == pytest.approx(0.06 * 111_319, rel=1e-3)

"""Track files, as people save them."""

import json
import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skidpad.geometry.tracks import files, layouts, read_track, splines
from skidpad.geometry.tracks.settings import RoadSettings
from skidpad.sim import SkidpadError
from skidpad.sim.polylines import curvatures

TURNS = np.linspace(0, 2 * np.pi, 40, endpoint=False)
RING = np.stack([100 * np.sin(TURNS), 100 - 100 * np.cos(TURNS)], axis=1)
# At 60° north, a degree is 55,800 m of longitude and 111,412 m of latitude.
DEGREES = (RING / (55_800, 111_412) + (10, 60)).tolist()


def table(header, row="{x},{y}", points=RING):
    return "\n".join([header, *(row.format(x=f"{x:.8f}", y=f"{y:.8f}") for x, y in points)])


def gpx(points, tag="trkpt", around="<trk><trkseg>{}</trkseg></trk>"):
    body = "".join(f'<{tag} lat="{lat}" lon="{lon}"><ele>300</ele></{tag}>' for lon, lat in points)
    return f'<gpx xmlns="http://www.topografix.com/GPX/1/1">{around.format(body)}</gpx>'


def geojson(*geometries):
    features = [{"geometry": {"type": kind, "coordinates": points}} for kind, points in geometries]
    return json.dumps({"type": "FeatureCollection", "features": features})


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tracks")

    def read(name, content, **options):
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_track(folder / name, **options)

    return read


SAME_RING = {
    "plain.csv": table("x,y"),
    "bare.csv": table(""),
    "excel.csv": "\ufeff" + table("My track\r\n\r\nX (m);Y (m)", "{x};{y};\r").replace(".", ","),
    "swapped.csv": table("name\ty\tx", '"Turn, one"\t{y}\t{x}') + "\nTotal\t4000\t0",
    "spaces.txt": table("# x y", "  {x}   {y}"),
    "feet.csv": table("x_ft,y_ft", points=RING / 0.3048),
    "units.csv": table("x,y\n[km],[km]", points=RING / 1000),
    "sides.csv": table("# x_m,y_m,w_tr_right_m,w_tr_left_m", "{x},{y},5,5"),
    "grid.csv": table("easting,northing", points=np.add(RING, (500_000, 6_650_000))),
    "doubled.csv": table("x,y", points=np.repeat([*RING, RING[0]], 2, axis=0)),
    "degrees.csv": table("lat,lon", "{y},{x}", DEGREES),
    "track.gpx": gpx(DEGREES),
    "laps.gpx": gpx(DEGREES * 3 + DEGREES[:7]),
    "route.gpx": gpx(DEGREES, "rtept", "<rte>{}</rte>"),
    "line.geojson": geojson(("Point", [0, 0]), ("LineString", DEGREES)),
    "polygon.geojson": geojson(("Polygon", [DEGREES + DEGREES[:1]])),
    "pieces.geojson": geojson(("MultiLineString", [DEGREES[:25], DEGREES[:23:-1]])),
}


@pytest.mark.parametrize("name", SAME_RING)
def test_every_form_gives_the_same_ring(read, name):
    line = read(name, SAME_RING[name])
    assert line.closed and line.length == pytest.approx(200 * np.pi, rel=1e-3)
    assert np.linalg.norm(line.points - (0, 100, 0), axis=1) == pytest.approx(100, abs=0.05)
    assert line.points[1, 0] > 0.9 and line.width == pytest.approx(10)


def test_unequal_sides_put_the_edges_where_the_file_does(read):
    line = read("a.csv", table("x,y,width_left,width_right", "{x},{y},2,6"))
    assert np.linalg.norm(line.points - (0, 100, 0), axis=1) == pytest.approx(102, abs=0.05)
    assert line.width == pytest.approx(8)


@pytest.mark.parametrize(
    ("points", "closed"),
    [
        (RING[:30], False),
        ([(0, 0), (200, 0), (210, 10), (200, 20), (0, 20)], False),
        ([(0, 0), (100, 0), (100, 100), (0, 100)], True),
        ([(0, 0), (80, 0)], False),
    ],
)
def test_a_track_is_closed_if_it_heads_back_to_its_start(read, points, closed):
    assert read("a.csv", table("x,y", points=points)).closed == closed
    assert not read("a.csv", table("x,y", points=points), closed=False).closed


@settings(max_examples=20)
@given(st.integers(0, 10**6), st.booleans())
def test_sparse_points_give_bends_of_8_m_or_more(read, seed, closed):
    points = np.random.default_rng(seed).uniform(-150, 150, (8, 2))
    plan = layouts.fitted(read("a.csv", table("x,y", points=points), closed=closed), 4, RoadSettings())
    line = splines.nurbs(plan.points, closed, endpoint=not closed).sampled(0.5)
    assert np.abs(curvatures(line.points, closed)).max() <= 1 / 8
    assert max(np.linalg.norm(line.points[:, :2] - point, axis=1).min() for point in points) < 25


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "x,y\n#DIV/0!,0\n50,0\n90,0", 'line 2, column 1: "#DIV/0!"'),
        ("a.csv", "x,y\n0,5,0,5\n50,5,0,5", "line 2 has 4 values"),
        ("a.csv", "x;y\n0,5;0\n1.200;0", "line 3: .* decimal mark"),
        ("a.csv", table("", "{x},{y},9"), "nothing says what its 3 columns are"),
        ("a.csv", table("x_yards,y_yards"), "line 1 is neither"),
        ("a.csv", table("x,y,half_width", "{x},{y},4"), "half_width"),
        ("a.csv", table("x,y", points=DEGREES), "degrees"),
        ("a.csv", table("x,y,z", "{x},0,{y}"), "swap"),
        ("a.csv", table("x,y,width", "{x},{y},0"), "point 1 is 0 m wide"),
        ("a.csv", table("x,y", points=RING * 1000), "limit is 200 km"),
        ("a.csv", table("x,y").encode("utf-16"), "UTF-8"),
        ("a.geojson", geojson(("LineString", [[5e5, 6e6], [5e5, 7e6]])), "WGS 84"),
        ("a.geojson", geojson(("Point", [1, 2])), "no line"),
        ("a.geojson", "[" * 100_000, "JSON"),
        ("a.gpx", gpx([(1, 2), ("east", 2)]), "point 2"),
        ("a.gpx", "<gpx>", "XML"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_that_cannot_be_trusted_gets_its_cause_named(read, name, content, message):
    with pytest.raises(SkidpadError, match=f"{name}: .*{message}"):
        read(name, content)


def test_size_limits(read, monkeypatch):
    monkeypatch.setattr(files, "MAX_POINTS", 30)
    with pytest.raises(SkidpadError, match="2 to 30 points"):
        read("a.gpx", SAME_RING["track.gpx"])
    with pytest.raises(SkidpadError, match="50 MB"):
        read("a.csv", b"0" * (files.MAX_BYTES + 1))


JUNK = [b"", *b'- . , ; " [ ] { } < > 1e999 9999999 nan null true \n \0 \xff # 0'.split(b" ")]


@settings(max_examples=250)
@given(st.sampled_from(list(SAME_RING)), st.randoms(use_true_random=False))
def test_a_damaged_file_gives_a_track_or_a_message(read, name, random):
    data = bytearray(SAME_RING[name].encode())
    for _ in range(random.randint(1, 3)):
        start = random.randint(0, len(data))
        data[start : start + random.choice([0, 1, 1, 9, 5000])] = random.choice(JUNK)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        try:
            outcome = np.isfinite(read(name, bytes(data)).points).all()
        except SkidpadError as error:
            outcome = str(error).startswith(name)
    assert outcome

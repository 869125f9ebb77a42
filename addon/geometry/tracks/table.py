"""Reads a centreline from a CSV file, as spreadsheets and loggers write them."""

import csv
import re

import numpy as np

from ...sim import SkidpadError

_NAMES = {
    "x": "x|east|easting|posx|xpos|positionx|xposition",
    "y": "y|north|northing|posy|ypos|positiony|yposition",
    "z": "z|ele|elev|elevation|alt|altitude|height|posz|zpos|positionz|zposition",
    "longitude": "lon|lng|long|longitude",
    "latitude": "lat|latitude",
    "width": "w|wtr|width|trackwidth|roadwidth|totalwidth",
    "right": "wtrright|wright|right|widthright|rightwidth",
    "left": "wtrleft|wleft|left|widthleft|leftwidth",
}
_UNITS = {"": 1.0, "m": 1.0, "deg": 1.0, "degrees": 1.0, "km": 1000.0, "cm": 0.01, "mm": 0.001}
_UNITS |= dict.fromkeys(("metres", "meters"), 1.0) | dict.fromkeys(("ft", "feet"), 0.3048)
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?", re.ASCII)
_COMMENT = re.compile(r"\s*(#(?![A-Z/0]+[!?]|N/A)|```)")  # a spreadsheet's errors start with # too
_SUMMARY = {"total", "sum", "average", "mean"}
_HEADER_HELP = "add a header such as x,y,z,width or lat,lon"
_PREAMBLE = 200  # lines in which the table must start

Columns = dict[str, tuple[int, float]]  # each meaning's column, and its unit in metres


def _cells(line: str, delimiter: str) -> list[str]:
    row = next(
        csv.reader(
            [line.strip(" #" if _COMMENT.match(line) else " ")], delimiter=delimiter, skipinitialspace=True
        ),
        [],
    )
    return [cell.strip().replace("\N{MINUS SIGN}", "-") for cell in row]


def _named(cells: list[str], number: int) -> Columns:
    """Empty unless the row is a header that names a position."""
    found: Columns = {}
    twice = ""
    for index, cell in enumerate(cells):
        letters = re.sub("[^a-z0-9]", "", cell.lower())
        for meaning, names in _NAMES.items():
            if match := re.fullmatch(f"(?:gps)?(?:{names})({'|'.join(_UNITS)})", letters):
                twice = cell if meaning in found else twice
                found[meaning] = index, _UNITS[match[1]]
    if not (found.keys() >= {"x", "y"} or found.keys() >= {"longitude", "latitude"}):
        return {}
    if twice:
        raise SkidpadError(f'line {number}: two columns mean the same as "{twice}"; rename one')
    if not found.keys() & {"width", "left", "right"}:
        for cell in (cell for cell in cells if "width" in cell.lower()):
            raise SkidpadError(
                f'line {number}: name "{cell}" width, or width_left or width_right, in m or ft'
            )
    if ("left" in found) != ("right" in found):
        raise SkidpadError(f"line {number} names the width to one side only; give both, or one width column")
    return found


def _start(lines: list[str]) -> tuple[int, str, Columns]:
    """The index of the first line of numbers, the delimiter, and what a header says."""
    for index, line in enumerate(lines[:_PREAMBLE]):
        for delimiter in "\t;|, ":
            if columns := _named(_cells(line, delimiter), index + 1):
                return index + 1, delimiter, columns
    for index, line in enumerate(lines[:_PREAMBLE]):
        for delimiter in "\t;|, ":
            cells = [cell for cell in _cells(line, delimiter) if cell]
            if len(cells) > 1 and all(map(_NUMBER.fullmatch, cells)) and not _COMMENT.match(line):
                above = [cell for cell in _cells(lines[index - 1], delimiter) if cell] if index else []
                if len(above) == len(cells) and not _COMMENT.match(lines[index - 1]):
                    raise SkidpadError(f"line {index} is neither a known header nor numbers; {_HEADER_HELP}")
                return index, delimiter, {}
    raise SkidpadError(f"it has no columns of x and y, or of latitude and longitude; {_HEADER_HELP}")


def _unnamed(values: np.ndarray) -> tuple[str, ...]:
    """The meanings of columns with no header, where only one reading is likely."""
    like_widths = ((values[:, 2:] >= 0.5) & (values[:, 2:] <= 40)).all(axis=0).tolist()
    if like_widths in ([], [False], [False, True]):
        return ("x", "y", "z", "width")[: values.shape[1]]
    if like_widths == [True, True] and 0.7 < values[:, 2].mean() / values[:, 3].mean() < 1.4:
        return "x", "y", "right", "left"
    raise SkidpadError(f"nothing says what its {values.shape[1]} columns are; {_HEADER_HELP}")


def read_columns(text: str) -> dict[str, np.ndarray]:
    """Each column by its meaning, in metres or degrees."""
    lines = text.splitlines()
    try:
        first, delimiter, columns = _start(lines)
        rows = [
            (number, cells)
            for number, line in enumerate(lines[first:], first + 1)
            if not _COMMENT.match(line) and any(cells := _cells(line, delimiter))
        ]
    except csv.Error as error:
        raise SkidpadError(f"it is not a CSV file: {error}") from None
    if not rows:
        raise SkidpadError("it has a header and no points")
    used = [index for index, _ in columns.values()] or [i for i, cell in enumerate(rows[0][1]) if cell]
    header = _cells(lines[first - 1], delimiter) if columns else rows[0][1]
    numbers: list[list[str]] = []
    decimal_marks = set()
    for number, cells in rows:
        # Two files may have been joined, and a spreadsheet may have added up the columns.
        if columns and (cells == header or cells[0].lower().rstrip("s:") in _SUMMARY):
            continue
        if any(cells[len(header) :]):
            raise SkidpadError(
                f"line {number} has {len(cells)} values where {len(header)} are expected; "
                "with decimal commas, separate the columns by semicolons"
            )
        values = [cells[index] if index < len(cells) else "" for index in used]
        if not all(map(_NUMBER.fullmatch, values)):
            if not numbers and not any(character.isdigit() for character in "".join(values)):
                for (name, (index, unit)), value in zip(columns.items(), values, strict=False):
                    columns[name] = index, _UNITS.get(value.lower().strip("[]()") or "-", unit)
                continue  # a row of units, or a rule, under the header
            index, value = next((i, v) for i, v in zip(used, values, strict=True) if not _NUMBER.fullmatch(v))
            found = f'"{value[:40]}" is not a plain number' if value else "the value is missing"
            raise SkidpadError(f"line {number}, column {index + 1}: {found}")
        joined = " ".join(values)
        decimal_marks |= {mark for mark in ".," if mark in joined}
        if len(decimal_marks) > 1:
            raise SkidpadError(f"line {number}: numbers have both commas and points; use one decimal mark")
        numbers.append(joined.replace(",", ".").split())
    table = np.array(numbers, np.float64).reshape(-1, len(used))
    if not columns:
        return dict(zip(_unnamed(table), table.T, strict=True))
    return {name: values * unit for (name, (_, unit)), values in zip(columns.items(), table.T, strict=True)}

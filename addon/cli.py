"""The `skidpad` command. It reads its arguments in any Python, and does the work in a Blender."""

import argparse
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from .scene.export.settings import ExportSettings
from .sim import Intent, Kind, SkidpadError, fields

FAILED = 1  # argparse exits with 2 on a bad argument
INTERRUPTED = 130
_OUTPUT_SUFFIXES = {"rig": "_rigged", "bake": "_baked", "export": ""}
_FORMATS = ("blend", "glb", "gltf", "fbx", "abc", "usd", "usda", "usdc", "usdz", "csv", "json")


def _assignment(text: str) -> tuple[str, str]:
    path, equals, value = text.partition("=")
    if not (path and equals):
        raise argparse.ArgumentTypeError(f"{text!r} is not FIELD=VALUE, such as controller.top_speed=30")
    return path.strip(), value.strip()


def _add_file_arguments(parser: argparse.ArgumentParser, command: str) -> None:
    parser.add_argument(
        "inputs", nargs="+", type=Path, metavar="INPUT", help="a .blend, GLB, glTF, FBX or OBJ file"
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        help=f"a file or a folder (default: NAME{_OUTPUT_SUFFIXES[command]}.FORMAT beside the input)",
    )
    parser.add_argument(
        "--format",
        type=str.lower,
        choices=_FORMATS,
        default="glb" if command == "export" else "blend",
        help="of an output that -o does not name (default: %(default)s)",
    )
    parser.add_argument("-f", "--force", action="store_true", help="replace an output that exists")
    exporting = parser.add_argument_group("an output that is no .blend")
    for spec in fields.specs(ExportSettings):
        add = partial(
            exporting.add_argument,
            f"--{spec.name.replace('_', '-')}",
            default=spec.default,
            help=spec.description,
        )
        if isinstance(spec.default, fields.Choice):
            add(type=str.upper, choices=type(spec.default).__members__)
        elif isinstance(spec.default, bool):
            add(action=argparse.BooleanOptionalAction)
        else:
            add(type=int, metavar="COUNT")


def _add_rig_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        type=_assignment,
        dest="assignments",
        metavar="FIELD=VALUE",
        help="such as body.mass=900, axles[0].spring_rate=3e4, wheels.width=0.3 or scene.bake.subframes=1",
    )
    rigging = parser.add_argument_group("rigging")
    rigging.add_argument(
        "--object", action="append", dest="objects", metavar="NAME", help="a part of the model (default: all)"
    )
    rigging.add_argument("--kind", type=str.upper, choices=Kind.__members__, help="what to size it as")
    rigging.add_argument("--real-length", type=float, metavar="METRES", help="resize it to this length")
    for flag, effect in (
        ("flip-forward", "take the other end for the nose"),
        ("generate-wheels", "add wheels to a model with none"),
        ("no-split-trailers", "rig a tractor and its trailers as one rigid vehicle"),
        ("no-solid-axles", "leave modelled beams on the body, and spring each wheel by itself"),
    ):
        name, value = flag.removeprefix("no-").replace("-", "_"), not flag.startswith("no-")
        rigging.add_argument(f"--{flag}", action="store_const", const=value, dest=name, help=effect)


def _add_bake_arguments(parser: argparse.ArgumentParser) -> None:
    shot = parser.add_argument_group("the shot")
    shot.add_argument("--start", type=int, metavar="FRAME", help="first frame of the scene and the drive")
    shot.add_argument("--end", type=int, metavar="FRAME", help="last frame")
    shot.add_argument("--fps", type=float, help="frames a second")
    shot.add_argument("--ground", type=Path, metavar="FILE", help="a model to import and drive on")
    shot.add_argument(
        "--track",
        type=Path,
        metavar="FILE",
        help="a CSV, GeoJSON or GPX centreline for the AI to drive: one lap of it, unless --end is given",
    )
    intent = parser.add_argument_group("constant intent, which mutes that field's keys")
    for spec in fields.specs(Intent):
        flag = f"--{spec.name.replace('_', '-')}"
        if isinstance(spec.default, bool):
            intent.add_argument(flag, action=argparse.BooleanOptionalAction, help=spec.description)
        else:
            limits = f"{spec.low:g}..{spec.high:g}"
            intent.add_argument(flag, type=type(spec.default), metavar=limits, help=spec.description)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="skidpad", description="Rig and bake vehicles without a window.")
    commands = parser.add_subparsers(dest="command", required=True)
    for command, summary in (
        ("rig", "Rig a model, and save it as a .blend"),
        ("bake", "Bake a file's vehicles, rigging its model first if it has none, and save a .blend"),
        ("export", "Write a baked .blend as glTF, FBX, Alembic or USD, or its telemetry as CSV"),
    ):
        _add_file_arguments(commands.add_parser(command, help=summary, description=summary), command)
    _add_rig_arguments(commands.choices["rig"])
    _add_rig_arguments(commands.choices["bake"])
    _add_bake_arguments(commands.choices["bake"])
    return parser


def _output_of(source: Path, options: argparse.Namespace) -> Path:
    output = options.output or source.parent
    if output.is_dir():
        return output / f"{source.stem}{_OUTPUT_SUFFIXES[options.command]}.{options.format}"
    if output.suffix[1:] not in _FORMATS:
        raise SkidpadError(
            f"--output {output} is neither a .blend, a file to export nor a folder that exists"
        )
    return output


def planned_files(options: argparse.Namespace) -> list[tuple[Path, Path]]:
    """Each input with its output, checked before any work is done."""
    sources = [*options.inputs, *filter(None, [getattr(options, name, None) for name in ("ground", "track")])]
    for source in sources:
        if not source.is_file():
            raise SkidpadError(f"{source} is not a file")
    pairs = [(source, _output_of(source, options)) for source in options.inputs]
    read = {source.resolve() for source in sources}
    written: dict[Path, Path] = {}
    for source, output in pairs:
        target = output.resolve()
        if target in written:
            raise SkidpadError(f"{written[target]} and {source} would both be saved as {output}")
        if target in read and target != source.resolve():
            raise SkidpadError(f"{source} would be saved as {output}, which is another input")
        if not output.parent.is_dir():
            raise SkidpadError(f"the folder {output.parent} does not exist")
        if output.exists() and not options.force:
            raise SkidpadError(f"{output} exists; add --force to replace it")
        written[target] = source
    return pairs


def _complain(message: object) -> int:
    print(f"skidpad: error: {message}", file=sys.stderr, flush=True)
    return FAILED


def _work(files: list[tuple[Path, Path]], options: argparse.Namespace) -> int:
    from .batch import process

    status = 0
    for source, output in files:
        try:
            print(f"{output}: {process(source, output, options)}", flush=True)
        except SkidpadError as error:
            status = _complain(f"{source}: {error}")
    return status


def main(argv: Sequence[str] | None = None) -> int:
    """Runs the command and returns its exit status."""
    argv = list(sys.argv[1:] if argv is None else argv)
    try:
        options = _parser().parse_args(argv)
        files = planned_files(options)
        if "bpy" in sys.modules:
            return _work(files, options)
        from .launcher import launch

        return launch(argv)
    except SystemExit as stop:  # from argparse; Blender wants a command's status returned
        return int(stop.code or 0)
    except SkidpadError as error:
        return _complain(error)
    except KeyboardInterrupt:
        return INTERRUPTED

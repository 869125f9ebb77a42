"""The options of an export."""

from ...sim.fields import PLAIN, Choice, declares_fields, field

MOST_SAMPLES = 64


class Preset(Choice):
    GENERAL = 0, "For other 3D programs: metres, with the scene's own times and frame rate"
    UNREAL = 1, "Centimetres, unit scale, +X forward and one root bone, in one file for each vehicle"
    UNITY = 2, "Metres and unit scale. The clip starts at 0 s, and the file states its true sample rate"
    GODOT = 3, "Metres and unit scale. The clip starts at 0 s, and the file states its true sample rate"


class Structure(Choice):
    AUTOMATIC = 0, "An armature for a game engine, and otherwise objects"
    OBJECTS = 1, "An animated object for each part"
    ARMATURE = 2, "A bone for each moving part, with the meshes skinned to them"


@declares_fields
class ExportSettings:
    preset: Preset = field(Preset.GENERAL, "The program that will read the file")
    structure: Structure = field(Structure.AUTOMATIC, "What carries the motion")
    root_motion: bool = field(
        True, "Vehicles travel, on the root bone if they have one. Off, they drive on the spot at the origin"
    )
    cameras: bool = field(True, "Write the scene's cameras too")
    scenery: bool = field(False, "Write the road, the terrain and every other surface that renders too")
    skid_marks: bool = field(
        True, "Write skid marks to glTF and FBX. All that are laid by the last frame show from the first"
    )
    belt_links: bool = field(
        True, "Move each link of a tank's belts. Off, they stand still in a far smaller file"
    )
    samples_per_frame: int = field(
        0, "0 takes enough that no wheel turns more than a quarter between two", PLAIN, 0, MOST_SAMPLES
    )

    @property
    def for_engine(self) -> bool:
        return self.preset != Preset.GENERAL

    @property
    def skinned(self) -> bool:
        return (
            self.for_engine if self.structure == Structure.AUTOMATIC else self.structure == Structure.ARMATURE
        )

"""Names a rig after its model, where the model has a name of its own."""

import re

from ... import sim
from ..hierarchy import Objects

# What exporters and modellers call things that they have not named.
_FILLER = re.compile(
    r"(?i)(?<![a-z])(root ?node|scene ?root ?node|sketchfab|gltf|fbx|model|scene|root|node|object|mesh"
    r"|geo(metry)?|group|empty|armature|collection|cube|cylinder|plane|body|chassis|frame|hull|default"
    r"|untitled|parts|poly ?surface|p ?cube|lod|[yz]up2[yz]up|^(bottom|top|main|base)$)(?![a-z])"
    r"|\(.*?\)|\.\d+"
)


def rig_name(lineage: Objects, kind: sim.Kind) -> str:
    """`lineage` runs from the model's top down to its body."""
    for block in (*lineage, *lineage[0].users_collection):
        name = _FILLER.sub(" ", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", block.name))
        words = re.sub(r"(_\d+)+\s*$", "", name).replace("_", " ").strip(" .-").split()
        name = " ".join(dict.fromkeys(words))  # the OBJ importer repeats it: object, then group
        if re.search(r"[^\W\d]{2}", name) and not re.fullmatch(r"[\da-f]{16,}", name):
            return f"{name[0].upper()}{name[1:]} Rig"
    return f"{kind.name.replace('_', ' ').title()} Rig"

import bpy


class SkidpadObjectBake(bpy.types.PropertyGroup):
    pass


class SkidpadSceneBake(bpy.types.PropertyGroup):
    pass


CLASSES = (
    SkidpadObjectBake,
    SkidpadSceneBake,
)

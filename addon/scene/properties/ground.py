import bpy


class SkidpadObjectGround(bpy.types.PropertyGroup):
    pass


class SkidpadMaterialGround(bpy.types.PropertyGroup):
    pass


class SkidpadSceneGround(bpy.types.PropertyGroup):
    pass


CLASSES = (
    SkidpadObjectGround,
    SkidpadMaterialGround,
    SkidpadSceneGround,
)

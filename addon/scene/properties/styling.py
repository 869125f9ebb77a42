import bpy


class SkidpadStyle(bpy.types.PropertyGroup):
    pass


CLASSES = (SkidpadStyle,)

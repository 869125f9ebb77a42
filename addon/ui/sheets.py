"""Flat shapes and text that take one draw call together. With `blf` each text takes its own.

Texts are cut into words and digits. Each of those is printed once into a texture, and is a quad from then on.
"""

import math
import re
from functools import cache
from typing import Any, NamedTuple

import blf

from ..scene.preview.strokes import Colour
from .batches import coloured_batch

TEXTURE_SIZE = 2048  # pixels; room for many sheets at the largest scale of the interface
SOLID = -1.0  # in place of a texel
_PIECES = re.compile(r"\d| +|[^\d ]+")
_VERTEX = """void main() {
    gl_Position = ModelViewProjectionMatrix * vec4(pos.xy, 0.0, 1.0);
    texel = pos.zw;
    tint = vec4(mix(color.rgb / 12.92, pow((color.rgb + 0.055) / 1.055, vec3(2.4)), step(0.04045, color.rgb)),
                color.a);
}"""  # colours are given in sRGB, and the viewport takes linear ones
_FRAGMENT = """void main() {
    shown = vec4(tint.rgb, tint.a * (texel.x < 0.0 ? 1.0 : texelFetch(pieces, ivec2(texel), 0).a));
}"""


@cache
def _shader() -> Any:
    import gpu

    between, info = gpu.types.GPUStageInterfaceInfo("skidpad_sheet"), gpu.types.GPUShaderCreateInfo()
    between.smooth("VEC2", "texel")
    between.flat("VEC4", "tint")
    info.push_constant("MAT4", "ModelViewProjectionMatrix")
    info.sampler(0, "FLOAT_2D", "pieces")
    info.vertex_in(0, "VEC4", "pos")
    info.vertex_in(1, "VEC4", "color")
    info.vertex_out(between)
    info.fragment_out(0, "VEC4", "shown")
    info.vertex_source(_VERTEX)
    info.fragment_source(_FRAGMENT)
    return gpu.shader.create_from_info(info)


class _Piece(NamedTuple):
    """In pixels. Its box reaches past the piece by `margin` to the left, the right and below."""

    advance: int
    margin: int
    width: int
    height: int
    left: int  # of its box in the texture
    bottom: int


class _Typecase(dict[tuple[str, float], _Piece]):
    """The pieces of text that have been printed, by text and size."""

    def __init__(self) -> None:
        import gpu

        self._canvas: Any = gpu.types.GPUOffScreen(TEXTURE_SIZE, TEXTURE_SIZE)
        with self._canvas.bind():
            gpu.state.active_framebuffer_get().clear(color=(0, 0, 0, 0))
        self.texture = self._canvas.texture_color
        self._left = self._bottom = self.top = 0

    def __missing__(self, key: tuple[str, float]) -> _Piece:
        import gpu
        from mathutils import Matrix

        text, size = key
        blf.size(0, size)
        advance, margin = round(blf.dimensions(0, text)[0]), math.ceil(0.35 * size)
        width, height = min(advance + 2 * margin, TEXTURE_SIZE), 2 * margin + math.ceil(size)
        if self._left + width > TEXTURE_SIZE:
            self._left, self._bottom = 0, self.top
        piece = self[key] = _Piece(advance, margin, width, height, self._left, self._bottom)
        self._left, self.top = self._left + width, max(self.top, self._bottom + height)
        with self._canvas.bind(), gpu.matrix.push_pop(), gpu.matrix.push_pop_projection():
            gpu.matrix.load_identity()
            gpu.matrix.load_projection_matrix(
                Matrix.Translation((-1, -1, 0)) @ Matrix.Scale(2 / TEXTURE_SIZE, 4)
            )
            blf.color(0, 1, 1, 1, 1)
            blf.position(0, piece.left + margin, piece.bottom + margin, 0)
            blf.draw(0, text)
        return piece


_typecase = cache(_Typecase)


def free_textures() -> None:
    _typecase.cache_clear()
    _shader.cache_clear()


class Sheet:
    """Make one only while drawing. Lengths are multiplied by `scale`, and start from `left` and `bottom`."""

    def __init__(self, left: float = 0, bottom: float = 0, scale: float = 1) -> None:
        if _typecase().top > TEXTURE_SIZE / 2:  # full of earlier names and sizes
            _typecase.cache_clear()
        self._left, self._bottom, self._scale, self._pieces = left, bottom, scale, _typecase()
        self._corners: list[tuple[float, float, float, float]] = []  # each a pixel and a texel
        self._colours: list[Colour] = []
        self._batch: Any = None

    def box(self, x: float, y: float, width: float, height: float, colour: Colour) -> None:
        x, y = self._pixel(x, y)
        self._quad(x, y, width * self._scale, height * self._scale, colour)

    def disc(self, x: float, y: float, radius: float, colour: Colour) -> None:
        turns = [n * math.pi / 16 for n in range(33)]
        rim = [self._pixel(x + radius * math.cos(turn), y + radius * math.sin(turn)) for turn in turns]
        middle = self._pixel(x, y)
        self._corners += [(*at, SOLID, SOLID) for n in range(32) for at in (middle, rim[n], rim[n + 1])]
        self._colours += (colour,) * 96

    def text(self, text: str, x: float, y: float, colour: Colour, size: float, centred: bool = False) -> None:
        size *= self._scale
        pieces = [(word, self._pieces[word, size]) for word in _PIECES.findall(text)]
        x, y = self._pixel(x, y)
        x, y = round(x - sum(piece.advance for _, piece in pieces) / 2 if centred else x), round(y)
        for word, (advance, margin, width, height, u, v) in pieces:
            if word[0] != " ":
                self._quad(x - margin, y - margin, width, height, colour, u, v)
            x += advance

    def draw(self) -> None:
        import gpu

        if self._batch is None:
            self._batch = coloured_batch("TRIS", self._corners, self._colours, dimensions=4)
        shader = _shader()
        gpu.state.blend_set("ALPHA")
        shader.uniform_sampler("pieces", self._pieces.texture)
        self._batch.draw(shader)
        gpu.state.blend_set("NONE")

    def _pixel(self, x: float, y: float) -> tuple[float, float]:
        return self._left + x * self._scale, self._bottom + y * self._scale

    def _quad(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        colour: Colour,
        u: float = SOLID,
        v: float = SOLID,
    ) -> None:
        far_x, far_y, far_u, far_v = x + width, y + height, u if u == SOLID else u + width, v + height
        low, high = (x, y, u, v), (far_x, far_y, far_u, far_v)
        self._corners += (low, (far_x, y, far_u, v), high, low, high, (x, far_y, u, far_v))
        self._colours += (colour,) * 6

"""Draws a mesh with OpenGL into an image. No widget depends on OpenGL, so losing it loses only speed."""

import numpy as np
from OpenGL import GL
from pyqtgraph.opengl import GLMeshItem, MeshData
from pyqtgraph.opengl.GLViewWidget import GLViewMixin
from pyqtgraph.opengl.shaders import FragmentShader, ShaderProgram, VertexShader
from PySide6.QtCore import QObject, QSize
from PySide6.QtGui import QImage, QMatrix4x4, QOffscreenSurface, QOpenGLContext
from PySide6.QtOpenGL import QOpenGLFramebufferObject

from gdsim.arrays import Array
from gdsim.engine.landscape import BANDS
from gdsim.figures.mesh import Mesh

_VERTEX = """#version 120
uniform mat4 u_mvp;
attribute vec4 a_position;
attribute vec4 a_color;
varying vec4 v_color;
void main() {
    v_color = a_color;
    gl_Position = u_mvp * a_position;
}
"""
# The colour's fourth channel is the tone, counted in bands. `line` is red, green, blue and half its width.
_FRAGMENT = f"""#version 120
uniform float line[4];
varying vec4 v_color;
void main() {{
    float level = clamp(floor(v_color.a + 0.5), 1.0, {BANDS - 1}.0);
    float pixels = abs(v_color.a - level) / max(length(vec2(dFdx(v_color.a), dFdy(v_color.a))), 1e-6);
    float cover = 0.3 * clamp(line[3] + 0.5 - pixels, 0.0, 1.0);
    vec3 colour = mix(v_color.rgb, vec3(line[0], line[1], line[2]), cover);
    gl_FragColor = vec4(gl_FrontFacing ? colour * vec3(0.9, 0.92, 0.96) : colour, 1.0);
}}
"""


class Renderer(GLViewMixin, QObject):
    """pyqtgraph's 3D view without a window."""

    def __init__(self, context: QOpenGLContext, surface: QOffscreenSurface) -> None:
        super().__init__()
        self._context, self._surface = context, surface
        self._matrix = QMatrix4x4()
        self._target: QOpenGLFramebufferObject | None = None
        self._drawn: object = None
        self._shader = ShaderProgram("landscape", [VertexShader(_VERTEX), FragmentShader(_FRAGMENT)])
        self._shader.program()
        # Two items, so that neither the draft nor the fine mesh is uploaded twice.
        self._meshes: dict[bool, Mesh] = {}
        self._items = {
            draft: GLMeshItem(shader=self._shader, computeNormals=False) for draft in (False, True)
        }
        for item in self._items.values():
            self.addItem(item)
        self.opts["bgcolor"] = (0, 0, 0, 0)
        self.driver = (
            f"{GL.glGetString(GL.GL_RENDERER).decode()}, OpenGL {GL.glGetString(GL.GL_VERSION).decode()}"
        )
        self.largest = int(GL.glGetIntegerv(GL.GL_MAX_RENDERBUFFER_SIZE))

    def update(self) -> None:
        """The mixin expects a widget; there is nothing to repaint."""

    def isValid(self) -> bool:
        return True

    def projectionMatrix(self, region: object, viewport: object) -> QMatrix4x4:
        return self._matrix

    def viewMatrix(self) -> QMatrix4x4:
        return QMatrix4x4()

    def draw(self, mesh: Mesh, draft: bool, matrix: Array, size: QSize, line: tuple[float, ...]) -> bool:
        """Set the driver to work on `image`, unless it already is. False if it will not."""
        if not self._context.makeCurrent(self._surface):
            return False
        if self._target is None or self._target.size() != size:
            self._target = QOpenGLFramebufferObject(size, QOpenGLFramebufferObject.Attachment.Depth)
        if not self._target.bind():
            return False
        wanted = (mesh, matrix.tobytes(), size, line)
        if wanted == self._drawn:
            return True
        self._drawn = wanted
        if self._meshes.get(draft) is not mesh:
            self._meshes[draft] = mesh
            self._items[draft].setMeshData(meshdata=_triangles(mesh))
        for kind, item in self._items.items():
            item.setVisible(kind == draft)
        self._matrix = QMatrix4x4(*matrix.ravel().tolist())
        self._shader["line"] = line
        viewport = (0, 0, size.width(), size.height())
        GL.glViewport(*viewport)
        self.paint(region=viewport, viewport=viewport)
        GL.glFlush()
        return True

    def image(self) -> QImage:
        """The mesh that `draw` has just been given, over nothing. It waits for the driver."""
        assert self._target is not None
        image = QImage(self._target.size(), QImage.Format.Format_ARGB32_Premultiplied)
        pixels = np.frombuffer(image.bits(), np.uint8)
        GL.glReadPixels(0, 0, image.width(), image.height(), GL.GL_BGRA, GL.GL_UNSIGNED_BYTE, pixels)
        return image


def _triangles(mesh: Mesh) -> MeshData:
    size = len(mesh.heights)
    rows, columns = np.nonzero(mesh.whole_cells)
    faces = (rows * size + columns).astype(np.uint32)[:, None] + np.array(
        [0, 1, size + 1, 0, size + 1, size], np.uint32
    )
    colours = np.append(mesh.colours, mesh.tones[..., None] * BANDS, axis=-1)
    return MeshData(
        vertexes=mesh.vertices.reshape(-1, 3).astype(np.float32),
        faces=faces.reshape(-1, 3),
        vertexColors=colours.reshape(-1, 4).astype(np.float32),
    )

"""Draws a mesh with the painter alone: for exports, and where there is no OpenGL."""

import numpy as np
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPaintEngine, QPen

from gdsim.arrays import Array, Indices
from gdsim.engine.landscape import interpolate
from gdsim.figures.ink import Ink, path_of
from gdsim.figures.mesh import Mesh
from gdsim.figures.projection import Projection
from gdsim.figures.raster import doubled_areas, exposure, shaded

_UNDERSIDE = np.array([0.9, 0.92, 0.96])
_VECTOR_CELLS = (90, 140)  # a side; at most as many as keep a file under 3 MB
_PIXELS_A_CELL = 4  # neighbours then differ too little to see
_SIGHT_PIXELS = 1600
_SHADE_STEP = 2
_SEAM_TENTHS = 9
_MOST_FINE_PIXELS = 4e6


def paint_facets(ink: Ink, mesh: Mesh, projection: Projection) -> None:
    """From the back to the front, so that near hills cover far ones."""
    if ink.painter.paintEngine().type() == QPaintEngine.Type.Raster:
        _paint_pixels(ink, mesh, projection)
    else:
        corners = _on_device(ink, projection.place(np.indices((2, 2, 2)).reshape(3, -1).T.astype(float)))
        cells = np.clip(np.ptp(corners, axis=0).max() // _PIXELS_A_CELL, *_VECTOR_CELLS)
        _paint_paths(ink, _resampled(mesh, int(cells)), projection)


def _cells(mesh: Mesh, eye: Array) -> Indices:
    """The corners `(n, 4)` of the whole cells, farthest first. Of each, corner 3 is nearer than corner 1."""
    size = len(mesh.heights)
    rows, columns = np.nonzero(mesh.whole_cells)
    x, y = columns + 0.5 - eye[0] * (size - 1), rows + 0.5 - eye[1] * (size - 1)
    around = np.where((x > y)[:, None], [0, 1, size + 1, size], [0, size, size + 1, 1])
    return ((rows * size + columns)[:, None] + around)[np.argsort(-np.abs(x) - np.abs(y))]


def _triangles(mesh: Mesh, cells: Indices, places: Array) -> tuple[Array, Array]:
    """Two for each cell: where their corners are, and the corners' colours."""
    corners = cells[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    triangles, colours = places.take(corners, axis=0), mesh.colours.reshape(-1, 3).take(corners, axis=0)
    anticlockwise = np.repeat(cells[:, 1] < cells[:, 3], 2)
    colours[(doubled_areas(triangles) > 0) == anticlockwise] *= _UNDERSIDE
    return triangles, colours


def _extent(ink: Ink, points: Array) -> QRect:
    """The device's pixels that can show any of the points, which are given in its pixels."""
    if not len(points):
        return QRect()
    painter, (left, top), (right, bottom) = ink.painter, points.min(axis=0), points.max(axis=0)
    room = QRectF(0, 0, painter.device().width(), painter.device().height())
    if painter.hasClipping():
        room &= painter.deviceTransform().mapRect(painter.clipBoundingRect())
    return (QRectF(left, top, right - left, bottom - top) & room).toAlignedRect()


def _on_device(ink: Ink, places: Array) -> Array:
    transform = ink.painter.deviceTransform()
    return places * (transform.m11(), transform.m22()) + (transform.dx(), transform.dy())


def _paint_pixels(ink: Ink, mesh: Mesh, projection: Projection) -> None:
    places = _on_device(ink, projection.place(mesh.vertices.reshape(-1, 3)))
    area = _extent(ink, places[np.isfinite(mesh.heights).ravel()])
    if area.isEmpty():
        return
    # Smooth edges come from drawing larger and shrinking.
    finer = float(np.clip(np.sqrt(_MOST_FINE_PIXELS / (area.width() * area.height())), 1.5, 2))
    width, height = round(area.width() * finer), round(area.height() * finer)
    places = (places - (area.left(), area.top())) * (width / area.width(), height / area.height())
    pixels = shaded(*_triangles(mesh, _cells(mesh, projection.eye), places), width, height)
    image = QImage(pixels.data, width, height, QImage.Format.Format_ARGB32_Premultiplied)
    ink.painter.drawImage(
        ink.painter.deviceTransform().inverted()[0].mapRect(QRectF(area)),
        image.scaled(area.size(), mode=Qt.TransformationMode.SmoothTransformation),
    )


def _resampled(mesh: Mesh, cells: int) -> Mesh:
    x, y = np.meshgrid(*[np.linspace(0, 1, cells + 1)] * 2)
    grids = (mesh.heights, mesh.tones, *np.moveaxis(mesh.colours, -1, 0))
    heights, tones, *channels = (interpolate(grid, x, y) for grid in grids)
    return Mesh(heights, np.stack(channels, axis=-1), tones)


def _paint_paths(ink: Ink, mesh: Mesh, projection: Projection) -> None:
    """Hidden cells are left out. Those in full view cover no other such, so each colour is one path."""
    places, cells = projection.place(mesh.vertices.reshape(-1, 3)), _cells(mesh, projection.eye)
    area = _extent(ink, _on_device(ink, places[cells.ravel()]))
    if area.isEmpty():
        return
    finer = _SIGHT_PIXELS / max(area.width(), area.height())
    triangles, colours = _triangles(
        mesh, cells, (_on_device(ink, places) - (area.left(), area.top())) * finer
    )
    counts = exposure(triangles, round(area.width() * finer), round(area.height() * finer))
    filled, seen = (count.reshape(-1, 2).sum(axis=1) for count in counts)
    levels = np.rint(colours.reshape(-1, 6, 3).mean(axis=1) * 255 / _SHADE_STEP).astype(int) * _SHADE_STEP
    shades = levels.clip(0, 255) @ (1 << 16, 1 << 8, 1)
    clear = np.flatnonzero((seen > 0) & (seen == filled))
    order = np.append(np.flatnonzero((seen > 0) & (seen < filled)), clear[shades[clear].argsort(stable=True)])
    # Readers smooth each edge on its own, and the paper would show through without this outline.
    pen = QPen(QColor(), _SEAM_TENTHS, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
    with ink.in_tenths() as tenths:
        corners = tenths(places)[cells]
        for group in np.split(order, np.flatnonzero(np.diff(shades[order])) + 1) if len(order) else ():
            pen.setColor(colour := QColor(int(shades[group[0]])))
            ink.painter.setPen(pen)
            ink.painter.setBrush(colour)
            ink.painter.drawPath(path_of(corners[group].reshape(-1, 2), np.arange(0, 4 * len(group) + 1, 4)))

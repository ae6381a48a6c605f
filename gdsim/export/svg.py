"""A sheet as SVG: Qt writes it, and it is then made smaller and independent of installed fonts."""

from unicodedata import bidirectional
from xml.etree import ElementTree

from PySide6.QtCore import QBuffer, QRect, QSize
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgGenerator

from gdsim.export.sheet import Sheet
from gdsim.figures.ink import text_width

_SVG = "http://www.w3.org/2000/svg"
_TEXT = f"{{{_SVG}}}text"
_FONTS = "Inter, 'Helvetica Neue', Helvetica, Arial, 'Liberation Sans', sans-serif"
_BLANK_CONTROLS = bytes(byte if byte >= 32 or byte in b"\t\n\r" else 32 for byte in range(256))
_DEFAULTS = {"fill-opacity": "1", "stroke-opacity": "1", "vector-effect": "none", "font-style": "normal"}


class _SvgPainter(QPainter):
    def restore(self) -> None:
        super().restore()
        # Of two nested clips, Qt's writer would keep the inner one.
        if self.hasClipping():
            self.setClipPath(self.clipPath())


def svg_of(sheet: Sheet, step: int) -> bytes:
    options, buffer = sheet.options, QBuffer()
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default has no clipping
    generator.setOutputDevice(buffer)
    generator.setSize(QSize(options.width, options.height))
    generator.setViewBox(QRect(0, 0, options.width, options.height))
    generator.setResolution(72)
    generator.setTitle(sheet.title)
    generator.setDescription("Made with gdsim")
    with _SvgPainter(generator) as painter:
        sheet.paint(painter, step)
    # XML has no place for these characters.
    text = bytes(buffer.data().data()).translate(_BLANK_CONTROLS).decode()
    root = ElementTree.fromstring(text.replace("\ufffe", " ").replace("\uffff", " "))
    root.set("width", f"{options.width / options.dpi:.6g}in")
    root.set("height", f"{options.height / options.dpi:.6g}in")
    _tidy(root)
    ElementTree.register_namespace("", _SVG)
    ElementTree.register_namespace("xlink", "http://www.w3.org/1999/xlink")
    return b'<?xml version="1.0" encoding="utf-8"?>\n' + ElementTree.tostring(root, "unicode").encode()


def _tidy(element: ElementTree.Element) -> None:
    """Qt repeats the painter's whole state at each change of it, whether or not anything is drawn."""
    _merge_words(element)
    for child in element:
        _tidy(child)
    element[:] = [child for child in element if len(child) or child.tag != f"{{{_SVG}}}g"]
    _merge_clips(element)
    # A point with no letter repeats the last command, so after a curve a line needs its own.
    if "C" not in element.get("d", "C"):
        element.set("d", element.attrib["d"].replace(" L", " ").strip())
    is_text, unstroked = element.tag == _TEXT, element.get("stroke") == "none"
    element.attrib = {
        name: value
        for name, value in element.items()
        if (is_text or not name.startswith("font-"))
        # Text would otherwise inherit the opacity of the last shape that was filled.
        and (_DEFAULTS.get(name) != value or (is_text and name == "fill-opacity"))
        and not (unstroked and name.startswith("stroke-"))
    }
    if is_text:
        # A reader without Inter fits its own typeface into the same room.
        element.set("textLength", f"{_width(element):.2f}")
        element.set("lengthAdjust", "spacingAndGlyphs")
        element.set("font-family", _FONTS)


def _width(text: ElementTree.Element) -> float:
    size, bold = round(float(text.attrib["font-size"])), text.get("font-weight") != "400"
    return text_width(text.text or "", size, bold)


def _merge_words(element: ElementTree.Element) -> None:
    """Qt cuts a label where the script changes, as at α. In another typeface the pieces would overlap."""
    merged: list[ElementTree.Element] = []
    for child in element:
        if merged and _continues(merged[-1], child):
            merged[-1].text = (merged[-1].text or "") + (child.text or "")
        else:
            merged.append(child)
    element[:] = merged


def _continues(first: ElementTree.Element, second: ElementTree.Element) -> bool:
    if not first.tag == second.tag == _TEXT or first.attrib | {"x": ""} != second.attrib | {"x": ""}:
        return False
    # Right-to-left pieces come in the order in which they are seen.
    if any(bidirectional(letter) in ("R", "AL") for letter in f"{first.text}{second.text}"):
        return False
    return abs(float(first.attrib["x"]) + _width(first) - float(second.attrib["x"])) < 1


def _merge_clips(element: ElementTree.Element) -> None:
    """Neighbours that are clipped alike share one group."""
    merged: list[ElementTree.Element] = []
    for child in element:
        if merged and child.keys() == ["clip-path"] and child.attrib == merged[-1].attrib:
            merged[-1].extend(child)
        else:
            merged.append(child)
    element[:] = merged

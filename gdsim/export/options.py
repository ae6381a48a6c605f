"""What an export can be asked for. The dialog, the command line and Python all fill in this one record."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from gdsim.errors import InputError
from gdsim.settings import Spec, setting

SMALLEST_SIDE, LARGEST_SIDE = 64, 8192
STILLS = ("png", "svg", "pdf")
FILMS = ("gif", "mp4")
NUMBERS = ("csv", "tex", "py")
FORMATS = STILLS + FILMS + NUMBERS

Side = Annotated[int, Field(ge=SMALLEST_SIDE, le=LARGEST_SIDE)]


class Options(Spec):
    """Each format reads the options that concern it. See docs/export.md."""

    views: tuple[str, ...] = Field(default=(), max_length=6, description="Empty is what the scene shows.")
    width: Side = 1920
    height: Side = 1080
    dpi: int = setting(144, "Pixels per inch", "Sets the size on paper.", ge=36, le=2400)
    text_size: float = setting(
        1.0, "Text size", "Of text, lines and markers, against the usual.", slider=(0.5, 2), ge=0.25, le=2.5
    )
    step: int | None = setting(None, "Step", "The step that is shown, or at which an animation ends.", ge=0)
    theme: Literal["light", "dark"] = setting("light", "Theme", "Light suits print.")
    heading: str = Field(default="", max_length=200, description="Empty is the problem's name.")
    title: bool = setting(True, "Title", "Over the picture, and over each of several views.")
    legend: bool = setting(True, "Legend", "Each run with its settings.")
    axes: bool = setting(True, "Axes", "With their ticks and names.")
    colour_bar: bool = setting(True, "Colour bar", "Beside the contours.")
    transparent: bool = setting(False, "Transparent", "Leave out the background.")
    embed_data: bool = setting(
        False, "Include my table", "Put your table's numbers in the picture, for anyone who gets it to read."
    )

    frames: bool = Field(default=False, description="Write a numbered PNG or PDF file for each frame.")
    duration: float = setting(6.0, "Seconds", "How long the animation lasts.", slider=(1, 30), gt=0, le=600)
    fps: int = setting(25, "Frame rate", "Frames per second. A GIF can have at most 50.", ge=1, le=60)
    orbit: float = setting(
        0.0, "Orbit", "Degrees that the 3D view turns, in all.", slider=(0, 360), ge=-720, le=720
    )
    pace: Literal["even", "slow-start"] = setting(
        "even", "Pace", "A slow start dwells on the first steps, where most happens."
    )

    rows: int = setting(5, "Steps", "How many updates the table shows.", ge=0, le=200)
    digits: int = setting(5, "Digits", "Significant digits of each number.", ge=1, le=17)
    blank: bool = setting(False, "Leave answers blank", "For the class to work out.")
    library: Literal["numpy", "torch"] = setting("numpy", "Library", "What the script is written with.")


@dataclass(frozen=True)
class Preset:
    title: str
    width: int
    height: int
    dpi: int
    text_size: float = 1.0

    def applied(self, options: Options) -> Options:
        return options.replace(width=self.width, height=self.height, dpi=self.dpi, text_size=self.text_size)


PRESETS = {
    "slide": Preset("16:9 slide", 1920, 1080, 144),
    "4k": Preset("4K", 3840, 2160, 288),
    "column": Preset("Paper column", 2040, 1800, 600, 1.5),
    "square": Preset("Square", 1600, 1600, 288),
}


def format_of(path: Path) -> str:
    kind = path.suffix.lower().removeprefix(".")
    if kind not in FORMATS:
        raise InputError(f"The name of the file picks its format, so it must end in .{', .'.join(FORMATS)}.")
    return kind


def numbered(path: Path, index: int) -> Path:
    """As Beamer's \\multiinclude and the animate package count them."""
    return path.with_stem(f"{path.stem}-{index}")

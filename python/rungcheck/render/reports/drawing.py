"""Turning a drawing into the bytes of an SVG, PDF or PNG: the same bytes each time."""

import io
import warnings
from collections.abc import Callable
from functools import cache
from typing import Any, Literal

import matplotlib.style
from markupsafe import Markup
from matplotlib import font_manager
from matplotlib.figure import Figure

Picture = Literal["svg", "pdf", "png"]
BLUE, PALE, RED, GREY = "#1f5f99", "#a9c6e0", "#b3261e", "#444444"
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "rungcheck",
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}
_UNDATED: dict[Picture, dict[str, Any]] = {
    "svg": dict.fromkeys(["Date", "Creator", "Format", "Type"]),
    "pdf": dict.fromkeys(["CreationDate", "Creator", "Producer"]),
    "png": {"Software": None},
}


def drawn(
    draw: Callable[[Figure], None], size: tuple[float, float], font: int, format_: Picture
) -> bytes:
    """A figure of this size in inches, with text of this size in points."""
    file = io.BytesIO()
    style = ["default", _STYLE, {"font.size": font}]
    with matplotlib.style.context(style), warnings.catch_warnings():  # type: ignore[arg-type]
        # In an SVG, the reader's browser draws the text with its own fonts.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = Figure(figsize=size, layout="constrained")
        draw(figure)
        figure.savefig(file, format=format_, metadata=_UNDATED[format_], dpi=300)
    return file.getvalue()


def inline(svg: bytes) -> Markup:
    """An SVG as part of a page."""
    text = svg.decode()
    return Markup(text[text.index("<svg") :])


def drawable(text: str, format_: Picture) -> str:
    """Text with its code point for each character that the font lacks, so names stay distinct."""
    if format_ == "svg" or text.isascii():
        return text
    return "".join(char if ord(char) in _glyphs() else f"[U+{ord(char):04X}]" for char in text)


@cache
def _glyphs() -> set[int]:
    return set(font_manager.get_font(font_manager.findfont("DejaVu Sans")).get_charmap())

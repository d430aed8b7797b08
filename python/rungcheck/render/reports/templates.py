"""Filling in the layouts. Every value is escaped for its format unless it is `Markup`."""

from collections.abc import Callable
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from rungcheck.render.reports import escaping
from rungcheck.render.wording.sections import visible

_ESCAPES: dict[str, Callable[[str], str]] = {
    "html": escape,
    "svg": escape,
    "md": escaping.markdown,
    "tex": escaping.latex,
    "bib": escaping.latex,
}
# Braces and percent signs are TeX's own.
_TEX_SYNTAX = {
    "block_start_string": "((*",
    "block_end_string": "*))",
    "variable_start_string": "(((",
    "variable_end_string": ")))",
    "comment_start_string": "((=",
    "comment_end_string": "=))",
}


def render(layout: str, **values: object) -> str:
    """Fill in one of the files in `layouts`."""
    return _environment(layout.rpartition(".")[2]).get_template(layout).render(values)


@cache
def _environment(ending: str) -> Environment:
    def as_text(value: object) -> str:
        return value if isinstance(value, Markup) else _ESCAPES[ending](visible(str(value)))

    syntax: dict[str, Any] = _TEX_SYNTAX if ending in ("tex", "bib") else {}
    return Environment(
        loader=PackageLoader("rungcheck.render.reports", "layouts"),
        autoescape=ending in ("html", "svg"),
        finalize=as_text,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        **syntax,
    )

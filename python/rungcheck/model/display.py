"""How a result shows in a notebook. The package supplies the rendering, which lies above this."""

from functools import singledispatch


@singledispatch
def as_html(result: object) -> str | None:
    """The result as a fragment of HTML, if a rendering is registered for it."""
    return None


class Displayed:
    """A result that a notebook shows as tables."""

    def _repr_html_(self) -> str | None:
        return as_html(self)

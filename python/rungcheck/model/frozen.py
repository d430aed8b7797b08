"""The base of every model: immutable, strict about fields, and refusing in plain words."""

import unicodedata
from typing import TYPE_CHECKING, Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from rungcheck.model.errors import InputError

MAX_NAME_LENGTH = 10_000


def explain(error: ValidationError) -> str:
    """Word the first of pydantic's complaints as `field: cause`."""
    first = error.errors(include_url=False)[0]
    place = ".".join(map(str, first["loc"]))
    cause = first["msg"].removeprefix("Value error, ")
    return f"{place}: {cause}" if place else cause


class Frozen(BaseModel):
    """A model whose constructor raises `InputError`."""

    # Schemas are built on first use, so that a command pays only for the models it needs.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    if not TYPE_CHECKING:  # type checkers keep each model's own signature

        def __init__(self, /, **fields: object) -> None:
            try:
                super().__init__(**fields)
            except ValidationError as error:
                raise InputError(explain(error)) from None


def _composed(text: str) -> str:
    if text.isspace():
        raise ValueError("a name cannot be blank")
    return unicodedata.normalize("NFC", text)


Name = Annotated[
    str, Field(strict=True, min_length=1, max_length=MAX_NAME_LENGTH), AfterValidator(_composed)
]
"""A user's name for something, in Unicode's composed form so that equal-looking names are equal."""

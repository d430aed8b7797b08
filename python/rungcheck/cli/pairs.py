"""Options that take KEY=VALUE."""

from rungcheck.model.errors import InputError


def pairs_of(option: str, given: list[str] | None, *, last: bool) -> dict[str, str] | None:
    """Split at the first or the last `=`, so that the user's own name can hold one."""
    pairs: dict[str, str] = {}
    for item in given or ():
        key, equals, value = item.rpartition("=") if last else item.partition("=")
        if not key or not equals or key in pairs:
            raise InputError(f"{option} takes KEY=VALUE, once for each key, not {item!r}")
        pairs[key] = value
    return pairs or None

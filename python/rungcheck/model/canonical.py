"""JSON with one reading and one form, and the digests taken of it."""

import hashlib
import json
from collections import Counter
from typing import Any

from rungcheck.model.errors import InputError


def canonical(value: object) -> str:
    """RFC 8785's form of JSON that has fixed ASCII keys, integers below 2**53 and no floats.

    On such values the standard encoder writes the same bytes as the RFC, many times faster than
    a general implementation. So users' text is never a key in anything that is digested.
    """
    return json.dumps(value, sort_keys=True, ensure_ascii=False, separators=(",", ":"))


def digest(value: object) -> str:
    """The SHA-256 of the canonical form, in hexadecimal."""
    return hashlib.sha256(canonical(value).encode()).hexdigest()


def without_absent(**fields: object) -> dict[str, object]:
    """The fields that have something to say. Leaving out the rest keeps digests stable."""
    return {key: value for key, value in fields.items() if value is not None}


def each_key_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A JSON hook that refuses a repeated key, which two readers could take differently."""
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"the key {key!r} stands twice in one object; keep one")
    return mapping

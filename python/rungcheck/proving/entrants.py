"""From what a user gives to `compare` to a named claim for each policy."""

import os
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from rungcheck.certificates.certificate_file import read_certificate
from rungcheck.certificates.claiming import PathLike
from rungcheck.model.attestations import Attestations
from rungcheck.model.bars import choose_bars
from rungcheck.model.claim import Claim
from rungcheck.model.errors import InputError, listed, option
from rungcheck.model.evaluation import Evaluation
from rungcheck.model.stored import stored_kind
from rungcheck.proving.certificate import Certificate
from rungcheck.readers import read, read_policies
from rungcheck.statistics.comparison import MAX_POLICIES

Source: TypeAlias = Evaluation | Certificate | PathLike | Any
"""Results or a certificate, as an object, a path or a data frame."""
Given: TypeAlias = tuple[str | None, Sequence[Source]]
"""The name that the user gave, if any, and the sources under it."""


class _Entrant(NamedTuple):
    given: str | None
    origin: int
    claim: Claim


def named_claims(
    given: Sequence[Given], only: Sequence[str] | None, reading: Mapping[str, Any]
) -> dict[str, Claim]:
    """Each policy under the name that the user gave, or its own, or else a part of its path."""
    found = [
        _Entrant(name, origin, claim)
        for origin, (name, sources) in enumerate(given)
        for claim in _claims(name, sources, only, reading)
    ]
    wanted = reading.get("ignore") or ()
    ignored = {_folded(name) for _, _, claim in found for name in claim.evaluation.ignored}
    if stray := [
        n for n in ([wanted] if isinstance(wanted, str) else wanted) if _folded(n) not in ignored
    ]:
        raise InputError(f"nothing in the inputs is named {listed(stray)}, so it cannot be ignored")
    origins = _origins([sources[0] for _, sources in given])
    wished = [name or claim.evaluation.policy for name, _, claim in found]
    times, named = Counter(wished), {}
    for name, (_, origin, claim) in zip(wished, found, strict=True):
        if name is None or times[name] > 1:
            name = f"{name} ({origins[origin]})" if name else origins[origin]
        if (name := unicodedata.normalize("NFC", name)) in named or not name.strip():
            raise InputError(f"{name!r} does not name one policy; give each once, as NAME=PATH")
        named[name] = claim
    if not only:
        return named

    def picks(wish: str, name: str) -> bool:
        own = _folded(named[name].evaluation.policy or name)
        return _folded(wish) in (_folded(name), own) or own.startswith(f"{_folded(wish)}/")

    if unknown := [wish for wish in only if not any(picks(wish, name) for name in named)]:
        raise InputError(f"no input has the policy {listed(unknown)}")
    chosen = {name for name, _ in given}
    return {n: named[n] for n in named if n in chosen or any(picks(wish, n) for wish in only)}


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def _claims(
    name: str | None,
    sources: Sequence[Source],
    only: Sequence[str] | None,
    reading: Mapping[str, Any],
) -> Iterator[Claim]:
    match sources:
        case [Certificate() as certificate]:
            yield certificate.score.claim
            return
        case [Evaluation() as evaluation]:
            evaluations = [evaluation]
        case [str() | os.PathLike() as path] if kind := stored_kind(Path(path)):
            if kind == "study":
                raise InputError(f"{path} is a study already; check it with `rungcheck verify`")
            yield read_certificate(Path(path))[1].claim
            return
        case _:
            evaluations = read_policies(*sources, policies=only, at_most=MAX_POLICIES, **reading)
    if name is not None and not evaluations:
        raise InputError(f"the input for {name!r} has none of the policies {listed(only or ())}")
    if name is not None and len(evaluations) > 1:
        if name not in (held := [evaluation.policy for evaluation in evaluations]):
            raise InputError(
                f"the input for {name!r} holds the policies {listed(held, 20)}; use one of those "
                f"names, or give it without a name and choose with {option('policy', 'NAME')}"
            )
        evaluations = [read(*sources, policy=name, **reading)]
    for evaluation in evaluations:
        yield Claim(evaluation=evaluation, bars=choose_bars(), attestations=Attestations())


def _origins(sources: Sequence[Source]) -> list[str]:
    """What tells each source from the others. For a path, that is its shortest such part."""
    paths = {
        place: Path(os.path.abspath(source))  # noqa: PTH100  (a link keeps its own name)
        for place, source in enumerate(sources)
        if isinstance(source, str | os.PathLike)
    }
    stems = {
        place: (*path.parent.parts, path.name if path.is_dir() else path.stem.removesuffix(".cert"))
        for place, path in paths.items()
    }
    if len(set(stems.values())) < len(set(paths.values())):
        stems = {place: path.parts for place, path in paths.items()}

    def telling(own: tuple[str, ...]) -> str:
        others = [parts for parts in stems.values() if parts != own]
        for length in range(1, len(own)):
            for end in range(len(own) - length + 1):
                window = slice(-end - length, -end or None)
                if all(parts[window] != own[window] for parts in others):
                    return "/".join(own[window])
        return str(Path(*own))

    return [
        telling(stems[place])
        if place in stems
        else source.short_id
        if isinstance(source, Certificate)
        else f"policy {place + 1}"
        for place, source in enumerate(sources)
    ]

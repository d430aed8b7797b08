"""From parsed options to the arguments of the Python calls."""

from argparse import Namespace
from typing import Any, cast

from rungcheck.checking import VerifyOptions
from rungcheck.scoring import AnalysisOptions
from rungcheck_scoring.attestations import FACTS, Attestations
from rungcheck_scoring.bars import BARS, Thresholds, choose_bars, rung
from rungcheck_scoring.errors import InputError


def bars(args: Namespace) -> Thresholds | None:
    """The bars that the options choose, or None if they say nothing."""
    overrides = {bar: getattr(args, bar) for bar in BARS}
    if args.rung is None and all(value is None for value in overrides.values()):
        return None
    return choose_bars(args.rung, **overrides)


def attestations(args: Namespace) -> Attestations:
    """What the host attests and denies."""
    attested, denied = (
        {fact for fact in FACTS if {"all", fact.replace("_", "-")}.intersection(given or ())}
        for given in (args.attest, args.deny)
    )
    if both := sorted(attested & denied):
        raise InputError(f"{both[0].replace('_', '-')} is both attested and denied; choose one")
    return Attestations(host=args.host, **{fact: fact in attested for fact in attested | denied})


def reading(args: Namespace) -> dict[str, Any]:
    """The keyword arguments of `read`, less the policy."""
    return {
        "columns": _pairs("--column", args.column, last=False),
        "success": args.success,
        "trials": args.trials,
        "allow_incomplete": args.allow_incomplete,
    }


def analysis(args: Namespace) -> AnalysisOptions:
    """The settings for further figures."""
    weights = _pairs("--weight", args.weight, last=True)
    return {"confidence": args.confidence, "weights": weights, "time_limit": args.time_limit}


def verifying(args: Namespace) -> VerifyOptions:
    """The keyword arguments of `verify`, less the gate."""
    options: VerifyOptions = {"id": args.id, "signers": args.signers, "protocol": args.protocol}
    return options | cast(VerifyOptions, analysis(args))


def required_rung(args: Namespace) -> int | None:
    """The gate's rung, refused before any work if it is not one."""
    return None if args.require_rung is None else rung(args.require_rung).rung


def _pairs(option: str, given: list[str] | None, *, last: bool) -> dict[str, str] | None:
    """Split at the first or the last `=`, so that the user's own name can hold one."""
    pairs: dict[str, str] = {}
    for item in given or ():
        key, _, value = item.rpartition("=") if last else item.partition("=")
        if not key or not value or key in pairs:
            raise InputError(f"{option} takes KEY=VALUE, once for each key, not {item!r}")
        pairs[key] = value
    return pairs or None

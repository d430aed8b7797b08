"""The public calls: from sources and options to evaluations, and the ledger behind them."""

import codecs
import gc
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

from rungcheck.model.errors import InputError, listed, option
from rungcheck.model.evaluation import Evaluation
from rungcheck.model.exact import read_number
from rungcheck.model.task import MAX_TRIALS
from rungcheck.readers.assembly.policies import Policies
from rungcheck.readers.headers import ROLES
from rungcheck.readers.ledger import Ledger
from rungcheck.readers.options import Names, Options
from rungcheck.readers.sources import parts_of

Texts = str | Sequence[str] | None


def read(
    *sources: object,
    policy: str | None = None,
    columns: Mapping[str, str] | None = None,
    success: Texts = None,
    trials: int | None = None,
    allow_incomplete: bool = False,
    ignore: Texts = None,
    keep: Texts = None,
    encoding: str | None = None,
    runs: bool = False,
    out_of: str | float | Fraction | None = None,
) -> Evaluation:
    """Read one policy's evaluation from files, folders, or pandas or polars frames.

    `policy` picks among the policies that the sources name, or labels results that name none.
    `columns` maps a role, such as "outcome", to a table's column, and `success` gives the codes
    that mean success. `trials` is each task's number of trials where a file gives only rates.
    An unfinished run is refused unless `allow_incomplete` is set.

    `ignore` names rows, columns, sheets or files to leave out, and `keep` rows or columns that
    are tasks whatever they look like. `encoding` is for text that is not Unicode. `runs` says
    that the sources, or a folder's subfolders, repeat one evaluation. `out_of` is the full score.
    """
    options = _options(
        policy, columns, success, trials, allow_incomplete, ignore, keep, encoding, runs, out_of
    )
    with _collector_paused():
        found = _policies(sources, options)
        [evaluation] = found.evaluations([found.one(policy)])
    _refuse_unmatched(options)
    return evaluation


def read_policies(
    *sources: object,
    policies: Sequence[str] | None = None,
    at_most: int | None = None,
    columns: Mapping[str, str] | None = None,
    success: Texts = None,
    trials: int | None = None,
    allow_incomplete: bool = False,
    ignore: Texts = None,
    keep: Texts = None,
    encoding: str | None = None,
    runs: bool = False,
    out_of: str | float | Fraction | None = None,
) -> list[Evaluation]:
    """Read an evaluation for each policy that the sources hold, with the options of `read`.

    `policies` keeps only those that the sources have of these; results that name no policy are
    always kept. More than `at_most` policies are refused, as is any that cannot be read.
    """
    options = _options(
        policies, columns, success, trials, allow_incomplete, ignore, keep, encoding, runs, out_of
    )
    with _collector_paused():
        found = _policies(sources, options)
        return found.evaluations(found.several(options.policies, at_most))


def account(
    *sources: object, policy: str | None = None, **keywords: Any
) -> tuple[list[Evaluation], Ledger]:
    """The evaluation of `policy`, or of every policy, and the fate of each piece of the input."""
    options = _options(policy, **keywords)
    with _collector_paused():
        found = _policies(sources, options)
        chosen = found.several((), None) if policy is None else [found.one(policy)]
        evaluations = found.evaluations(chosen)
    _refuse_unmatched(options)
    found.ledger.settle()
    return evaluations, found.ledger


def _policies(sources: Sequence[object], options: Options) -> Policies:
    if not sources:
        raise InputError("nothing to read; give a file, a folder or a data frame")
    ledger = Ledger()
    return Policies(parts_of(sources, options, ledger), options, ledger)


def _options(
    policies: Texts,
    columns: Mapping[str, str] | None = None,
    success: Texts = None,
    trials: int | None = None,
    allow_incomplete: bool = False,
    ignore: Texts = None,
    keep: Texts = None,
    encoding: str | None = None,
    runs: bool = False,
    out_of: str | float | Fraction | None = None,
) -> Options:
    if trials is not None and (type(trials) is not int or not 0 < trials <= MAX_TRIALS):
        raise InputError(
            f"{option('trials', None)} takes a whole number from 1 to {MAX_TRIALS:,}, "
            f"not {trials!r}"
        )
    if unknown := [role for role in columns or () if role not in (*ROLES, "sheet")]:
        raise InputError(
            f"{option('columns', None)} has no role {unknown[0]!r}; "
            f"the roles are {', '.join(ROLES)}, sheet"
        )
    if encoding is not None:
        try:
            encoding = codecs.lookup(encoding).name
            "".encode(encoding)
        except (LookupError, TypeError, ValueError):
            raise InputError(
                f"{encoding!r} is not a text encoding; give {option('encoding', None)} one such "
                "as cp1252, gbk or shift_jis"
            ) from None
    full = None if out_of is None else read_number(out_of)
    if full is not None and full <= 0:
        raise InputError(f"{option('out_of', None)} takes the full score, which is above 0")
    return Options(
        columns={role: str(name or "") for role, name in (columns or {}).items()},
        success=_texts(success),
        trials=trials,
        allow_incomplete=allow_incomplete,
        ignore=Names(_texts(ignore)),
        keep=Names(_texts(keep)),
        encoding=encoding,
        runs=runs,
        out_of=full,
        policies=_texts(policies),
    )


def _texts(given: object) -> list[str]:
    values = given if isinstance(given, list | tuple | set | frozenset) else [given]
    return [str(value) for value in values if value is not None]


def _refuse_unmatched(options: Options) -> None:
    if names := options.ignore.unmatched:
        raise InputError(
            f"no row, column, sheet or file is named {listed(names)}; correct "
            f"{option('ignore', None)}, or leave it out"
        )


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Reading makes many objects and no cycles, so looking for cycles only costs time."""
    running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if running:
            gc.enable()

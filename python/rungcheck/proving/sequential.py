"""Having the kernel replay a test that stops early."""

import math
from collections.abc import Mapping
from itertools import islice

from rungcheck.model.errors import InputError, InternalError, option
from rungcheck.model.evaluation import Evaluation
from rungcheck.proving.lean import Lean
from rungcheck.proving.numbers import data_of
from rungcheck.statistics.sequential import Replay
from rungcheck.statistics.sequential.design import Score
from rungcheck.statistics.sequential.order import in_order
from rungcheck.statistics.sequential.replaying import logged_pairs
from rungcheck_bridge.sequential import Ending, Pair, Test
from rungcheck_bridge.sources import Level
from rungcheck_bridge.terms import Theorem

MAX_PROVED_PAIRS = 10_000
"""The kernel keeps every step until the end of a theorem."""


def prove_replay(lean: Lean, evaluations: Mapping[str, Evaluation], replay: Replay) -> None:
    """Have the kernel reach the same decision at the same pair."""
    if replay.pairs_seen > MAX_PROVED_PAIRS:
        raise InputError(
            f"the kernel replays at most {MAX_PROVED_PAIRS:,} pairs, and this test took "
            f"{replay.pairs_seen:,}; {option('level', 'none')} gives its result without a proof"
        )
    if not kernel_agrees(lean, evaluations, replay):
        raise InternalError(
            f"Lean's kernel rejects the result {replay.status!r} after {replay.pairs_seen:,} "
            "pairs, so nothing was issued; this is a bug in rungcheck"
        )


def kernel_agrees(lean: Lean, evaluations: Mapping[str, Evaluation], replay: Replay) -> bool:
    """Whether the kernel proves that these results give the replay's decision and `stopped_at`."""
    return lean.prove(replay_theorem(lean.library.level, evaluations, replay)) is not None


def replay_theorem(level: Level, evaluations: Mapping[str, Evaluation], replay: Replay) -> Theorem:
    """The theorem, about `first` and `second : List Block` and `log : Sequential.Log`."""
    runs = in_order({name: evaluations[name] for name in (replay.first, replay.second)})
    scores = None
    if replay.measure == "score":
        pairs = logged_pairs(runs, replay.design, replay.measure)
        scores = [_pair(*pair) for pair in islice(pairs, replay.stopped_at)]
    data = data_of(runs[0], "first"), data_of(runs[1], "second")
    test = Test(replay.design.risk, replay.horizon, *data, scores)
    if replay.better is None:
        ending = Ending.goOn if replay.status == "go_on" else Ending.usedUp
    else:
        ending = Ending.firstBetter if replay.better == replay.first else Ending.secondBetter
    return test.theorem(ending, replay.stopped_at, level)


def _pair(first: Score, second: Score) -> Pair:
    out_of = math.lcm(first.denominator, second.denominator)
    return int(first * out_of), int(second * out_of), out_of

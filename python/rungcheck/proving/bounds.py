"""Having the kernel check the means, bounds and p-values that Python found."""

from collections.abc import Sequence

from rungcheck.model.errors import InternalError
from rungcheck.model.evaluation import Evaluation
from rungcheck.proving.lean import Lean
from rungcheck.proving.quoting import Quote, of_comparison, of_difference, of_score
from rungcheck.proving.workers import share_out
from rungcheck.statistics.bounds import Difference
from rungcheck.statistics.comparison import Advance, Comparison
from rungcheck.statistics.score import Score

_WORK_OF_A_START = 1_500
"""So many milliseconds of checking repay the start of another Lean."""


def prove_confidence(lean: Lean, score: Score) -> None:
    """Have the kernel prove the exact mean score and accept every bound, if there are any."""
    _prove(lean, of_score(score))


def prove_comparison(lean: Lean, comparison: Comparison, advance: Advance = None) -> None:
    """Have the kernel prove every mean of a comparison, and accept every interval and p-value."""
    _prove(lean, of_comparison(comparison), advance)


def prove_difference(lean: Lean, a: Evaluation, b: Evaluation, difference: Difference) -> None:
    """Have the kernel prove the difference of two means, and accept its interval and p-value."""
    _prove(lean, of_difference(a, b, difference, "a difference"))


def kernel_accepts(lean: Lean, quote: Quote) -> bool:
    """Whether the kernel proves the quote's theorem."""
    return lean.prove(quote.theorem(lean.library.level)) is not None


def _prove(lean: Lean, quotes: Sequence[Quote], advance: Advance = None) -> None:
    proved: list[Quote] = []

    def prove(own: Lean, quote: Quote) -> bool:
        if not kernel_accepts(own, quote):
            raise InternalError(
                f"Lean's kernel rejects the figures for {quote.what}, so nothing was issued; "
                "this is a bug in rungcheck"
            )
        proved.append(quote)
        if advance:
            advance(len(proved), len(quotes))
        return True

    work = sum(quote.work for quote in quotes)
    share_out(lean, quotes, prove, workers=1 + work // _WORK_OF_A_START)
    assert len(proved) == len(quotes)

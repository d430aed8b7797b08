"""The laws that lean/Rungcheck proves of the spec, held against the Python scorer."""

from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st

from rungcheck.model.attestations import FACTS, Attestations
from rungcheck.model.bars import BARS, Thresholds, rung
from rungcheck.model.claim import Claim
from rungcheck.model.evaluation import Evaluation
from rungcheck.model.scorer import judge

SWORN = Attestations(host="Synthetic Lab", **dict.fromkeys(FACTS, True))
RATES = st.fractions(0, 1, max_denominator=40)


def logs(least=0):
    return st.lists(st.lists(st.booleans(), max_size=12), min_size=least, max_size=8)


def score(outcomes, bars=None):
    """Score tasks in the order given: their names sort that way."""
    named = {f"task {i:03}": log for i, log in enumerate(outcomes)}
    return score_of(Evaluation.from_outcomes(named), bars)


def score_of(evaluation, bars=None):
    return judge(Claim(evaluation=evaluation, bars=bars or rung(0), attestations=SWORN))


def figures(result):
    return {name: value for name, value in vars(result).items() if name != "claim"}


def tightest(*evaluations):
    """The hardest bars that each of these meets, so that a law is tried right at its edge."""
    results = [score(outcomes) for outcomes in evaluations]
    return Thresholds(
        min_mean=min(result.mean_rate for result in results),
        min_rate=min(result.min_rate if result.tasks else 1 for result in results),
        min_trials=min(result.fewest_trials if result.tasks else 99 for result in results),
        min_tasks=min(result.tasks for result in results),
    )


@st.composite
def any_bars(draw):
    counts = st.integers(0, 8)
    return Thresholds(
        min_mean=draw(RATES), min_rate=draw(RATES), min_trials=draw(counts), min_tasks=draw(counts)
    )


@given(logs(), any_bars(), st.data())
def test_order_of_tasks_and_trials_is_irrelevant(outcomes, bars, data):
    """Shuffling the tasks, and the trials of each, changes no figure."""
    shuffled = [data.draw(st.permutations(log)) for log in data.draw(st.permutations(outcomes))]
    assert figures(score(shuffled, bars)) == figures(score(outcomes, bars))


@given(logs(), any_bars())
def test_only_counts_matter(outcomes, bars):
    """A log and its counts give the same figures."""
    counts = {f"task {i}": (sum(log), len(log)) for i, log in enumerate(outcomes)}
    assert figures(score_of(Evaluation.from_counts(counts), bars)) == figures(score(outcomes, bars))


@given(logs(), any_bars())
def test_laxer_bars_keep_it_solved(outcomes, other):
    """Lowering any of the bars keeps a solved evaluation solved."""
    bars = tightest(outcomes)
    laxer = Thresholds(**{bar: min(getattr(bars, bar), getattr(other, bar)) for bar in BARS})
    assert score(outcomes, bars).verdict == score(outcomes, laxer).verdict == "solved"


@given(logs(), any_bars(), st.data())
def test_more_successes_never_hurt(outcomes, bars, data):
    """Turning failures into successes keeps it solved, and adds no missed bar."""
    better = [[success or data.draw(st.booleans()) for success in log] for log in outcomes]
    assert score(better, tightest(outcomes)).verdict == "solved"
    assert set(score(better, bars).failed) <= set(score(outcomes, bars).failed)


@given(logs(least=1))
def test_mean_lies_between_the_lowest_and_highest_rates(outcomes):
    """With a task, 0 ≤ floor ≤ mean ≤ ceiling ≤ 1."""
    result = score(outcomes)
    ceiling = max(task.rate for task in result.claim.evaluation.tasks)
    assert 0 <= result.min_rate <= result.mean_rate <= ceiling <= 1


def test_floor_says_nothing_of_the_mean_with_no_tasks():
    """With no tasks every floor is met, and a mean bar under it is still missed."""
    bars = Thresholds(min_mean="1/4", min_rate="1/2", min_trials=0, min_tasks=0)
    assert score([], bars).failed == ("min_mean",)


@given(logs(), logs())
def test_joining_solved_evaluations_is_solved(first, second):
    """The join meets any bars that both parts meet, and its mean is theirs weighted by tasks."""
    bars = tightest(first, second)
    left, right, joined = (score(outcomes, bars) for outcomes in (first, second, first + second))
    assert left.verdict == right.verdict == joined.verdict == "solved"
    assert joined.tasks * joined.mean_rate == sum(s.tasks * s.mean_rate for s in (left, right))


@given(st.integers(1, 12), st.data())
def test_equal_trial_counts_make_the_mean_pooled(trials, data):
    """With equal trial counts the mean is successes over trials."""
    log = st.lists(st.booleans(), min_size=trials, max_size=trials)
    result = score(data.draw(st.lists(log, min_size=1, max_size=8)))
    assert result.mean_rate == Fraction(result.successes, result.trials)


@given(st.integers(0, 10), st.integers(50, 60), st.integers(20, 30))
def test_least_total_reaches_a_rung_and_one_fewer_does_not(k, tasks, trials):
    """With equal trial counts, ⌈(10 + k) × trials / 20⌉ successes are just enough for rung k."""

    def highest(total):
        counts = {f"task {i}": ((total + i) // tasks, trials) for i in range(tasks)}
        return score_of(Evaluation.from_counts(counts)).highest_rung

    least = ((10 + k) * tasks * trials + 19) // 20
    assert (highest(least), highest(least - 1)) == (k, k - 1 if k else None)

"""Python against Lean on generated cases, and the command that does the same."""

import json
from contextlib import closing
from dataclasses import replace
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rungcheck
from rungcheck.model.scorer import judge
from rungcheck.proving.crosscheck import run as running
from rungcheck.proving.crosscheck.cases import CLASSES, Case, generated, random_claim
from rungcheck.proving.crosscheck.direct import directly_proved
from rungcheck.proving.lean import Lean
from rungcheck.proving.numbers import figures_of, statement_of
from synthetic import EXAMPLE, RIVAL, counted

claims = st.builds(random_claim, st.randoms(use_true_random=True), st.sampled_from(list(CLASSES)))


@pytest.fixture(scope="module")
def prover(level):
    with closing(Lean(level)) as own:
        yield own


@settings(max_examples=200)
@given(claims)
def test_lean_and_python_agree(prover, claim):
    """Lean's unprompted answer is Python's, and the kernel proves it."""
    for with_theorem in False, True:
        assert running.disagreement(prover, judge(claim), Case("any", claim, with_theorem)) is None


@pytest.mark.parametrize(
    "wrong",
    [
        {"mean_rate": Fraction(9, 10)},
        {"failed": ()},
        {"failed": ("min_rate", "min_mean")},
        {"highest_rung": 8},
        {"highest_rung": None},
        {"verdict": "unattested"},
    ],
)
def test_the_kernel_rejects_each_wrong_figure(prover, wrong):
    """No single figure can be changed without the theorem failing."""
    score = rungcheck.score(counted((17, 20), *[(18, 20)] * 49))
    statement, level = statement_of(score.claim), prover.library.level
    assert prover.prove(statement.theorem(figures_of(score), level))
    assert prover.prove(statement.theorem(figures_of(replace(score, **wrong)), level)) is None


def test_the_kernel_counts_for_itself(prover):
    """Two counts that are swapped, leaving the mean as it is, are rejected."""
    evaluation = rungcheck.Evaluation.from_outcomes({"a": [1, 0], "b": [1, 1]})
    a, b = evaluation.tasks
    swapped = a._replace(successes=2), b._replace(successes=1)
    score = rungcheck.score(evaluation.model_copy(update={"tasks": swapped}))
    assert (
        prover.prove(statement_of(score.claim).theorem(figures_of(score), prover.library.level))
        is None
    )


def test_crosscheck_command(cli, level):
    """It covers every class, with a fair share meeting the bars, and is seeded."""
    result = cli("crosscheck", "-n", 140, "--seed", 3, "--level", level, "--json").json
    assert (result["cases"], result["disagreements"]) == (140, 0)
    assert 35 <= result["bars_met"] <= 105
    assert set(result["classes"]) == set(CLASSES)
    assert result["with_bounds"] > 0
    assert (result["third_opinions"] > 0) == (level == "spec")
    assert list(generated(3, 30)) == list(generated(3, 30)) != list(generated(4, 30))


def test_crosscheck_of_files(cli):
    """Given files, it checks those."""
    result = cli("crosscheck", EXAMPLE, RIVAL, "--level", "core", "--json").json
    assert (result["cases"], result["bars_met"], result["disagreements"]) == (2, 1, 0)


def test_the_third_opinion_can_say_no(prover):
    """norm_num refuses a wrong verdict and a wrong mean."""
    if prover.library.level == "core":
        pytest.skip("the third opinion exists only at level spec")
    bars = rungcheck.Thresholds(min_mean="1/2", min_rate=0, min_trials=0, min_tasks=1)
    score = rungcheck.score(counted((2, 3), (1, 3)), bars)
    assert directly_proved(prover.library, [score], 600)
    for wrong in {"failed": ("min_mean",)}, {"mean_rate": Fraction(2, 3)}:
        assert not directly_proved(prover.library, [replace(score, **wrong)], 600)


def test_a_disagreement_is_shrunk_and_saved(cli, monkeypatch, tmp_path):
    """A scorer that pools is caught, exits 4, and leaves a case of two tiny tasks."""

    def pooling(claim):
        score = judge(claim)
        return replace(score, mean_rate=Fraction(score.successes, score.trials or 1))

    monkeypatch.setattr(running, "judge", pooling)
    monkeypatch.setattr("rungcheck.proving.disagreement.home", lambda: tmp_path)
    run = cli("crosscheck", "--level", "core", "--json")
    assert (run.code, run.json["disagreements"]) == (4, 1)
    saved = json.loads(Path(run.err.split("saved in ")[1].strip()).read_bytes())
    assert "mean_rate" in saved["cause"]
    assert len(saved["claim"]["tasks"]) == 2


def test_certify_issues_nothing_on_a_disagreement(cli, monkeypatch, tmp_path):
    """A wrong scorer gives exit 4 and a saved case, never a certificate."""
    monkeypatch.setattr("rungcheck.model.scorer.mean_rate", lambda tally: Fraction(1))
    monkeypatch.setattr("rungcheck.proving.disagreement.home", lambda: tmp_path)
    run = cli("certify", RIVAL, "-o", "out.json")
    assert (run.code, run.out, Path("out.json").exists()) == (4, "", False)
    assert len(list(tmp_path.glob("disagreements/*.json"))) == 1


@given(
    st.lists(
        st.integers(0, 4).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n))), max_size=3
    ),
    st.fractions(0, 1, max_denominator=8),
    st.fractions(0, 1, max_denominator=8),
)
def test_the_shortfall_is_the_least(counts, mean, floor):
    """It equals the fewest added successes that a search of every possibility finds."""
    bars = rungcheck.Thresholds(min_mean=mean, min_rate=floor, min_trials=0, min_tasks=0)
    options = product(*([(better, n) for better in range(k, n + 1)] for k, n in counts))
    totals = [s.successes for c in options if (s := rungcheck.score(counted(*c), bars)).bars_met]
    score = rungcheck.score(counted(*counts), bars)
    assert score.shortfall == (min(totals) - score.successes if totals else None)

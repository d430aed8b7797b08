"""Comparing policies."""

from fractions import Fraction

import pytest

import rungcheck
from synthetic import EXAMPLE, RIVAL, counted, tamper, write_csv


def test_files_and_certificates_compare_alike(cli, level):
    """The result has gaps by family and task, and the mix at which the ranking flips."""
    cli("certify", EXAMPLE, "-o", "a.json")
    result = cli("compare", EXAMPLE, RIVAL, "--level", level, "--json").json
    assert result == cli("compare", RIVAL, "a.json", "--level", level, "--json").json
    [pair] = result["pairs"]
    kitchen, laundry = (Fraction(pair["per_family"][name]) for name in ("kitchen", "laundry"))
    share = Fraction(pair["flip"]["share"])
    assert (pair["flip"]["family"], share * kitchen + (1 - share) * laundry) == ("kitchen", 0)
    assert sum(map(Fraction, pair["per_task"].values())) / 50 == Fraction(pair["difference"])
    assert (pair["better"], result["level"]) == ("synthetic-a", level)
    tamper("a.json", lambda c: c["result"].update(verdict="solved"))
    assert cli("compare", RIVAL, "a.json")[:2] == (1, "")


def test_a_small_gap_is_not_distinguishable(cli):
    """One success more out of twenty shows nothing."""
    table = write_csv(
        "t.csv", "policy,task,successes,trials", [("a", "t", 18, 20), ("b", "t", 17, 20)]
    )
    assert "a and b are not distinguishable" in cli("compare", table).out


def test_differing_tasks_are_refused_unless_asked():
    """The common ones can be chosen, and what is left out is counted."""
    runs = counted((1, 2), (2, 2)), counted((1, 2))
    with pytest.raises(rungcheck.InputError, match="common_tasks=True"):
        rungcheck.compare(*runs)
    comparison = rungcheck.compare(*runs, common_tasks=True)
    assert (comparison.pairs[0].difference.estimate, comparison.trials_left_out) == (0, 2)


def test_pairing_uses_the_trials_that_both_ran(cli):
    """Matched seeds narrow the interval, and unmatched ones are refused unless left out."""
    rows = [
        (p, "t", seed, int(seed % 2 or seed < cut))
        for p, cut in (("a", 60), ("b", 0))
        for seed in range(400)
    ]
    table = write_csv("t.csv", "policy,task,seed,success", [*rows, ("a", "t", 999, 1)])

    def width(*options):
        low, high = cli("compare", table, *options, "--json").json["pairs"][0]["interval"]
        return Fraction(high) - Fraction(low)

    assert cli("compare", table, "--paired").code == 2
    assert width("--paired", "--common-tasks") < width()


def test_a_ranking_pays_for_its_comparisons(cli, shared):
    """Among four policies a pair's interval is wider than on its own, and ranks are ranges."""
    table = shared / "samples" / "tables" / "table30.csv"
    four = cli("compare", table, "--json").json
    two = cli("compare", table, "--policy", "DM0", "--policy", "pi0.5", "--json").json
    assert Fraction(four["pairs"][0]["interval"][0]) < Fraction(two["pairs"][0]["interval"][0])
    ranks = {
        place["policy"]: (place["best_rank"], place["worst_rank"]) for place in four["ranking"]
    }
    assert (ranks["DM0"], ranks["pi0"][1]) == ((1, 1), 4)
    assert ranks["pi0.5"][0] == ranks["DM0_generalist"][0] == 2

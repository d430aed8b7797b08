"""Bugs in the scorer and in the packing, which `crosscheck` must catch."""

from mutants import CROSSCHECK, Mutant

CHECK = CROSSCHECK
SCORER = "python/rungcheck/model/scorer.py"
JUDGEMENT = "python/rungcheck/model/judgement.py"
TASK = "python/rungcheck/model/task.py"
BARS = "python/rungcheck/model/bars.py"
SWORN = "python/rungcheck/model/attestations.py"
NUMBERS = "python/rungcheck/proving/numbers.py"
BLOCKS = "bridge/rungcheck_bridge/blocks.py"

MUTANTS: dict[str, Mutant] = {
    "< on the task count": (SCORER, "min_tasks <= len", "min_tasks < len"),
    "< on the trial count": (SCORER, "min_trials <= fewest", "min_trials < fewest"),
    "< on the floor": (JUDGEMENT, "trials) < bars.min_rate", "trials) <= bars.min_rate"),
    "< on the mean": (SCORER, "min_mean <= mean", "min_mean < mean"),
    "a pooled mean": (
        SCORER,
        "    mean = mean_rate(tally)",
        "    mean = Fraction(sum(t.successes for t in tasks), sum(t.trials for t in tasks) or 1)",
    ),
    "a float mean": (
        SCORER,
        "bars.min_mean <= mean",
        "float(bars.min_mean) <= sum(float(t.rate) for t in tasks) / (len(tasks) or 1)",
    ),
    "a rounded mean": (SCORER, "min_mean <= mean", "min_mean <= round(mean, 2)"),
    "a float floor": (
        JUDGEMENT,
        "rate_of(successes, trials) < bars.min_rate",
        "float(rate_of(successes, trials)) < float(bars.min_rate)",
    ),
    "a float rung": (BARS, "Fraction(1, 2) + Fraction(k, 20)", "Fraction(0.5 + 0.05 * k)"),
    "a rung's floor of 20%": (BARS, "min_rate=Fraction(1, 4)", "min_rate=Fraction(1, 5)"),
    "no top rung": (SCORER, "range(TOP_RUNG, -1", "range(TOP_RUNG - 1, -1"),
    "0/0 as 1": (TASK, "if trials else Fraction(0)", "if trials else Fraction(1)"),
    "an empty mean of 1": (SCORER, "if tally else Fraction(0)", "if tally else Fraction(1)"),
    "the scorer drops a task": (SCORER, "tally = tally_of(tasks)", "tally = tally_of(tasks[1:])"),
    "an ignored denial": (SCORER, "if failed or attestations.denied", "if failed"),
    "an ignored attestation": (SWORN, "fact) for fact in FACTS)", "fact) for fact in FACTS[:2])"),
    "the serialiser drops a task": (BLOCKS, "in enumerate(rows):", "in list(enumerate(rows))[1:]:"),
    "a dropped last trial": (
        NUMBERS,
        "task.outcomes[::-1]",
        "task.outcomes[-2::-1]",
    ),
    "lanes in the wrong order": (BLOCKS, "for v in values]", "for v in list(values)[::-1]]"),
    "lanes one bit too narrow": (BLOCKS, "total.bit_length() + 1", "total.bit_length()"),
    "swapped bars": (
        NUMBERS,
        "bars.min_mean, bars.min_rate",
        "bars.min_rate, bars.min_mean",
    ),
    "silence sent as attested": (
        NUMBERS,
        "attestations, fact) for",
        "attestations, fact) is not False for",
    ),
}

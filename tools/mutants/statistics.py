"""Bugs in the search for bounds, and in the numbers that tie them to the data."""

from mutants import PYTEST, Mutant

CHECK = (*PYTEST, "tests/bounds/test_planted.py")
BOUNDS = "python/rungcheck/statistics/bounds/"
COMPARISON = "python/rungcheck/statistics/comparison.py"
SUBJECTS = "python/rungcheck/proving/subjects.py"
PARTS = "bridge/rungcheck_bridge/parts.py"

MUTANTS: dict[str, Mutant] = {
    "a dropped guard": (BOUNDS + "binomial.py", "> self.successes - 2:", "> self.successes:"),
    "several tasks taken for one": (
        BOUNDS + "means.py",
        "pooled=sum(tried.values()) > 1",
        "pooled=False",
    ),
    "pooling of unequal counts": (
        BOUNDS + "means.py",
        "if len({n for _, n in tried}) == 1:",
        "if len({n for _, n in tried}) >= 1:",
    ),
    "a swapped end": (
        BOUNDS + "evidence.py",
        "1 - self._ruled_out(self._failures, risk / 2)",
        "1 - self._ruled_out(self.sample, risk / 2)",
    ),
    "α not halved": (BOUNDS + "evidence.py", "self.lower(risk / 2),", "self.lower(risk),"),
    "a p-value not doubled": (BOUNDS + "evidence.py", "= 2 * sample.least", "= sample.least"),
    "an untried task left out": (
        BOUNDS + "means.py",
        "sum(counts.values()))",
        "sum(tried.values()))",
    ),
    "a lost cluster": (BOUNDS + "units.py", 'if label == "":', 'if label in ("", "0"):'),
    "clusters that end with their task": (
        BOUNDS + "means.py",
        "pool.add(label, (got * share",
        "pool.add(label and label + task.name, (got * share",
    ),
    "tasks of one cluster taken for independent": (
        BOUNDS + "means.py",
        "pool.add(label, (task.successes",
        'pool.add("", (task.successes',
    ),
    "an exact test that ignores clusters": (
        BOUNDS + "differences.py",
        " and not _share_clusters(both)",
        "",
    ),
    "weights ignored": (
        BOUNDS + "means.py",
        "(got * share, most * share, per)",
        "(got, most, per)",
    ),
    "pairs matched by place": (
        BOUNDS + "differences.py",
        "map(theirs.__getitem__, places)",
        "theirs",
    ),
    "the second policy's successes for its failures": (
        BOUNDS + "differences.py",
        "most - got if second else got",
        "got",
    ),
    "a range that costs no risk": (
        BOUNDS + "product.py",
        "return 2 * self.spent",
        "return 0 * self.spent",
    ),
    "one end of the range": (BOUNDS + "product.py", "(low, 1 - gap)}", "(1 - gap,)}"),
    "a rung without its floors": (
        BOUNDS + "confidence.py",
        "if not all(evidence",
        "if not any(evidence",
    ),
    "a risk that the pairs do not share": (COMPARISON, "risk / among, measure", "risk, measure"),
    "scores cut down in packing": (
        SUBJECTS,
        "(out_of // score.denominator)",
        "(out_of // score.denominator // 2)",
    ),
    "clusters merged in packing": (PARTS, '"Clusters.plus", least - base', '"Clusters.plus", 0'),
}

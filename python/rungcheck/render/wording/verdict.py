"""The verdict in words: one sentence, then the three kinds of support, kept apart."""

from collections import Counter

from rungcheck.model.attestations import FACTS, Fact
from rungcheck.model.evaluation import Caveat
from rungcheck.model.exact import exact_percent, percent
from rungcheck.proving.certificate import Certificate
from rungcheck.render.wording.bars import rung_text, task_misses
from rungcheck.render.wording.sections import counted
from rungcheck.statistics.score import Score

CAVEATS: dict[Caveat, str] = {
    "incomplete": "incomplete: the run is unfinished, and only the trials it has are scored",
    "trials_assumed": "trials assumed: the trial count was given by the user, not by the file",
    "part_of_suite": "part of suite: only some of a benchmark suite's tasks were run",
    "total_differs": "total differs: the file states an average that its rows do not give, and "
    "the rows are scored",
    "repeated_starts": "repeated starts: trials of one task began from the same state or seed, "
    "so they may not be independent",
    "solved_at_start": "solved at start: some trials had already succeeded when they began",
}
_VERDICTS = {
    "solved": "Solved {}",
    "unattested": "Bars met {}, but unattested",
    "not_solved": "Not solved {}",
}
_LEVELS = {
    "spec": "at level spec (the spec's own Solved, over the reals)",
    "core": "at level core (Solved restated over the rationals)",
}
_EVIDENCE = {
    "outcomes": "The kernel counted every trial itself.",
    "counts": "The input has only counts, so the theorem is about every log with those counts.",
    "mixed": "Some tasks have only counts, and the theorem is about every log with those counts.",
}


def fact_name(fact: Fact) -> str:
    """A fact as the command line spells it."""
    return fact.replace("_", "-")


def short_verdict(score: Score) -> str:
    """Such as `Not solved at rung 7`."""
    where = "against custom bars" if score.rung is None else f"at rung {score.rung}"
    return _VERDICTS[score.verdict].format(where)


def headline(score: Score, certificate: Certificate | None) -> str:
    """The verdict and its reason, in one sentence."""
    sworn = score.claim.attestations
    if score.failed:
        reason = "; ".join(_misses(score))
    elif sworn.denied:
        reason = (
            f"all four bars are met, but the host denies {_names(sworn.denied)}, "
            "so this rests on testimony"
        )
    elif score.verdict == "solved":
        reason = (
            f"all four bars are met, with a mean of {percent(score.mean_rate)}, and the three "
            f"facts are {speaker(score, certificate)}"
        )
    else:
        silent = tuple(fact for fact in FACTS if fact not in sworn.stated)
        reason = f"the mean is {percent(score.mean_rate)}, and no host attests {_names(silent)}"
    return f"{short_verdict(score)}: {reason}."


def speaker(score: Score, certificate: Certificate | None) -> str:
    """Who stands behind the attestations. Anyone can type a name, so a signature is told apart."""
    host = score.claim.attestations.host
    return (
        f"signed by {host}"
        if certificate and certificate.signed
        else f"declared by {host}, unsigned"
    )


def statuses(score: Score, certificate: Certificate | None) -> dict[str, str]:
    """What Lean checked, what statistics support, and what a person attests."""
    return {
        "Arithmetic": _arithmetic(certificate),
        "Statistics": _statistics(score),
        "Testimony": _testimony(score, certificate),
    }


def _misses(score: Score) -> list[str]:
    bars = score.bars
    missed: Counter[str] = Counter()
    for counts, tasks in score.tally.items():
        missed.update(dict.fromkeys(task_misses(bars, *counts), tasks))
    short, low = missed["trials"], missed["floor"]
    reasons = {
        "min_tasks": f"it has {counted(score.tasks, 'task')} and needs {bars.min_tasks:,}",
        "min_trials": f"{counted(short, 'task')} {'has' if short == 1 else 'have'} "
        f"fewer than {counted(bars.min_trials, 'trial')}",
        "min_rate": f"{counted(low, 'task')} {'is' if low == 1 else 'are'} "
        f"under the floor of {exact_percent(bars.min_rate)}",
        "min_mean": f"the mean of {percent(score.mean_rate)} "
        f"is under {exact_percent(bars.min_mean)}",
    }
    return [reasons[bar] for bar in score.failed]


def _arithmetic(certificate: Certificate | None) -> str:
    if certificate is None:
        return "Exact, in Python. Not checked by Lean; certify does that."
    level, evidence = _LEVELS[certificate.level], _EVIDENCE[certificate.evidence]
    return f"Checked by Lean's kernel {level}. {evidence}"


def _statistics(score: Score) -> str:
    bounds = score.bounds
    if bounds is None:
        return "None claimed: the verdict is about observed rates. --confidence adds bounds."
    return (
        f"With {exact_percent(bounds.level)} confidence, if {bounds.unit}s are independent, the "
        f"true mean on these tasks is at least {percent(bounds.mean_lower_bound, up=False)}. "
        f"Confident rung: {rung_text(bounds.confident_rung)}."
    )


def _testimony(score: Score, certificate: Certificate | None) -> str:
    sworn = score.claim.attestations
    if sworn.host is None:
        return f"None: no host attests {_names(FACTS)}."
    groups = {
        verb: tuple(fact for fact in FACTS if sworn.stated.get(fact) is said)
        for verb, said in (("attests", True), ("denies", False), ("is silent on", None))
    }
    says = "; ".join(f"{verb} {_names(facts)}" for verb, facts in groups.items() if facts)
    return f"As {speaker(score, certificate)}: the host {says}. Lean cannot check this."


def _names(facts: tuple[Fact, ...]) -> str:
    return ", ".join(map(fact_name, facts))

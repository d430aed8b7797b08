"""A plan in words and tables."""

from fractions import Fraction

from rungcheck.model.bars import rung
from rungcheck.model.exact import exact_percent, percent
from rungcheck.render.wording.sections import Section, Table, counted
from rungcheck.statistics.planning import MAX_PLANNED_TRIALS, POWER, Plan


def plan_section(plan: Plan) -> Section:
    """The chance of each way of passing, and the trials that make it likely."""
    level, needs = exact_percent(plan.confidence), rung(plan.rung)

    def row(goal: str, chance: float, wanted: Fraction, trials: int | None) -> tuple[str, ...]:
        shown = "over 99.9%" if chance > 0.999 else percent(Fraction(str(chance)), 1)
        return goal, shown, f"{trials:,}" if trials else "none", exact_percent(wanted)

    rows = (
        row(
            "Observed rates meet the bars",
            plan.chance_of_passing,
            plan.confidence,
            plan.trials_to_pass,
        ),
        row(
            f"Confident rung at {level}",
            plan.chance_of_confident_rung,
            POWER,
            plan.trials_for_confident_rung,
        ),
    )
    if plan.tasks < needs.min_tasks:
        why = f"Every rung needs {needs.min_tasks} tasks. "
    elif plan.rate <= needs.min_mean and not plan.trials_for_confident_rung:
        why = f"More trials help only a rate above the bar of {exact_percent(needs.min_mean)}. "
    else:
        why = (
            ""
            if plan.trials_for_confident_rung
            else f"The search stops at {MAX_PLANNED_TRIALS:,} trials. "
        )
    return Section(
        f"Rung {plan.rung} at a true rate of {exact_percent(plan.rate)}, with "
        f"{counted(plan.tasks, 'task')} of {counted(plan.trials, 'trial')}",
        (
            Table(("Goal", "Chance", "Trials a task needed", "For a chance of"), rows),
            f"{why}This assumes independent trials and the same rate on every task. Not certified.",
        ),
    )

"""The agreement of simulation with reality, in words and a table."""

from rungcheck.render.wording.sections import Section, Table
from rungcheck.statistics.agreement import Agreement


def agreement_section(by_task: dict[str, Agreement]) -> Section:
    """MMRV and Pearson's r on each task."""
    rows = tuple(
        (
            task,
            str(a.policies),
            f"{float(a.mmrv):.3f}",
            "-" if a.pearson is None else f"{a.pearson:.3f}",
        )
        for task, a in by_task.items()
    )
    return Section(
        "Simulated against real rates (not certified)",
        (
            Table(("Task", "Policies", "MMRV", "Pearson's r"), rows),
            "MMRV, the mean maximum rank violation, is 0 when simulation ranks the policies as "
            "the real trials do.",
        ),
    )

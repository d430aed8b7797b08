"""Bugs in the search for an unpaired difference and in its terms, which its tests must catch."""

from mutants import PYTEST, Mutant

CHECK = (*PYTEST, "tests/unconditional")
SEARCH = "python/rungcheck/statistics/unconditional.py"
CELLS = "python/rungcheck/statistics/cells.py"
WINDOWS = "python/rungcheck/statistics/windows.py"
PROVING = "python/rungcheck/proving/unconditional.py"
TERMS = "bridge/rungcheck_bridge/unconditional.py"

MUTANTS: dict[str, Mutant] = {
    "a dropped guard": (WINDOWS, "    if not count.one_task:", "    if False:"),
    "a guard one too low": (WINDOWS, "// ONE) + 1, self.trials)", "// ONE), self.trials)"),
    "several tasks taken for one": (SEARCH, "first.tasks == 1", "True"),
    "the risk not halved": (SEARCH, "risk / 2", "risk"),
    "swapped ends": (SEARCH, "alpha, lower, -gap, p", "alpha, gap, -lower, p"),
    "an end rounded inward": (SEARCH, "end = Fraction(low, GRID)", "end = Fraction(low + 1, GRID)"),
    "unequal counts pooled": (SEARCH, "for task in tasks}) != 1", "for task in tasks}) < 1"),
    "a one-sided p-value": (SEARCH, "return p, self._cells(p)", "return p / 2, self._cells(p)"),
    "no risk kept for the range": (CELLS, "Fraction(979, 1000)", "Fraction(1)"),
    "a range that is too short": (CELLS, "Fraction(9, 1000)", "Fraction(9, 100)"),
    "a cell's best corner": (
        CELLS,
        "np.minimum(starts + self._step, ONE)",
        "np.minimum(starts, ONE)",
    ),
    "ties ranked below": (CELLS, "- 1 - _ALLOWANCE", "- 1 + 1e-5"),
    "the same data twice": (PROVING, 'data_of(second, "second")', 'data_of(first, "second")'),
    "an end that loses its sign": (TERMS, "if value < 0 else size", "if value < -1 else size"),
}

"""Bugs in the tests that stop early, and in the bench session, which their tests must catch."""

from mutants import PYTEST, Mutant

CHECK = (*PYTEST, *(f"tests/sequential/test_{name}.py" for name in ("error", "replay", "record")))
FOLDER = "python/rungcheck/statistics/sequential"
WALK, BETS, RULE = (f"{FOLDER}/{name}.py" for name in ("sign_walk", "mixed_bets", "rule"))
DESIGN, ORDER, REPLAY = (f"{FOLDER}/{name}.py" for name in ("design", "order", "replaying"))
BRIDGE = "bridge/rungcheck_bridge/sequential.py"

MUTANTS: dict[str, Mutant] = {
    "the risk is not split": (DESIGN, "(1 - self.confidence) / 2", "1 - self.confidence"),
    "a part of a round counts": (
        DESIGN,
        "self.horizon // self.tasks",
        "-(-self.horizon // self.tasks)",
    ),
    "a walk over several tasks": (DESIGN, "self.tasks == 1 and ", ""),
    "the walk forgets what it spent": (WALK, "self._spent *= 2", "self._spent = 0"),
    "the walk stops a win early": (WALK, ">= len(self._alive)", ">= len(self._alive) - 1"),
    "the walk stops a win late": (WALK, ">= len(self._alive)", "> len(self._alive)"),
    "the walk spends at once": (WALK, "self._pairs**3", "self._design.horizon**3"),
    "ties do not age the walk": (WALK, "self._pairs**3", "self._tosses**3"),
    "a lost pair costs nothing at the hand-over": (WALK, "min(1, 1 + lead)", "1"),
    "the spent risk is handed over too": (WALK, "Fraction(self._spent, 2**self._tosses)", "0"),
    "the gamblers miss the lost tosses": (WALK, "(100 - stake) ** losses", "100**losses"),
    "a decision within a round": (RULE, "self.pairs % self.design.tasks == 0", "True"),
    "both sides back the first policy": (RULE, "gamblers.play(sign * lead)", "gamblers.play(lead)"),
    "the sum of wealth for its mean": (BETS, "len(stakes) * UNIT", "UNIT"),
    "the richest gambler decides": (BETS, "sum(self._wealth) >", "5 * max(self._wealth) >"),
    "losses cost half": (BETS, "stake * gain)", "stake * max(gain, gain // 2))"),
    "ids in the order of their characters": (ORDER, "key=keys.__getitem__", "key=ids.__getitem__"),
    "a dropped last round": (REPLAY, "in range(rounds)", "in range(rounds - 1)"),
    "tasks in the order of the blocks": (BRIDGE, "key=order.__getitem__", "key=None"),
    "one policy always first": (f"{FOLDER}/bench.py", "1 if heads else -1", "1"),
    "an undone answer still counts": (
        f"{FOLDER}/bench.py",
        "[], Rule(self.rule.design)",
        "[], self.rule",
    ),
}

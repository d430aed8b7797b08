"""Packing an evaluation into the blocks that `RungcheckCore/Data.lean` defines."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from rungcheck_bridge.terms import Term, app
from rungcheck_scoring.task import Task


@dataclass(frozen=True)
class Block:
    """Tasks with the same number of trials, each in a lane of one number."""

    tasks: list[Task]
    trials: int
    logged: bool

    @property
    def depth(self) -> int:
        """Lanes are 2 ** depth bits: whole bytes, with room for the outcomes and the total."""
        total = len(self.tasks) * self.trials
        bits = max(8, total.bit_length() + 1, self.trials if self.logged else 0)
        return (bits - 1).bit_length()

    def term(self) -> Term:
        """The Lean `Block`."""
        if self.logged:
            lanes = self._pack(int((task.outcomes or "0")[::-1], 2) for task in self.tasks)
        else:
            lanes = self.counts()
        return app(
            "Rungcheck.Block.mk", len(self.tasks), self.trials, self.logged, self.depth, lanes
        )

    def counts(self) -> int:
        """Python's count of each task's successes, in its lane."""
        return self._pack(task.successes for task in self.tasks)

    def unpack(self, packed: int) -> list[int]:
        """The number in each task's lane."""
        size = 2**self.depth // 8
        raw = packed.to_bytes(size * len(self.tasks), "little")
        return [int.from_bytes(raw[i : i + size], "little") for i in range(0, len(raw), size)]

    def _pack(self, values: Iterable[int]) -> int:
        size = 2**self.depth // 8
        return int.from_bytes(b"".join(v.to_bytes(size, "little") for v in values), "little")


def blocks_of(tasks: Iterable[Task]) -> list[Block]:
    """Group tasks by their number of trials, and by whether their outcomes are known."""
    groups: defaultdict[tuple[int, bool], list[Task]] = defaultdict(list)
    for task in tasks:
        groups[task.trials, task.outcomes is not None].append(task)
    return [Block(groups[key], *key) for key in sorted(groups)]

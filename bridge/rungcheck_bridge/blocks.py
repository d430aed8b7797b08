"""Packing an evaluation into the blocks that `RungcheckCore/Data.lean` defines."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rungcheck_bridge.terms import Items, Named, Term, app

Row = tuple[int, bool, int]
"""One task: its trials, whether it is logged, and its lane.

In a logged task's lane, bit `j` is set if trial `j` succeeded. Any other holds the successes.
"""


@dataclass(frozen=True)
class Block:
    """Tasks with the same number of trials, each in a lane of one number."""

    places: list[int]
    """Where each of its tasks stands among the rows that were given."""
    trials: int
    logged: bool

    @property
    def depth(self) -> int:
        """Lanes are 2 ** depth bits: whole bytes, with room for the outcomes and the total."""
        total = len(self.places) * self.trials
        bits = max(8, total.bit_length() + 1, self.trials if self.logged else 0)
        return (bits - 1).bit_length()

    def term(self, rows: Sequence[Row]) -> Term:
        """The Lean `Block`."""
        lanes = self.pack(rows[place][2] for place in self.places)
        size = len(self.places)
        return app("Rungcheck.Block.mk", size, self.trials, self.logged, self.depth, lanes)

    def pack(self, values: Iterable[int]) -> int:
        """One number for each task, in its lane."""
        size = 2**self.depth // 8
        return int.from_bytes(b"".join([v.to_bytes(size, "little") for v in values]), "little")

    def unpack(self, packed: int) -> list[int]:
        """The number in each task's lane."""
        size = 2**self.depth // 8
        raw = packed.to_bytes(size * len(self.places), "little")
        return [int.from_bytes(raw[i : i + size], "little") for i in range(0, len(raw), size)]


class Data:
    """An evaluation as Lean's `List Block`, which a theorem mentions by `name`."""

    def __init__(self, rows: Sequence[Row], name: str = "data") -> None:
        groups: defaultdict[tuple[int, bool], list[int]] = defaultdict(list)
        for place, (trials, logged, _) in enumerate(rows):
            groups[trials, logged].append(place)
        self.blocks = [Block(groups[key], *key) for key in sorted(groups)]
        terms = tuple(block.term(rows) for block in self.blocks)
        self.named = Named(name, Items(app("Rungcheck.Block"), terms))

    @property
    def order(self) -> list[int]:
        """The place among the given rows of each of Lean's `rows data`."""
        return [place for block in self.blocks for place in block.places]

    def pack(self, values: Sequence[int]) -> tuple[int, ...]:
        """A number for each row as one for each block, as Lean's `unpack` reads them."""
        return tuple(block.pack(map(values.__getitem__, block.places)) for block in self.blocks)

    def unpack(self, packed: Sequence[int]) -> tuple[int, ...]:
        """The inverse of `pack`."""
        values = (v for block, x in zip(self.blocks, packed, strict=True) for v in block.unpack(x))
        return tuple(value for _, value in sorted(zip(self.order, values, strict=True)))

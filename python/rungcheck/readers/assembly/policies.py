"""The policies in the trial table, and choosing among them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rungcheck.model.errors import InputError, listed, option
from rungcheck.model.evaluation import Evaluation
from rungcheck.readers.assembly.across import with_evident_totals, without_totals_of_policies
from rungcheck.readers.assembly.counts import Counting, Scale
from rungcheck.readers.assembly.evaluation import evaluation_of
from rungcheck.readers.assembly.findings import Findings, Share, places
from rungcheck.readers.assembly.totals import task_places
from rungcheck.readers.ledger import Entry, Ledger
from rungcheck.readers.names import UNNAMED, tidy
from rungcheck.readers.options import ASKED, Options, column_option
from rungcheck.readers.rows import Part, Row


class Policies:
    """Each policy's rows. They are checked only when the policy is wanted."""

    def __init__(self, parts: Sequence[Part], options: Options, ledger: Ledger) -> None:
        self.options, self.ledger = options, ledger
        self.where = places([part.source for part in parts])
        self.scales = {id(part): Scale(part, options) for part in parts}
        if any(scale.largest > 1 for scale in self.scales.values()):
            for scale in self.scales.values():
                scale.beside_percentages = True
        self.shares: defaultdict[str | None, list[Share]] = defaultdict(list)
        self.curves: list[Part] = []
        """The parts that have several policies' results at one task, which they do not name."""
        for part in parts:
            found = self._by_policy(part)
            self.curves += [part] if len(found) > 1 and part.rows[0].task == UNNAMED else []
            for policy, rows in found.items():
                if options.ignore.match(policy):
                    ledger.ignored.append(Entry(part.source, "policy", policy or "", ASKED))
                else:
                    self.shares[policy].append(Share(part, rows))
        self.names = [name for name in self.shares if name is not None]
        self._refuse_doubtful_names()

    def _by_policy(self, part: Part) -> dict[str | None, list[Row]]:
        names = {row.policy for row in part.rows}
        if len(names) < 2:
            return {names.pop() if names else None: part.rows}
        rows = part.rows
        if part.hand_kept:
            count = Counting(part, rows, self.scales[id(part)], self.options)
            rows = without_totals_of_policies(
                part, count, self.options, Findings(ledger=self.ledger)
            )
            rows = with_evident_totals(Share(part, rows), count)
        found: defaultdict[str | None, list[Row]] = defaultdict(list)
        for row in rows:
            found[row.policy].append(row)
        if None in found and len(found) == 2:
            return {next(filter(None, found)): rows}
        return found

    def _refuse_doubtful_names(self) -> None:
        first: dict[str, str] = {}
        for name in () if "policy" in self.options.columns else self.names:
            if (other := first.setdefault(" ".join(name.casefold().split()), name)) != name:
                raise InputError(
                    f"{self.where}: the policies {name!r} and {other!r} differ only in letter case "
                    "or spacing; spell one policy one way or, if they are two, say so with "
                    + column_option("policy")
                )
        if len(self.names) > 1 and None in self.shares:
            source = self.shares[None][0].part.source
            raise InputError(
                f"{source}: names no policy, while other inputs name several; read it by itself, "
                f"or leave it out with {option('ignore', source)}"
            )

    def one(self, wanted: str | None) -> str | None:
        """The policy that is wanted, or the only one. For results that name none, their label."""
        if wanted is None and len(self.names) > 1:
            cause = f"{len(self.names):,} policies, {listed(self.names, 20)}; choose one with "
            cause += option("policy", "NAME")
            if all(name.isdecimal() for name in self.names):
                cause += f" or, if these are tasks and no checkpoints, say {column_option('task')}"
            try:
                self._evaluation(self.names[0])
            except InputError as error:
                cause += f". Also, {error}"
            raise InputError(f"{self.where}: {cause}")
        if wanted is None or not self.names:
            return self.names[0] if self.names else wanted
        if not (found := self._matching(wanted)):
            raise self._unknown(wanted, self.names)
        return found

    def several(self, wanted: Sequence[str], at_most: int | None) -> list[str | None]:
        """Those of the wanted policies that are here, or with none wanted, all."""
        found = dict.fromkeys(filter(None, map(self._matching, wanted))) if wanted else self.names
        if at_most is not None and len(found) > at_most:
            raise InputError(
                f"{self.where}: {len(found):,} policies is past the limit of {at_most:,}; "
                f"choose among them with {option('policy', 'NAME')}"
            )
        return [*found] if self.names else [None]

    def _matching(self, wanted: str) -> str | None:
        folded = tidy(wanted).casefold()
        matches = (
            [name for name in self.names if name == tidy(wanted)]
            or [name for name in self.names if name.casefold() == folded]
            or [name for name in self.names if name.casefold().startswith(f"{folded}/")]
        )
        if len(matches) > 1:
            raise self._unknown(wanted, matches)
        return matches[0] if matches else None

    def _unknown(self, wanted: str, names: Sequence[str]) -> InputError:
        return InputError(
            f"{self.where}: no one policy is named {wanted!r}; give {option('policy', None)} one "
            f"of {listed(names, 20)}"
        )

    def evaluations(self, chosen: Sequence[str | None]) -> list[Evaluation]:
        """An evaluation for each, with the fates of all the rows added to the ledger."""
        found = [self._evaluation(policy) for policy in chosen]
        for _, ledger in found:
            self.ledger.extend(ledger)
        wanted = set(chosen)
        self.ledger.ignored += (
            Entry(share.part.source, "policy", name, "another policy's results")
            for name in self.names
            if name not in wanted
            for share in self.shares[name]
        )
        return [evaluation for evaluation, _ in found]

    def task_rows(self) -> Iterator[Row]:
        """Every policy's rows that are tasks, whether or not they can be counted."""
        for share in (share for shares in self.shares.values() for share in shares):
            count = Counting(*share, self.scales[id(share.part)], self.options)
            kept = task_places(share, list(map(count, share.rows)), self.options, Findings())
            yield from () if share.part.summary else (share.rows[place] for place in kept)

    def _evaluation(self, policy: str | None) -> tuple[Evaluation, Ledger]:
        shares = [*self.shares.get(None, []), *(self.shares.get(policy, []) if policy else [])]
        if not shares:
            raise InputError(f"{self.where or 'the input'}: no trials are left to score")
        # A file of one task's checkpoints may stop before the one that is wanted.
        here = {id(share.part) for share in shares}
        lacking = (part for part in self.curves if id(part) not in here)
        unrun = [Share(part, [Row(UNNAMED, None, policy)]) for part in lacking]
        shares += unrun if any(id(part) in here for part in self.curves) else []
        return evaluation_of(policy, shares, self.scales, self.options, self.ledger)

"""A bench session on disk: its CSV log, and beside it the setup that the session is held to."""

import csv
import io
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import ValidationError

from rungcheck.model.errors import InputError, option
from rungcheck.model.exact import MAX_DIGITS, decimal_text, fraction_text, read_rate
from rungcheck.model.files import write_whole
from rungcheck.statistics.sequential.bench import Answer, Bench, Setup, Turn

_COLUMNS = "policy", "task", "trial", "success", "score", "crashed", "assisted"
_PLAIN_COLUMNS = tuple(column for column in _COLUMNS if column != "score")
# A spreadsheet takes a cell that starts so for a formula, a number or a date.
_NOT_TEXT = re.compile(r"[=+\-@'.0-9]")


class BenchLog:
    """A session whose every change is on disk before the call returns."""

    def __init__(self, path: Path, bench: Bench) -> None:
        self.path = path
        self.bench = bench
        self._columns: tuple[str, ...] = ()

    def add(self, answer: Answer) -> None:
        """Record the answer to the next turn."""
        turn = self.bench.turns[0]
        self.bench.add(turn, answer)
        if answer.kind == "score" and "score" not in self._columns:
            self.rewrite()
            return
        with self.path.open("ab") as file:
            file.write(_csv([_row(turn, answer, self._columns)]).encode())
            file.flush()
            os.fsync(file.fileno())

    def undo(self) -> None:
        """Take back the last answer."""
        self.bench.undo()
        self.rewrite()

    def rewrite(self) -> None:
        """Write the whole log."""
        trials = self.bench.trials
        scored = any(answer.kind == "score" for _, answer in trials)
        self._columns = _COLUMNS if scored else _PLAIN_COLUMNS
        text = _csv([self._columns, *(_row(*trial, self._columns) for trial in trials)])
        # Excel needs the byte-order mark to read names that are not ASCII.
        write_whole(
            self.path, text.encode("utf-8" if text.isascii() else "utf-8-sig"), replace=True
        )


@contextmanager
def open_log(path: Path, setup: Setup) -> Iterator[BenchLog]:
    """Begin a session, or take it up where its log ends. Only one may have the log open."""
    if not path.parent.is_dir() or (path.exists() and not path.is_file()):
        raise InputError(f"cannot write {path}: name a file in a folder that exists")
    real = path.resolve()
    setup_path = real.with_name(f".{real.name}.setup")
    try:
        held = FileLock(real.with_name(f".{real.name}.lock")).acquire(blocking=False)
    except Timeout:
        raise InputError(f"another session is recording into {path}; end it first") from None
    with held:
        header, rows = _read(path)
        if header and setup_path.exists():
            setup = _as_begun(path, setup_path, setup, strict=bool(rows))
        log = BenchLog(path, Bench(setup))
        for line, cells in rows:
            try:
                _resume(log.bench, dict(zip(header, cells, strict=True)))
            except ValueError as error:
                cause = error if isinstance(error, InputError) else "it is not a whole row"
                raise InputError(f"cannot resume {path} at line {line}: {cause}") from None
        write_whole(setup_path, setup.model_dump_json().encode(), replace=True)
        log.rewrite()
        yield log


def _read(path: Path) -> tuple[tuple[str, ...], list[tuple[int, list[str]]]]:
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            lines = csv.reader(file)
            header = tuple(next(lines, _PLAIN_COLUMNS))
            if header in (_COLUMNS, _PLAIN_COLUMNS):
                return header, [(lines.line_num, cells) for cells in lines if any(cells)]
    except FileNotFoundError:
        return (), []
    except (UnicodeDecodeError, csv.Error):
        pass
    raise InputError(
        f"{path} is not a log as record writes it, in UTF-8 with the header "
        f"{','.join(_PLAIN_COLUMNS)}; it is left as it is, so choose another name"
    )


def _as_begun(path: Path, setup_path: Path, given: Setup, *, strict: bool) -> Setup:
    """The stored setup. Changing it after a trial would void the confidence."""
    try:
        begun = Setup.model_validate_json(setup_path.read_bytes())
    except ValidationError:
        raise InputError(f"{setup_path} is damaged; delete it, and give the same options") from None
    for keyword, was, now in (
        ("policy", sorted(begun.policies), sorted(given.policies)),
        ("task", sorted(begun.tasks), sorted(given.tasks)),
        ("pairs", [begun.pairs], [given.pairs]),
        ("confidence", [begun.confidence], [given.confidence]),
    ):
        if was != now:
            if not strict:
                return given
            options = " ".join(option(keyword, str(value)) for value in was)
            raise InputError(
                f"{path} was begun with {options}, which cannot change after a trial; "
                "give that again, or start a new log"
            )
    return begun


def _resume(bench: Bench, cells: dict[str, str]) -> None:
    score = read_rate(cells.get("score", cells["success"]))
    answer = Answer(score, "score" if "score" in cells else "outcome")
    if cells["crashed"] == "1" or cells["assisted"] == "1":
        answer = Answer(Fraction(0), "crashed" if cells["crashed"] == "1" else "assisted")
    for turn in bench.turns:
        if _row(turn, answer, cells) == list(cells.values()):
            bench.add(turn, answer)
            return
    if not bench.turns:
        raise InputError("with these options the test had ended before it")
    policies = " or ".join(repr(turn.policy) for turn in bench.turns)
    _, task, number = bench.turns[0]
    raise InputError(
        f"expected trial {number} of {policies} on {task!r}, with cells that agree; "
        "give the options that the log was begun with, or mend the row"
    )


def _row(turn: Turn, answer: Answer, columns: Iterable[str]) -> list[str]:
    decimal = decimal_text(answer.score, MAX_DIGITS)
    cells = {
        "policy": _as_text(turn.policy),
        "task": _as_text(turn.task),
        "trial": turn.round,
        "success": int(answer.score == 1),
        "score": decimal if Fraction(decimal) == answer.score else fraction_text(answer.score),
        "crashed": int(answer.kind == "crashed"),
        "assisted": int(answer.kind == "assisted"),
    }
    return [str(cells[column]) for column in columns]


def _as_text(name: str) -> str:
    return f"'{name}" if _NOT_TEXT.match(name) else name


def _csv(rows: Iterable[Iterable[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()

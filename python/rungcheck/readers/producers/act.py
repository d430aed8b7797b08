"""ACT's `result_CHECKPOINT.txt`: the episodes that reached each reward, of which the last wins."""

import re

from rungcheck.readers.files import File
from rungcheck.readers.names import UNNAMED
from rungcheck.readers.options import Options
from rungcheck.readers.producers.stated import stated_total
from rungcheck.readers.rows import Part, Row, Tally, refusal
from rungcheck.readers.trials import packed

_LEVEL = re.compile(r"(?m)^Reward >= (\d{1,9}): (\d{1,9})/(\d{1,9})")
_LIST = re.compile(r"\[([^\]]*)\]")


def parts(file: File, _: Options) -> list[Part]:
    """One task, which the file does not name, and a policy for each checkpoint."""
    blocks = [
        own for own in re.split(r"(?m)^(?=Success rate: )", file.text()) if _LEVEL.search(own)
    ]
    named = re.fullmatch(r"result_(.+)\.txt", file.name, re.I)
    found = []
    for number, block in enumerate(blocks, 1):
        policy = f"result {number}" if blocks[1:] else named[1] if named else None
        rows = [row._replace(policy=policy) for row in _rows(file, block)]
        found.append(Part(file.label, "ACT's episodes at the top reward", rows, produced=True))
        found[-1].named_by_path = True
    return found


def _rows(file: File, block: str) -> list[Row]:
    levels = _LEVEL.findall(block)
    top, successes, trials = levels[-1]
    stated = re.match(r"Success rate: (\d+(?:\.\d*)?)(%?)\s", block)
    rate = float(stated[1]) / (100 if stated[2] else 1) if stated else -1
    in_order = [int(level) for level, _, _ in levels] == list(range(len(levels))) and levels[1:]
    if not (in_order and stated and abs(rate * int(trials) - int(successes)) < 0.5):
        cause = "its last reward level is not its success rate, so it is cut off or edited"
        raise refusal(file.label, None, f"{cause}; give the file as it was written")
    lists = _LIST.findall(block)
    best = re.findall(r"(?<![a-z\d.])\d+(?:\.\d*)?", lists[-1]) if len(lists) == 2 else []
    log = "".join("01"[float(reward) >= int(top)] for reward in best)
    if len(log) != int(trials):
        return [Row(UNNAMED, Tally(successes, trials))]
    task = packed(UNNAMED, log.count("1"), len(log), log, ids=range(len(log)))
    return [Row(UNNAMED, task), *stated_total("Success rate", stated[1] + stated[2])]

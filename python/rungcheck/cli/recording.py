"""The record command. The parser imports this, so it imports little until it runs."""

import io
import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("log", metavar="LOG", help="the CSV file to write, or to resume")
    add("--policy", action="append", required=True, metavar="NAME", help="give it twice")
    add("--task", action="append", metavar="NAME", help="repeatable (default: one, called task)")
    add("--pairs", type=int, required=True, metavar="N", help="the most to run, over all the tasks")
    add("--confidence", default="95%", metavar="LEVEL", help="default: 95%%")


def record(args: Namespace) -> None:
    from rungcheck.certificates.bench_log import open_log
    from rungcheck.model.errors import InputError
    from rungcheck.render.terminal import print_error, print_line
    from rungcheck.render.wording import recording as wording
    from rungcheck.statistics.sequential.bench import Setup, read_answer

    if len(args.policy) != 2:
        raise InputError(f"a session takes --policy twice, not {len(args.policy)} times")
    setup = Setup(
        policies=tuple(args.policy),
        tasks=tuple(args.task or ["task"]),
        pairs=args.pairs,
        confidence=args.confidence,
        seed=os.urandom(16).hex(),
    )
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    with open_log(Path(args.log), setup) as log:
        bench = log.bench
        if bench.turns:
            print_line(wording.opening(bench, log.path))
        while bench.turns:
            print_line(wording.prompt(bench))
            if not (line := sys.stdin.readline()):
                break
            if answer := read_answer(line := line.strip()):
                log.add(answer)
            elif line.lower() != "undo":
                print_error(f"{line[:40]!r} is not recorded; type {wording.ANSWERS}")
            elif bench.trials:
                log.undo()
                print_line("Took back the last answer.")
            else:
                print_error("there is nothing to undo")
        for line in wording.closing(bench, log.path):
            print_line(line)

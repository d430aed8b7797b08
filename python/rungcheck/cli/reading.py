"""The options that say how to read results. The parser imports this, so it imports little."""

from argparse import ArgumentParser, Namespace
from typing import Any

from rungcheck.cli.pairs import pairs_of


def add_options(parser: ArgumentParser, *, several_policies: bool = False) -> None:
    add = parser.add_argument_group("reading").add_argument
    if several_policies:
        add("--policy", action="append", metavar="NAME", help="compare only these (repeatable)")
    else:
        add("--policy", metavar="NAME", help="the policy to pick from the input, or to call it")
    add(
        "--column",
        action="append",
        metavar="ROLE=NAME",
        help="the column for a role such as task, outcome, trial or family; A+B joins two, "
        "no NAME turns the role off, and sheet=NAME picks a sheet (repeatable)",
    )
    add("--success", action="append", metavar="VALUE", help="an outcome that means success")
    add("--trials", type=int, metavar="N", help="trials a task, where the input has only rates")
    add("--allow-incomplete", action="store_true", help="score an unfinished run, with a caveat")


def keywords(args: Namespace) -> dict[str, Any]:
    """The keyword arguments of `read`, less the policy."""
    return {
        "columns": pairs_of("--column", args.column, last=False),
        "success": args.success,
        "trials": args.trials,
        "allow_incomplete": args.allow_incomplete,
    }


def read(args: Namespace) -> None:
    from rungcheck import readers
    from rungcheck.render.terminal import print_line

    for note in readers.read(*args.inputs, policy=args.policy, **keywords(args)).notes:
        print_line(note)

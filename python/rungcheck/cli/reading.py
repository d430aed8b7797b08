"""The options that say how to read results. The parser imports this, so it imports little."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import Any

from rungcheck.model.errors import InputError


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
    add(
        "--ignore",
        action="append",
        metavar="NAME",
        help="leave out this row, column, sheet or file; every output says so (repeatable)",
    )
    add(
        "--keep",
        action="append",
        metavar="NAME",
        help="this row or column is a task, whatever it looks like (repeatable)",
    )
    add("--encoding", metavar="NAME", help="for text that is not Unicode, such as cp1252 or gbk")
    add("--runs", action="store_true", help="the inputs, or a folder's subfolders, are repeats")
    add("--out-of", metavar="N", help="the full score, where trials have partial credit")


def keywords(args: Namespace) -> dict[str, Any]:
    """The keyword arguments of `read`, less the policy."""
    return {
        "columns": _columns(args.column or ()),
        "success": args.success,
        "trials": args.trials,
        "allow_incomplete": args.allow_incomplete,
        "ignore": args.ignore,
        "keep": args.keep,
        "encoding": args.encoding,
        "runs": args.runs,
        "out_of": args.out_of,
    }


def _columns(given: Sequence[str]) -> dict[str, str]:
    """Each ROLE=NAME. A name may hold = itself, and no name turns the role off."""
    pairs = [text.partition("=") for text in given]
    columns = {role.strip().lower(): name for role, _, name in pairs}
    if len(columns) < len(pairs) or not all(role and sign for role, sign, _ in pairs):
        raise InputError("--column takes ROLE=NAME, with each role once")
    return columns


def read(args: Namespace) -> None:
    from rungcheck.readers import account
    from rungcheck.render.terminal import print_json, print_sections
    from rungcheck.render.wording.ledger import ledger_sections, ledger_summary

    evaluations, ledger = account(*args.inputs, policy=args.policy, **keywords(args))
    if args.json:
        print_json(ledger.to_json() | {"policies": list(map(ledger_summary, evaluations))})
    else:
        print_sections(ledger_sections(evaluations, ledger))

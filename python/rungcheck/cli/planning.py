"""The plan command. The parser imports this, so it imports little until it runs."""

from argparse import ArgumentParser, Namespace


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--rate", required=True, metavar="R", help="the supposed true rate of every task")
    add("--rung", type=int, default=8, metavar="K", help="default: 8")
    add("--tasks", type=int, default=50, metavar="N", help="default: 50")
    add("--trials", type=int, default=20, metavar="N", help="on each task (default: 20)")
    add("--confidence", default="95%", metavar="LEVEL", help="default: 95%%")


def plan(args: Namespace) -> None:
    from rungcheck.model.exact import fields_to_json
    from rungcheck.render.terminal import print_json, print_sections
    from rungcheck.render.wording.planning import plan_section
    from rungcheck.statistics import planning

    found = planning.plan(
        args.rate, rung=args.rung, tasks=args.tasks, trials=args.trials, confidence=args.confidence
    )
    if args.json:
        print_json(fields_to_json(found) | {"certified": False})
    else:
        print_sections([plan_section(found)])

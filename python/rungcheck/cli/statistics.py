"""The statistical commands: compare, plan and agreement."""

from argparse import Namespace
from pathlib import Path

from rungcheck.cli import arguments
from rungcheck.cli.terminal import print_json, print_sections, working
from rungcheck.comparing import checked_comparison, named_evaluations
from rungcheck.views.comparison import comparison_sections
from rungcheck.views.planning import agreement_section, plan_section
from rungcheck_scoring.analysis import planning
from rungcheck_scoring.analysis.agreement import agreement_by_task
from rungcheck_scoring.exact import fields_to_json


def compare(args: Namespace) -> None:
    with working("Comparing"):
        named = named_evaluations(args.lean, args.inputs, args.policy, **arguments.reading(args))
        comparison = checked_comparison(
            args.lean, named, args.confidence, paired=args.paired, common_tasks=args.common_tasks
        )
    if args.json:
        print_json(comparison.to_json())
    else:
        print_sections(comparison_sections(comparison))


def plan(args: Namespace) -> None:
    found = planning.plan(
        args.rate, rung=args.rung, tasks=args.tasks, trials=args.trials, confidence=args.confidence
    )
    if args.json:
        print_json(fields_to_json(found) | {"certified": False})
    else:
        print_sections([plan_section(found)])


def agreement(args: Namespace) -> None:
    by_task = agreement_by_task(Path(args.table), real=args.real, sim=args.sim)
    if args.json:
        for task, found in by_task.items():
            print_json({"task": task} | fields_to_json(found) | {"certified": False})
    else:
        print_sections([agreement_section(by_task)])

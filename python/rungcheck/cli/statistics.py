"""The statistical commands: compare and agreement."""

from argparse import Namespace
from pathlib import Path

from rungcheck.cli import reading
from rungcheck.model.exact import fields_to_json
from rungcheck.proving.comparing import checked_comparison, named_evaluations
from rungcheck.render.terminal import print_json, print_sections, working
from rungcheck.render.wording.agreement import agreement_section
from rungcheck.render.wording.comparison import comparison_sections
from rungcheck.statistics.agreement import agreement_by_task


def compare(args: Namespace) -> None:
    with working("Comparing"):
        named = named_evaluations(args.lean, args.inputs, args.policy, **reading.keywords(args))
        comparison = checked_comparison(
            args.lean, named, args.confidence, paired=args.paired, common_tasks=args.common_tasks
        )
    if args.json:
        print_json(comparison.to_json())
    else:
        print_sections(comparison_sections(comparison))


def agreement(args: Namespace) -> None:
    by_task = agreement_by_task(Path(args.table), real=args.real, sim=args.sim)
    if args.json:
        for task, found in by_task.items():
            print_json({"task": task} | fields_to_json(found) | {"certified": False})
    else:
        print_sections([agreement_section(by_task)])

"""Bugs in the assembler, which the readers' tests must catch."""

from mutants import PYTEST, Mutant

FILES = "cases", "tables", "producers", "runs_and_scores", "documents", "inputs", "published"
CHECK = (*PYTEST, *(f"tests/readers/test_{name}.py" for name in FILES))

COUNTS, EVALUATION, MERGING, POLICIES, SUMMARIES, SUMS, TOTALS, UNFINISHED = (
    f"python/rungcheck/readers/assembly/{name}.py"
    for name in (
        *("counts", "evaluation", "merging", "policies"),
        *("summaries", "sums", "totals", "unfinished"),
    )
)
TRIALS = "python/rungcheck/readers/trials.py"

MUTANTS: dict[str, Mutant] = {
    "a total by its label alone": (
        TOTALS,
        "        if (fits and not all_trials) or",
        "        if (False and not all_trials) or",
    ),
    "a total taken for a task": (TOTALS, "if i not in totals and i not in", "if i not in"),
    "an ignored row kept": (TOTALS, "not in totals and i not in left_out]", "not in totals]"),
    "an unlabelled sum kept": (TOTALS, "_FEWEST_SUMMED = 3", "_FEWEST_SUMMED = 30"),
    "a total's missing trials": (TOTALS, "trials.value > sums.trials and", "False and"),
    "any average borne out": (SUMS, "if rate and self._averages(rate):", "if rate:"),
    "the first of several counts": (COUNTS, "if len(counts) == 1:", "if counts:"),
    "more successes than trials": (COUNTS, "if successes > trials:", "if False:"),
    "a faulty row dropped": (
        EVALUATION,
        "            raise part.refusal(row.line, result.cause)",
        "            results[place] = None",
    ),
    "an unfinished run passed": (EVALUATION, "if not options.allow_incomplete:", "if False:"),
    "assumed trials unmarked": (EVALUATION, "if is_assumed(tally):", "if False:"),
    "a repeated start unmarked": (EVALUATION, "if len(set(starts)) < len(starts):", "if False:"),
    "two spellings as two tasks": (MERGING, "if other != row.task and not", "if False and not"),
    "a repeated task added up": (MERGING, "own is part and own.pooled", "own is part"),
    "a copy as a run": (MERGING, "    _refuse_copies(counted)\n", ""),
    "a repeated trial id": (TRIALS, "ranked, ranked[1:])", "ranked, ())"),
    "a dropped shard": (MERGING, "joined_shards(tasks)", "joined_shards(tasks[1:])"),
    "a missing shard": (UNFINISHED, "if len(sources) < total:", "if False:"),
    "a part of a suite unmarked": (UNFINISHED, 'findings.caveat("part_of_suite", said)', "pass"),
    "an unchecked summary": (
        EVALUATION,
        "    check_summaries(summaries, counted, options, findings)\n",
        "",
    ),
    "a summary counted twice": (SUMMARIES, "if is_summary else", "if False else"),
    "the first of several policies": (
        POLICIES,
        "if wanted is None and len(self.names) > 1:",
        "if False:",
    ),
}

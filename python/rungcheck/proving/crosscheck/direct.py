"""A third opinion: `norm_num` on the spec's own definitions, with no checker and no packing."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from rungcheck.model.judgement import Judgement
from rungcheck.model.task import Task
from rungcheck_bridge.library import Library
from rungcheck_bridge.statement import SPEC_NAMESPACE

HEADER = f"import {SPEC_NAMESPACE}\nopen {SPEC_NAMESPACE}\nset_option linter.all false\n"


def direct_proof(score: Judgement, namespace: str) -> str:
    """Lean source that proves the score's counts, mean and verdict from the spec alone."""
    tasks, bars = score.claim.evaluation.tasks, score.bars
    numbers = range(len(tasks))
    listed = ", ".join(f"t{i}" for i in numbers)
    facts = "".join(f", n{i}, r{i}" for i in numbers)
    total = "".join(f"successRate t{i} + (" for i in numbers) + "0" + ")" * len(tasks)
    thresholds = f"⟨{bars.min_mean}, {bars.min_rate}, {bars.min_trials}, {bars.min_tasks}⟩"
    solved = f"Solved {thresholds if bars.rung is None else f'(Rung {bars.rung})'} (E p q r)"
    return f"""\
namespace {namespace}
{"".join(map(_task, numbers, tasks))}
def E (p q r : Prop) : Evaluation {len(tasks)} := ⟨List.get [{listed}], p, q, r⟩
theorem every (p q r) (P : TaskResult → Prop) :
    (∀ i, P ((E p q r).task i)) ↔ ∀ t ∈ [{listed}], P t :=
  (List.forall_mem_iff_get (l := [{listed}]) (p := P)).symm
theorem mean (p q r) : meanSuccessRate (E p q r) = {score.mean_rate} := by
  rw [meanSuccessRate, show ∑ i, successRate ((E p q r).task i) = {total} from rfl]
  norm_num [Rung{facts}]
theorem verdict (p q r) : {f"{solved} ↔ p ∧ q ∧ r" if score.bars_met else f"¬{solved}"} := by
  rw [Solved, every p q r (_ ≤ ·.trials), every p q r (_ ≤ successRate ·), mean]
  norm_num [E, Rung{facts}]
end {namespace}
"""


def _task(i: int, task: Task) -> str:
    log = task.outcomes or ("1" * task.successes).ljust(task.trials, "0")
    outcomes = ", ".join("true" if outcome == "1" else "false" for outcome in log)
    return f"""\
def t{i} : TaskResult := ⟨{task.trials}, List.get [{outcomes}]⟩
theorem n{i} : t{i}.trials = {task.trials} := rfl
theorem r{i} : successRate t{i} = {task.successes} / {task.trials} := by
  rw [successRate, show successCount t{i} = {task.successes} by decide +kernel, n{i}]
  norm_num
"""


def directly_proved(library: Library, scores: Sequence[Judgement], timeout: float) -> bool:
    """Whether Lean accepts the direct proof of every one of these scores."""
    proofs = (direct_proof(score, f"Case{number}") for number, score in enumerate(scores))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "Direct.lean").write_text(HEADER + "".join(proofs), encoding="utf-8")
        # The compiled file shows that Lean really got to the end.
        arguments = "-o", "Direct.olean", "Direct.lean"
        run = library.toolchain.lean(arguments, Path(folder), library.search_path, timeout)
        return Path(folder, "Direct.olean").is_file() and not run.returncode

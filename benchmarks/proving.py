"""rungcheck against proving `Solved (Rung 8)` directly from the spec. Needs Mathlib."""

import tempfile
from functools import cache
from pathlib import Path

from measure import RUNGCHECK, call, evaluation, process, shown, table, write_trials

import rungcheck
from rungcheck.proving.crosscheck.direct import HEADER, direct_proof
from rungcheck_bridge.library import find_library

UNLIMITED = "set_option maxRecDepth 100000\nset_option maxHeartbeats 0\n"


def decide_proof(results):
    """Outcomes as `Nat.testBit`, the clauses cast to ℚ, and one `decide +kernel`."""
    bits = ", ".join(hex(int(task.outcomes[::-1], 2)) for task in results.tasks)
    n, trials = len(results.tasks), results.tasks[0].trials
    return f"""
def bits : List ℕ := [{bits}]
def E : Evaluation {n} :=
  ⟨fun i => ⟨{trials}, fun j => (bits.getD i 0).testBit j⟩, True, True, True⟩
def rate (t : TaskResult) : ℚ := successCount t / t.trials
theorem rate_cast (t : TaskResult) : successRate t = rate t := by simp [successRate, rate]
theorem solved : Solved (Rung 8) E := by
  obtain ⟨a, b, c, d⟩ : 50 ≤ {n} ∧ (∀ i, 20 ≤ (E.task i).trials) ∧
      (∀ i, 1 / 4 ≤ rate (E.task i)) ∧ 9 / 10 ≤ (∑ i, rate (E.task i)) / {n} := by decide +kernel
  have sum : ((∑ i, rate (E.task i) : ℚ) : ℝ) = _ := map_sum (Rat.castHom ℝ) _ _
  refine ⟨trivial, trivial, trivial, a, b, fun i => ?_, ?_⟩
  · have := (Rat.cast_le (K := ℝ)).mpr (c i)
    norm_num [Rung, rate_cast] at this ⊢
    exact this
  · have := (Rat.cast_le (K := ℝ)).mpr d
    rw [Rat.cast_div (∑ _, _), sum] at this
    norm_num [Rung, meanSuccessRate, rate_cast] at this ⊢
    exact this
"""


def main():
    try:
        library = find_library("spec")
    except rungcheck.LeanError as error:
        print(f"\nSkipped the direct proofs: {error}")
        return
    with tempfile.TemporaryDirectory() as scratch:
        rows = comparisons(library, Path(scratch))
        header = "Work", "rungcheck", "Direct `decide`", "Ratio", "Target", "Direct `norm_num`"
        table("Against a direct proof", header, rows)


def comparisons(library, folder):
    def lean(text, repeats):
        (folder / "Direct.lean").write_text(HEADER + UNLIMITED + text)
        settings = library.toolchain.environment(library.search_path)
        command = library.toolchain.program("lean"), folder / "Direct.lean"
        return process(*command, repeats=repeats, env=settings).seconds

    @cache
    def direct(tasks, trials):
        results, small = evaluation([trials] * tasks), tasks * trials < 10_000
        by_norm_num = lean(direct_proof(rungcheck.score(results), "X"), 1) if small else None
        return lean(decide_proof(results), 3 if small else 1), by_norm_num

    def row(work, ours, shape, target, less=0):
        by_decide, by_norm_num = direct(*shape)
        beside = shown(by_norm_num - less) if by_norm_num else "not run"
        ratio = f"{(by_decide - less) / ours:,.1f}×"
        return work, shown(ours), shown(by_decide - less), ratio, f"{target:,}×", beside

    importing = lean("", 5)
    with rungcheck.Session("core") as session:
        session.certify(evaluation([1]))
        for tasks, trials, target in (50, 20, 1000), (130, 500, 1000):
            # Every call gets new outcomes.
            fresh = iter([evaluation([trials] * tasks, seed=seed) for seed in range(31)])
            ours = call(lambda fresh=fresh: session.certify(next(fresh)), 31)
            work = f"`Session.certify`, {tasks} × {trials}, warm, `core`"
            yield row(work, ours, (tasks, trials), target, less=importing)
    for level, tasks, trials, target in ("core", 50, 20, 4), ("spec", 50, 100, 2):
        path = write_trials(folder / "trials.csv", evaluation([trials] * tasks))
        ours = process(RUNGCHECK, "certify", path, "--level", level, repeats=7, cwd=folder).seconds
        work = f"`rungcheck certify`, {tasks} × {trials}, `{level}`"
        yield row(work, ours, (tasks, trials), target)

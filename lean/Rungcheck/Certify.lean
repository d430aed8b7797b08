import Rungcheck.Bounds.Headlines
import Rungcheck.Equivalence
import Rungcheck.Sequential
import Rungcheck.Statement
import Rungcheck.Unconditional
import RungcheckCore

/-!
# Whatever the checker accepts is true of the spec

A check at level `spec` imports this module, and is an instance of `certified` or `certified_rung`.
-/

namespace Rungcheck

open OpenSpur.Problems.GeneralistRobotManipulation

/-- Whatever the checker accepts against rational bars is true of the spec's `Solved`. -/
theorem certified (T : Core.Thresholds) (A : Testimony) (data : List Block) (F : Figures)
    (accepted : check T A data F = true) : Certified T.toSpec A data F := by
  have core := Core.certified T A data F accepted
  refine ⟨fun p q r => ?_, fun E records => ?_⟩
  · obtain ⟨n, task, records⟩ := core.possible p q r
    exact ⟨n, fun i => ⟨(task i).trials, (task i).success⟩, records⟩
  have h := core.figures (toCore E) records
  exact {
    tasks := h.tasks
    counts := h.counts
    mean := by rw [meanSuccessRate_eq_core, h.mean]
    tasksMet := h.tasksMet
    trialsMet := h.trialsMet
    floorMet := by
      simpa only [Core.Thresholds.toSpec, successRate_eq_core, Rat.cast_le] using h.floorMet
    meanMet := by
      simpa only [Core.Thresholds.toSpec, meanSuccessRate_eq_core, Rat.cast_le] using h.meanMet
    solved := (solved_toSpec_iff T E).trans h.solved
    rungs := fun k => toSpec_rung k ▸ (solved_toSpec_iff _ E).trans (h.rungs k)
    verdict := fun truthful => by rw [solved_toSpec_iff]; exact h.verdict truthful }

/-- Whatever the checker accepts at a rung is true of the spec's own `Rung k`. -/
theorem certified_rung (k : ℕ) (A : Testimony) (data : List Block) (F : Figures)
    (accepted : check (Core.Rung k) A data F = true) : Certified (Rung k) A data F :=
  toSpec_rung k ▸ certified _ A data F accepted

end Rungcheck

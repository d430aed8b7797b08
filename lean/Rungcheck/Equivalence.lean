import OpenSpur.Problems.GeneralistRobotManipulation
import RungcheckCore.Spec

/-!
# The spec's `Solved` and the rational one are the same statement

## Main results

* `solved_toSpec_iff`: they agree for every evaluation and all rational bars, with no tasks and
  with no trials too.
* `toSpec_rung`: the spec's `Rung k` is a set of rational bars.
-/

namespace Rungcheck

open OpenSpur.Problems.GeneralistRobotManipulation

/-- Rational bars as the spec's bars. -/
def Core.Thresholds.toSpec (T : Core.Thresholds) :
    OpenSpur.Problems.GeneralistRobotManipulation.Thresholds where
  minMeanRate := T.minMeanRate
  minPerTaskRate := T.minPerTaskRate
  minTrials := T.minTrials
  minTasks := T.minTasks

/-- The same task, in the restatement's type. -/
abbrev taskToCore (t : TaskResult) : Core.TaskResult := ⟨t.trials, t.success⟩

/-- The same evaluation, in the restatement's type. -/
abbrev toCore {n : ℕ} (E : Evaluation n) : Core.Evaluation n :=
  ⟨fun i => taskToCore (E.task i), E.tasksUnseen, E.policyFrozen, E.noHumanAssistance⟩

theorem successCount_eq_core (t : TaskResult) :
    successCount t = Core.successCount (taskToCore t) :=
  rfl

theorem successRate_eq_core (t : TaskResult) :
    successRate t = Core.successRate (taskToCore t) := by
  simp [successRate, Core.successRate, successCount_eq_core]

theorem meanSuccessRate_eq_core {n : ℕ} (E : Evaluation n) :
    meanSuccessRate E = Core.meanSuccessRate (toCore E) := by
  have sum (f : Fin n → ℚ) : ∑ i, (f i : ℝ) = ((List.ofFn f).sum : ℚ) := by
    rw [List.ofFn_eq_map]
    exact (map_sum (Rat.castHom ℝ) f Finset.univ).symm
  simp only [meanSuccessRate, Core.meanSuccessRate, successRate_eq_core, sum, Rat.cast_div,
    Rat.cast_natCast]

/-- The spec's `Solved` over ℝ holds exactly when its restatement over ℚ does. -/
theorem solved_toSpec_iff (T : Core.Thresholds) {n : ℕ} (E : Evaluation n) :
    Solved T.toSpec E ↔ Core.Solved T (toCore E) := by
  simp only [Solved, Core.Solved, Core.Thresholds.toSpec, successRate_eq_core,
    meanSuccessRate_eq_core, Rat.cast_le]

/-- The spec's `Rung k` has rational bars. -/
theorem toSpec_rung (k : ℕ) : (Core.Rung k).toSpec = Rung k := by
  simp only [Core.Thresholds.toSpec, Core.Rung, Rung, Rat.mkRat_eq_div, Thresholds.mk.injEq,
    and_true]
  constructor
  · push_cast
    linarith
  · norm_num

end Rungcheck

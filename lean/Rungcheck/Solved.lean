import Mathlib.Algebra.BigOperators.Fin
import Rungcheck.Rates
import Rungcheck.Statement

/-!
# What keeps an evaluation solved

## Main results

* `solved_of_thresholds_le`: laxer bars.
* `solved_of_success_le`: turning failures into successes.
* `solved_iff_of_counts_eq`: any other log with the same counts.
* `solved_perm_iff`: any order of the tasks.
* `solved_append`: joining it to another solved evaluation.
-/

namespace Rungcheck

open OpenSpur.Problems.GeneralistRobotManipulation

variable {m n : ℕ} {T T' : Thresholds} {E E' : Evaluation n}

theorem facts_of_solved (h : Solved T E) : Facts E :=
  ⟨h.1, h.2.1, h.2.2.1⟩

/-- Laxer bars keep an evaluation solved. -/
theorem solved_of_thresholds_le (mean : T'.minMeanRate ≤ T.minMeanRate)
    (floor : T'.minPerTaskRate ≤ T.minPerTaskRate) (trials : T'.minTrials ≤ T.minTrials)
    (tasks : T'.minTasks ≤ T.minTasks) : Solved T E → Solved T' E :=
  fun ⟨p, q, r, htasks, htrials, hfloor, hmean⟩ => ⟨p, q, r, tasks.trans htasks,
    fun i => trials.trans (htrials i), fun i => floor.trans (hfloor i), mean.trans hmean⟩

theorem solved_of_successCount_le (facts : Facts E → Facts E')
    (trials : ∀ i, (E.task i).trials = (E'.task i).trials)
    (counts : ∀ i, successCount (E.task i) ≤ successCount (E'.task i)) (h : Solved T E) :
    Solved T E' := by
  have rates (i) : successRate (E.task i) ≤ successRate (E'.task i) := by
    rw [successRate, successRate, trials]
    exact div_le_div_of_nonneg_right (Nat.cast_le.mpr (counts i)) (Nat.cast_nonneg _)
  obtain ⟨p, q, r⟩ := facts (facts_of_solved h)
  obtain ⟨-, -, -, htasks, htrials, hfloor, hmean⟩ := h
  exact ⟨p, q, r, htasks, fun i => trials i ▸ htrials i, fun i => (hfloor i).trans (rates i),
    hmean.trans <|
      div_le_div_of_nonneg_right (Finset.sum_le_sum fun i _ => rates i) (Nat.cast_nonneg _)⟩

/-- Turning failures into successes keeps an evaluation solved. -/
theorem solved_of_success_le (facts : Facts E → Facts E')
    (trials : ∀ i, (E.task i).trials = (E'.task i).trials)
    (kept : ∀ i j, (E.task i).success j → (E'.task i).success (j.cast (trials i))) :
    Solved T E → Solved T E' :=
  solved_of_successCount_le facts trials fun i =>
    Finset.card_le_card_of_injOn (Fin.cast (trials i))
      (fun j hj => by simpa using kept i j (by simpa using hj)) (Fin.cast_injective _).injOn

/-- `Solved` depends on a log only through its counts of trials and successes. -/
theorem solved_iff_of_counts_eq (facts : Facts E ↔ Facts E')
    (trials : ∀ i, (E.task i).trials = (E'.task i).trials)
    (counts : ∀ i, successCount (E.task i) = successCount (E'.task i)) :
    Solved T E ↔ Solved T E' :=
  ⟨solved_of_successCount_le facts.mp trials fun i => (counts i).le,
    solved_of_successCount_le facts.mpr (fun i => (trials i).symm) fun i => (counts i).ge⟩

/-- `Solved` does not depend on the order of the tasks. -/
theorem solved_perm_iff (σ : Equiv.Perm (Fin n)) :
    Solved T { E with task := E.task ∘ σ } ↔ Solved T E := by
  simp only [Solved, meanSuccessRate, Function.comp_apply,
    Equiv.sum_comp σ fun i => successRate (E.task i),
    σ.forall_congr_right (q := fun i => T.minTrials ≤ (E.task i).trials),
    σ.forall_congr_right (q := fun i => T.minPerTaskRate ≤ successRate (E.task i))]

/-- The tasks of `D` and then those of `E`. A fact holds of the whole if it holds of both. -/
def append (D : Evaluation m) (E : Evaluation n) : Evaluation (m + n) where
  task := Fin.append D.task E.task
  tasksUnseen := D.tasksUnseen ∧ E.tasksUnseen
  policyFrozen := D.policyFrozen ∧ E.policyFrozen
  noHumanAssistance := D.noHumanAssistance ∧ E.noHumanAssistance

theorem meanSuccessRate_append (D : Evaluation m) (E : Evaluation n) :
    meanSuccessRate (append D E) = (m * meanSuccessRate D + n * meanSuccessRate E) / (m + n) := by
  rw [← sum_successRate, ← sum_successRate]
  simp [meanSuccessRate, append, Fin.sum_univ_add]

/-- Joining two solved evaluations gives a solved one. -/
theorem solved_append {D : Evaluation m} (hD : Solved T D) (hE : Solved T E) :
    Solved T (append D E) := by
  obtain ⟨p, q, r, tasks, trials, floor, mean⟩ := hD
  obtain ⟨p', q', r', -, trials', floor', mean'⟩ := hE
  refine ⟨⟨p, p'⟩, ⟨q, q'⟩, ⟨r, r'⟩, by omega, ?_, ?_, ?_⟩
  · simpa [append, Fin.forall_fin_add] using ⟨trials, trials'⟩
  · simpa [append, Fin.forall_fin_add] using ⟨floor, floor'⟩
  rw [meanSuccessRate_append]
  obtain empty | pos := (m + n).eq_zero_or_pos
  · obtain ⟨rfl, rfl⟩ := Nat.add_eq_zero_iff.mp empty
    simpa [meanSuccessRate_of_no_tasks] using mean
  · rw [le_div_iff₀' (by exact_mod_cast pos), add_mul]
    gcongr

end Rungcheck

import Mathlib.Algebra.Order.BigOperators.Ring.Finset
import OpenSpur.Problems.GeneralistRobotManipulation

/-!
# Bounds on rates and means

## Main results

* `successRate_mem_Icc`, `meanSuccessRate_mem_Icc`: every rate, and the mean, lies in [0, 1].
* `floor_le_meanSuccessRate`, `meanSuccessRate_le_ceiling`: a bound on every rate bounds the mean.
* `floor_fails_of_no_tasks`, `ceiling_fails_of_no_tasks`: both need at least one task.
* `floor_le_weightedMean`, `weightedMean_le_ceiling`: the same for any weights.
* `solved_iff_of_mean_le_floor`: a mean bar at or under the floor is redundant.
-/

namespace Rungcheck

open OpenSpur.Problems.GeneralistRobotManipulation

variable {n : ℕ} {E : Evaluation n} {w : Fin n → ℝ} {b : ℝ}

theorem successRate_nonneg (t : TaskResult) : 0 ≤ successRate t :=
  div_nonneg (Nat.cast_nonneg _) (Nat.cast_nonneg _)

theorem successRate_le_one (t : TaskResult) : successRate t ≤ 1 :=
  div_le_one_of_le₀ (Nat.cast_le.mpr (successCount_le_trials t)) (Nat.cast_nonneg _)

/-- Every rate lies in [0, 1], with no trials too. -/
theorem successRate_mem_Icc (t : TaskResult) : successRate t ∈ Set.Icc 0 1 :=
  ⟨successRate_nonneg t, successRate_le_one t⟩

/-- The mean of the rates, where task `i` counts in proportion to `w i`. -/
noncomputable def weightedMean (w : Fin n → ℝ) (E : Evaluation n) : ℝ :=
  (∑ i, w i * successRate (E.task i)) / ∑ i, w i

theorem weightedMean_one (E : Evaluation n) : weightedMean (fun _ => 1) E = meanSuccessRate E := by
  simp [weightedMean, meanSuccessRate]

/-- A bound under every rate is under every weighted mean. -/
theorem floor_le_weightedMean (nonneg : ∀ i, 0 ≤ w i) (pos : 0 < ∑ i, w i)
    (h : ∀ i, b ≤ successRate (E.task i)) : b ≤ weightedMean w E := by
  rw [weightedMean, le_div_iff₀' pos, Finset.sum_mul]
  exact Finset.sum_le_sum fun i _ => mul_le_mul_of_nonneg_left (h i) (nonneg i)

/-- A bound over every rate is over every weighted mean. -/
theorem weightedMean_le_ceiling (nonneg : ∀ i, 0 ≤ w i) (pos : 0 < ∑ i, w i)
    (h : ∀ i, successRate (E.task i) ≤ b) : weightedMean w E ≤ b := by
  rw [weightedMean, div_le_iff₀' pos, Finset.sum_mul]
  exact Finset.sum_le_sum fun i _ => mul_le_mul_of_nonneg_left (h i) (nonneg i)

/-- With at least one task, a bound under every rate is under the mean. -/
theorem floor_le_meanSuccessRate (hn : 0 < n) (h : ∀ i, b ≤ successRate (E.task i)) :
    b ≤ meanSuccessRate E :=
  weightedMean_one E ▸ floor_le_weightedMean (fun _ => zero_le_one) (by simpa) h

/-- With at least one task, a bound over every rate is over the mean. -/
theorem meanSuccessRate_le_ceiling (hn : 0 < n) (h : ∀ i, successRate (E.task i) ≤ b) :
    meanSuccessRate E ≤ b :=
  weightedMean_one E ▸ weightedMean_le_ceiling (fun _ => zero_le_one) (by simpa) h

theorem meanSuccessRate_of_no_tasks (E : Evaluation 0) : meanSuccessRate E = 0 := by
  simp [meanSuccessRate]

/-- With no tasks, every positive bound is under every rate and yet over the mean. -/
theorem floor_fails_of_no_tasks (E : Evaluation 0) (hb : 0 < b) :
    (∀ i, b ≤ successRate (E.task i)) ∧ meanSuccessRate E < b :=
  ⟨fun i => i.elim0, by rwa [meanSuccessRate_of_no_tasks]⟩

/-- With no tasks, every negative bound is over every rate and yet under the mean. -/
theorem ceiling_fails_of_no_tasks (E : Evaluation 0) (hb : b < 0) :
    (∀ i, successRate (E.task i) ≤ b) ∧ b < meanSuccessRate E :=
  ⟨fun i => i.elim0, by rwa [meanSuccessRate_of_no_tasks]⟩

/-- The mean lies in [0, 1], with no tasks too. -/
theorem meanSuccessRate_mem_Icc (E : Evaluation n) : meanSuccessRate E ∈ Set.Icc 0 1 := by
  obtain rfl | hn := n.eq_zero_or_pos
  · simp [meanSuccessRate_of_no_tasks]
  · exact ⟨floor_le_meanSuccessRate hn fun _ => successRate_nonneg _,
      meanSuccessRate_le_ceiling hn fun _ => successRate_le_one _⟩

theorem sum_successRate (E : Evaluation n) :
    ∑ i, successRate (E.task i) = n * meanSuccessRate E := by
  obtain rfl | hn := n.eq_zero_or_pos
  · simp
  · rw [meanSuccessRate, mul_div_cancel₀ _ (Nat.cast_ne_zero.mpr hn.ne')]

/-- With a mean bar at or under the floor, the other six clauses decide `Solved`. -/
theorem solved_iff_of_mean_le_floor {T : Thresholds} (hn : 0 < n)
    (h : T.minMeanRate ≤ T.minPerTaskRate) :
    Solved T E ↔ E.tasksUnseen ∧ E.policyFrozen ∧ E.noHumanAssistance ∧ T.minTasks ≤ n ∧
      (∀ i, T.minTrials ≤ (E.task i).trials) ∧ ∀ i, T.minPerTaskRate ≤ successRate (E.task i) := by
  rw [Solved, and_iff_left_of_imp fun floor => h.trans (floor_le_meanSuccessRate hn floor)]

end Rungcheck

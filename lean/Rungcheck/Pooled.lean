import Mathlib.Algebra.BigOperators.Field
import Rungcheck.Witness

/-!
# The mean over tasks against the rate pooled over trials

## Main results

* `meanSuccessRate_eq_pooled`: with equal trial counts they are the same.
* `exists_solved_pooled_lt`, `exists_not_solved_le_pooled`: without, they can fall on opposite
  sides of a rung's bar, either way round.
-/

namespace Rungcheck

open OpenSpur.Problems.GeneralistRobotManipulation Witness

variable {n m k : ℕ}

/-- The number of trials, over all tasks. -/
def totalTrials (E : Evaluation n) : ℕ := ∑ i, (E.task i).trials

/-- The number of successes, over all tasks. -/
def totalSuccesses (E : Evaluation n) : ℕ := ∑ i, successCount (E.task i)

/-- The share of all trials that succeeded. -/
noncomputable def pooledRate (E : Evaluation n) : ℝ := totalSuccesses E / totalTrials E

theorem totalTrials_of_trials_eq {E : Evaluation n} (h : ∀ i, (E.task i).trials = m) :
    totalTrials E = n * m := by
  simp [totalTrials, h]

/-- With equal trial counts the mean is the pooled rate. -/
theorem meanSuccessRate_eq_pooled {E : Evaluation n} (h : ∀ i, (E.task i).trials = m) :
    meanSuccessRate E = pooledRate E := by
  simp only [meanSuccessRate, successRate, h, ← Finset.sum_div, pooledRate,
    totalTrials_of_trials_eq h, totalSuccesses, Nat.cast_sum, Nat.cast_mul, div_div, mul_comm]

/-- Each of the rungs 0 to 9 is solved by an evaluation whose pooled rate is under the mean bar. -/
theorem exists_solved_pooled_lt (hk : k ≤ 9) :
    ∃ E : Evaluation 50, Solved (Rung k) E ∧ pooledRate E < (Rung k).minMeanRate := by
  have high : (k : ℝ) ≤ 9 := by exact_mod_cast hk
  have low : (0 : ℝ) ≤ k := k.cast_nonneg
  refine ⟨lopsided (task 1000 4000) 49 (task 20 20), by work_out, ?_⟩
  rw [pooledRate, totalSuccesses, totalTrials, sum_lopsided, sum_lopsided]
  work_out

/-- At each of the rungs 0 to 9, some evaluation would be solved if its pooled rate stood in for
its mean, and is not. -/
theorem exists_not_solved_le_pooled (hk : k ≤ 9) :
    ∃ E : Evaluation 50, ¬Solved (Rung k) E ∧ Solved { Rung k with minMeanRate := 0 } E ∧
      (Rung k).minMeanRate ≤ pooledRate E := by
  have high : (k : ℝ) ≤ 9 := by exact_mod_cast hk
  have low : (0 : ℝ) ≤ k := k.cast_nonneg
  refine ⟨lopsided (task 20000 20000) 49 (task 5 20), by work_out, by work_out, ?_⟩
  rw [pooledRate, totalSuccesses, totalTrials, sum_lopsided, sum_lopsided]
  work_out

end Rungcheck

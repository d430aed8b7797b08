import Rungcheck.Equivalence
import Rungcheck.Pooled
import Rungcheck.Solved

/-!
# Which rungs can be solved, and what each takes

## Main results

* `exists_solved_rung`, `not_solved_rung_of_ten_lt`: the ladder ends at rung 10.
* `solved_rung_ten_iff`: rung 10 allows no failure.
* `solved_rung_iff`, `isGreatest_topRung`: the highest rung in closed form.
* `thousand_le_totalTrials`, `not_solved_rung_of_lt_fifty`: the least evaluation that can count.
* `rung_le_meanSuccessRate_iff`, `isLeast_leastSuccesses`: the least total of successes that meets
  a rung's mean.
-/

namespace Rungcheck

open OpenSpur.Problems.GeneralistRobotManipulation Witness

variable {n m k : ℕ} {E : Evaluation n}

/-- Every rung up to 10 can be solved, with just 50 tasks. -/
theorem exists_solved_rung (hk : k ≤ 10) : ∃ E : Evaluation 50, Solved (Rung k) E :=
  ⟨lopsided (task 20 20) 49 (task 20 20), solved_rung_mono hk _ (by work_out)⟩

/-- Rung `k` is solved exactly when rung 0 is and `k ≤ 20 * mean - 10`. -/
theorem solved_rung_iff :
    Solved (Rung k) E ↔ Solved (Rung 0) E ∧ k ≤ 20 * meanSuccessRate E - 10 := by
  have bar : (Rung k).minMeanRate ≤ meanSuccessRate E ↔ k ≤ 20 * meanSuccessRate E - 10 := by
    simp only [Rung]
    constructor <;> intro _ <;> linarith
  rw [← bar]
  exact ⟨fun h => ⟨solved_rung_mono k.zero_le E h, h.2.2.2.2.2.2⟩,
    fun ⟨⟨p, q, r, tasks, trials, floor, _⟩, mean⟩ => ⟨p, q, r, tasks, trials, floor, mean⟩⟩

/-- No rung above 10 can be solved. -/
theorem not_solved_rung_of_ten_lt (hk : 10 < k) (E : Evaluation n) : ¬Solved (Rung k) E := by
  intro h
  have : (10 : ℝ) < k := by exact_mod_cast hk
  linarith [(solved_rung_iff.mp h).2, (meanSuccessRate_mem_Icc E).2]

theorem successRate_eq_one_iff {t : TaskResult} (h : 0 < t.trials) :
    successRate t = 1 ↔ ∀ j, t.success j := by
  rw [successRate, div_eq_one_iff_eq (Nat.cast_ne_zero.mpr h.ne'), Nat.cast_inj]
  simpa [successCount] using Finset.card_filter_eq_iff (s := .univ) (p := (t.success · = true))

/-- Rung 10 is solved exactly by an attested evaluation, large enough, with no failure at all. -/
theorem solved_rung_ten_iff : Solved (Rung 10) E ↔
    Facts E ∧ 50 ≤ n ∧ (∀ i, 20 ≤ (E.task i).trials) ∧ ∀ i j, (E.task i).success j := by
  have perfect (trials : ∀ i, 20 ≤ (E.task i).trials) (i) :=
    successRate_eq_one_iff ((trials i).trans_lt' (by decide))
  have bar : (Rung 10).minMeanRate = 1 := by norm_num [Rung]
  constructor
  · rintro ⟨p, q, r, tasks, trials, -, mean⟩
    have sum : ∑ i, successRate (E.task i) = ∑ _i : Fin n, 1 := by
      simp [sum_successRate, (meanSuccessRate_mem_Icc E).2.antisymm (bar ▸ mean)]
    have rates := (Finset.sum_eq_sum_iff_of_le fun i _ => successRate_le_one (E.task i)).mp sum
    exact ⟨⟨p, q, r⟩, tasks, trials, fun i => (perfect trials i).mp (rates i (Finset.mem_univ i))⟩
  · rintro ⟨⟨p, q, r⟩, tasks, trials, all⟩
    have rates (i) := (perfect trials i).mpr (all i)
    exact ⟨p, q, r, tasks, trials, fun i => by norm_num [rates, Rung],
      floor_le_meanSuccessRate (by omega) fun i => by rw [bar, rates]⟩

/-- `⌊20 * mean - 10⌋`, on the spec's mean as a rational number (`meanSuccessRate_eq_core`). -/
def topRung (E : Evaluation n) : ℕ := (20 * Core.meanSuccessRate (toCore E) - 10).floor.toNat

/-- If any rung is solved, the highest is `⌊20 * mean - 10⌋`. -/
theorem isGreatest_topRung (h : Solved (Rung k) E) :
    IsGreatest {j | Solved (Rung j) E} (topRung E) := by
  have floor (j : ℕ) : j ≤ 20 * meanSuccessRate E - 10 ↔
      j ≤ (20 * Core.meanSuccessRate (toCore E) - 10).floor := by
    rw [Rat.le_floor_iff, meanSuccessRate_eq_core, ← Rat.cast_le (K := ℝ)]
    push_cast
    rfl
  obtain ⟨base, reached⟩ := solved_rung_iff.mp h
  rw [floor] at reached
  refine ⟨solved_rung_iff.mpr ⟨base, (floor _).mpr ?_⟩, fun j hj => ?_⟩
  · rw [topRung]
    omega
  · have := (floor j).mp (solved_rung_iff.mp hj).2
    rw [topRung]
    omega

/-- Any rung takes at least 1,000 trials. -/
theorem thousand_le_totalTrials (h : Solved (Rung k) E) : 1000 ≤ totalTrials E := by
  obtain ⟨-, -, -, (tasks : 50 ≤ n), trials, -⟩ := h
  have : n * 20 ≤ totalTrials E := by
    simpa [totalTrials] using Finset.card_nsmul_le_sum .univ _ 20 fun i _ => trials i
  omega

/-- A result on fewer than 50 tasks, such as ten or thirty, solves no rung whatever its mean. -/
theorem not_solved_rung_of_lt_fifty (hn : n < 50) (E : Evaluation n) : ¬Solved (Rung k) E :=
  fun h => hn.not_ge h.2.2.2.1

/-- `⌈(10 + k) * trials / 20⌉`: the share of `trials` that rung `k` asks for, rounded up. -/
def leastSuccesses (k trials : ℕ) : ℕ := ((10 + k) * trials + 19) / 20

/-- With `n` tasks of `m` trials each, rung `k`'s mean bar asks for just a total of successes. -/
theorem rung_le_meanSuccessRate_iff (pos : 0 < n * m) (h : ∀ i, (E.task i).trials = m) :
    (Rung k).minMeanRate ≤ meanSuccessRate E ↔ leastSuccesses k (n * m) ≤ totalSuccesses E := by
  rw [meanSuccessRate_eq_pooled h, pooledRate, totalTrials_of_trials_eq h,
    le_div_iff₀ (Nat.cast_pos.mpr pos), leastSuccesses]
  trans (10 + k) * (n * m) ≤ 20 * totalSuccesses E
  · rw [← Nat.cast_le (α := ℝ)]
    push_cast [Rung]
    constructor <;> intro _ <;> linarith
  · omega

theorem exists_totalSuccesses_eq {s : ℕ} (h : s ≤ n * m) :
    ∃ E : Evaluation n, (∀ i, (E.task i).trials = m) ∧ totalSuccesses E = s := by
  have filled (n : ℕ) : ∑ i ∈ Finset.range n, min m (s - i * m) = min s (n * m) := by
    induction n with
    | zero => simp
    | succ n ih =>
      rw [Finset.sum_range_succ, ih, Nat.succ_mul]
      omega
  refine ⟨⟨fun i => task (s - i * m) m, True, True, True⟩, fun _ => rfl, ?_⟩
  simp only [totalSuccesses, successCount_task]
  rw [← Finset.sum_range fun i => min m (s - i * m), filled, min_eq_left h]

/-- For rungs up to 10 that total can be reached, so it is the least that meets the mean bar. -/
theorem isLeast_leastSuccesses (pos : 0 < n * m) (hk : k ≤ 10) :
    IsLeast (totalSuccesses '' {E : Evaluation n |
      (∀ i, (E.task i).trials = m) ∧ (Rung k).minMeanRate ≤ meanSuccessRate E})
      (leastSuccesses k (n * m)) := by
  constructor
  · have : (10 + k) * (n * m) ≤ 20 * (n * m) := Nat.mul_le_mul_right _ (by omega)
    obtain ⟨E, trials, total⟩ := exists_totalSuccesses_eq (n := n) (m := m)
      (s := leastSuccesses k (n * m)) (by rw [leastSuccesses]; omega)
    exact ⟨E, ⟨trials, (rung_le_meanSuccessRate_iff pos trials).mpr total.ge⟩, total⟩
  · rintro _ ⟨E, ⟨trials, mean⟩, rfl⟩
    exact (rung_le_meanSuccessRate_iff pos trials).mp mean

end Rungcheck

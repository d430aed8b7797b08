import Rungcheck.Sequential.Paths

/-!
# The risk that is left, shared among the sequences

The true tosses need not be fair: the first policy may lose more of them. So the walk's proof bounds
the chance of stopping by something that rises with the wins, and sums that over a fair coin's
sequences. Losing more often can then only lower it.
-/

noncomputable section

namespace Rungcheck.Sequential

open Bounds Finset

/-- `risk w` has a bound that rises with `w`, and whose sum over the sequences is at most `left`. -/
def Within (count : ℕ → ℕ) (lanes : ℕ) (risk : ℕ → ℝ) (left : ℝ) : Prop :=
  ∃ bound : ℕ → ℝ, Monotone bound ∧ (∀ w, risk w ≤ bound w) ∧
    ∑ w ∈ range lanes, count w * bound w ≤ left

variable {count : ℕ → ℕ} {lanes : ℕ} {risk : ℕ → ℝ} {left more : ℝ}

theorem Within.zero (h : 0 ≤ left) : Within count lanes (fun _ => 0) left :=
  ⟨fun _ => 0, monotone_const, fun _ => le_rfl, by simpa⟩

theorem Within.mono (h : Within count lanes risk left) (le : left ≤ more) :
    Within count lanes risk more :=
  h.imp fun _ ⟨rises, above, sum⟩ => ⟨rises, above, sum.trans le⟩

/-- What holds after each draw holds on average before it. -/
theorem Within.expect {β : Type} (law : Law β) {risk : β → ℕ → ℝ} {left : β → ℝ}
    (h : ∀ x, Within count lanes (risk x) (left x)) :
    Within count lanes (fun w => law.expect (risk · w)) (law.expect left) := by
  choose bound rises above sum using h
  refine ⟨fun w => law.expect (bound · w), fun _ _ le => law.expect_mono (rises · le),
    fun w => law.expect_mono (above · w), le_of_eq_of_le ?_ (law.expect_mono sum)⟩
  clear sum
  induction lanes <;> simp [sum_range_succ, Law.expect_add, Law.expect_mul, *]

/-- A win takes `slope` more of the risk, and a loss as much less. -/
theorem Within.toss (h : Within (tossed count lanes) (lanes + 1) risk (2 * left))
    (nonneg : ∀ w, 0 ≤ risk w) :
    ∃ slope, 0 ≤ slope ∧ slope ≤ left ∧ Within count lanes (fun w => risk (w + 1)) (left + slope) ∧
      Within count lanes risk (left - slope) := by
  obtain ⟨bound, rises, above, sum⟩ := h
  rw [sum_tossed] at sum
  have low : 0 ≤ ∑ w ∈ range lanes, count w * bound w :=
    sum_nonneg fun w _ => mul_nonneg (Nat.cast_nonneg _) ((nonneg w).trans (above w))
  have ordered :
      ∑ w ∈ range lanes, count w * bound w ≤ ∑ w ∈ range lanes, count w * bound (w + 1) :=
    sum_le_sum fun w _ => mul_le_mul_of_nonneg_left (rises w.le_succ) (Nat.cast_nonneg _)
  exact ⟨left - ∑ w ∈ range lanes, count w * bound w, by linarith, by linarith,
    ⟨fun w => bound (w + 1), fun _ _ le => rises (Nat.succ_le_succ le), fun _ => above _,
      by linarith⟩,
    bound, rises, above, by linarith⟩

/-- The sequences in the lanes that are cut may stop for certain. -/
theorem Within.cut {before : ℕ → ℝ} (h : Within count lanes risk left) (cut : ℕ)
    (kept : ∀ w < lanes, before w = risk w) (chance : ∀ w, before w ≤ 1) :
    Within count (lanes + cut) before (left + ∑ w ∈ range cut, (count (lanes + w) : ℝ)) := by
  obtain ⟨bound, rises, above, sum⟩ := h
  refine ⟨fun w => if w < lanes then min (bound w) 1 else 1, fun v w le => ?_, fun w => ?_, ?_⟩
  · dsimp only
    split_ifs
    exacts [min_le_min_right _ (rises le), min_le_right _ _, by omega, le_rfl]
  · dsimp only
    split_ifs with alive
    exacts [le_min (kept w alive ▸ above w) (chance w), chance w]
  rw [sum_range_add]
  refine add_le_add ((sum_le_sum fun w mem => ?_).trans sum) (by simp)
  simp only [if_pos (mem_range.mp mem)]
  exact mul_le_mul_of_nonneg_left (min_le_left _ _) (Nat.cast_nonneg _)

end Rungcheck.Sequential

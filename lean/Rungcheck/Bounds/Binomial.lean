import Rungcheck.Bounds.Covers
import Rungcheck.Bounds.Tail

/-!
# Clopper–Pearson bounds cover

## Main results

* `chance_eq_tail`: the number of successes in independent trials of one rate is binomial.
* `binomial_covers`: the checker's lower bounds cover that rate.
* `binomial_interval`: so do its two-sided intervals.
-/

noncomputable section

namespace Rungcheck.Bounds

variable {ι β : Type} {law : ι → Law β} {units : List ι} {success : ι → β → Bool} {p : ℝ}

theorem chance_eq_tail (rate : ∀ i ∈ units, (law i).chance (success i ·) = p) (k : ℕ) :
    (independent law units).chance (fun sample => k ≤ sample.countP fun d => success d.1 d.2) =
      tail p units.length k := by
  induction units generalizing k with
  | nil => cases k <;> simp [Law.chance, tail]
  | cons i units ih =>
    obtain _ | k := k
    · simp [Law.chance]
    have ih := ih fun j mem => rate j (List.mem_cons_of_mem _ mem)
    have split := (law i).expect_affine (tail p units.length (k + 1))
      (tail p units.length k - tail p units.length (k + 1))
    rw [Law.chance, expect_independent_cons]
    refine Eq.trans (congrArg _ (funext fun x => ?_)) <|
      (split fun x => @ite _ (success i x) (Classical.propDecidable _) 1 0).trans ?_
    · cases h : success i x <;> simp [← ih, Law.chance, h] <;> congr!
    · rw [← Law.chance, rate i List.mem_cons_self, List.length_cons, tail]
      ring1

/-- When the checker accepts a bound above `p`, the tail at `p` is at most α. -/
theorem tail_le_of_supports {n k up down : ℕ} {α lower : Ratio} (nonneg : 0 ≤ p) (above : p < lower)
    (supported : (Evidence.binomial n k up down).supports α lower = true) : tail p n k ≤ α := by
  obtain ⟨small, pos, le, rare⟩ := Evidence.of_supports (nonneg.trans_lt above) supported
  have h := tail_le_of_rareTail pos rare
  rw [← Nat.cast_add, ← Nat.cast_add, Nat.add_sub_cancel' le, Nat.add_sub_cancel' small.le] at h
  exact (tail_mono nonneg above.le (Ratio.le_one le) n k).trans
    ((le_div_iff₀ (Nat.cast_pos.mpr (Nat.zero_lt_of_lt small))).mpr h)

/-- **One task.** When each of the independent units succeeds with chance `p`, the chance that the
checker accepts a Clopper–Pearson bound above `p` is at most α. -/
theorem binomial_covers (nonneg : 0 ≤ p) (rate : ∀ i ∈ units, (law i).chance (success i ·) = p) :
    Covers (independent law units) (Counts success) p := by
  classical
  intro α
  have rare : ∃ k, tail p units.length k ≤ α :=
    ⟨_, (tail_of_lt units.length.lt_succ_self).trans_le α.nonneg⟩
  -- Every wrong bound needs at least as many successes as the least count with a rare tail.
  refine le_trans ?_ (Nat.find_spec rare)
  rw [chance_units, ← chance_eq_tail rate]
  refine Law.chance_mono _ ?_
  rintro sample ⟨rfl, _, lower, ⟨k, up, down, rfl, seen⟩, supported, above⟩
  refine (Nat.find_min' rare ?_).trans seen
  rw [List.length_map]
  exact tail_le_of_supports nonneg above supported

/-- A lower bound from the successes and an upper bound from the failures, each at α, miss the rate
with chance at most 2α. -/
theorem binomial_interval (valid : 0 ≤ p ∧ p ≤ 1)
    (rate : ∀ i ∈ units, (law i).chance (success i ·) = p) :
    Brackets (independent law units) (Counts success) (Counts fun i x => !success i x) p :=
  (binomial_covers valid.1 rate).two_sided <|
    binomial_covers (sub_nonneg.mpr valid.2) fun i mem => by
      rw [← rate i mem, ← Law.chance_not]
      simp

end Rungcheck.Bounds

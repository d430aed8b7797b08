import Rungcheck.Bounds.Law
import RungcheckCore.Bounds.Checker

/-!
# What it means for the checker's bounds to cover

## Main definitions

* `Covers`: the chance that the checker accepts any bound above the truth is at most α.
* `Brackets`: the same for two-sided intervals, at 2α.
* `Counts` and `Tallies`: the evidence that a sample gives to each of the two methods.

## Main results

* `Covers.two_sided`: two bounds at α each make an interval at 2α.
* `Covers.filter`: a bound may use some of the units alone, such as one task's trials.
-/

noncomputable section

namespace Rungcheck.Bounds

variable {Ω ι β : Type}

/-- The fraction's value. -/
@[coe]
def Ratio.toReal (r : Ratio) : ℝ := r.num / r.den

instance : Coe Ratio ℝ := ⟨Ratio.toReal⟩

/-- When the outcome `ω` shows the evidence `shows ω`, the chance that the checker accepts any
bound above `truth` at the risk α is at most α. The bound, and whatever in the evidence only steers
the arithmetic, may be chosen after seeing the outcome. -/
def Covers (law : Law Ω) (shows : Ω → Evidence → Prop) (truth : ℝ) : Prop :=
  ∀ α : Ratio, law.chance (fun ω =>
    ∃ evidence lower, shows ω evidence ∧ evidence.supports α lower = true ∧ truth < lower) ≤ α

/-- The chance that the checker accepts, at the risk α each, both ends of an interval that misses
`truth` is at most 2α. The upper end is `1 - gap`, where `gap` is a lower bound from `flipped`: the
same evidence with failures for successes. -/
def Brackets (law : Law Ω) (shows flipped : Ω → Evidence → Prop) (truth : ℝ) : Prop :=
  ∀ α : Ratio, law.chance (fun ω => ∃ evidence evidence' lower gap,
    shows ω evidence ∧ evidence.supports α lower = true ∧
    flipped ω evidence' ∧ evidence'.supports α gap = true ∧
    ¬(lower ≤ truth ∧ truth ≤ 1 - gap)) ≤ 2 * α

/-- The evidence gives the number of draws, and no more successes than there are. -/
def Counts (success : ι → β → Bool) (sample : List (ι × β)) (evidence : Evidence) : Prop :=
  ∃ k up down, evidence = .binomial sample.length k up down ∧
    k ≤ sample.countP fun d => success d.1 d.2

/-- The weight and the value of each unit. -/
def Tally.toList : Tally → List (ℝ × ℝ)
  | .units count share per got most => .replicate count (share / per, got / most)
  | .both left right => left.toList ++ right.toList

/-- The evidence gives each draw's weight and value, in any order and any grouping. -/
def Tallies (weight : ι → ℝ) (value : ι → β → ℝ) (sample : List (ι × β))
    (evidence : Evidence) : Prop :=
  ∃ tally lift root bits, evidence = .product tally lift root bits ∧
    tally.toList.Perm (sample.map fun d => (weight d.1, value d.1 d.2))

theorem Ratio.nonneg (r : Ratio) : (0 : ℝ) ≤ r :=
  div_nonneg (Nat.cast_nonneg _) (Nat.cast_nonneg _)

theorem Ratio.le_one {r : Ratio} (le : r.num ≤ r.den) : (r : ℝ) ≤ 1 :=
  div_le_one_of_le₀ (Nat.cast_le.mpr le) (Nat.cast_nonneg _)

/-- What the checker has tested when it accepts a bound above 0. -/
theorem Evidence.of_supports {evidence : Evidence} {α lower : Ratio} (pos : (0 : ℝ) < lower)
    (h : evidence.supports α lower = true) :
    α.num < α.den ∧ 0 < lower.num ∧ lower.num ≤ lower.den ∧ match evidence with
      | .binomial n k up down =>
        rareTail α.num (α.den - α.num) lower.num (lower.den - lower.num) n k up down = true
      | .product tally lift root bits =>
        richProduct α.num α.den lower.num lower.den tally lift root bits = true := by
  obtain ⟨risk, all⟩ := α
  obtain ⟨_ | a, b⟩ := lower
  · simp [Ratio.toReal] at pos
  obtain ⟨h, passed⟩ := Bool.and_eq_true_iff.mp h
  simp only [Bool.and_eq_true, Nat.ble_eq] at h
  exact ⟨h.1, a.succ_pos, h.2, by cases evidence <;> exact passed⟩

/-- Lower bounds on the truth and on its complement make an interval. -/
theorem Covers.two_sided {law : Law Ω} {shows flipped : Ω → Evidence → Prop} {truth : ℝ}
    (below : Covers law shows truth) (above : Covers law flipped (1 - truth)) :
    Brackets law shows flipped truth := by
  intro α
  rw [two_mul]
  refine le_trans (le_trans (law.chance_mono ?_) (law.chance_or_le _ _))
    (add_le_add (below α) (above α))
  rintro ω ⟨evidence, evidence', lower, gap, shown, supported, shown', supported', missed⟩
  by_cases low : lower ≤ truth
  · exact .inr ⟨evidence', gap, shown', supported', by linarith [not_le.mp (not_and.mp missed low)]⟩
  · exact .inl ⟨evidence, lower, shown, supported, not_le.mp low⟩

/-- A bound that covers for some of the units still covers when the others are drawn too. -/
theorem Covers.filter {law : ι → Law β} {units : List ι} {keep : ι → Bool}
    {shows : List (ι × β) → Evidence → Prop} {truth : ℝ}
    (h : Covers (independent law (units.filter keep)) shows truth) :
    Covers (independent law units) (fun sample => shows (sample.filter fun d => keep d.1)) truth :=
  fun α => le_of_eq_of_le (by rw [Law.chance, Law.chance, ← expect_filter]) (h α)

/-- A bound on a smaller value is a bound on the truth. -/
theorem Covers.mono {law : Law Ω} {shows : Ω → Evidence → Prop} {less truth : ℝ}
    (h : Covers law shows less) (le : less ≤ truth) : Covers law shows truth := fun α =>
  (law.chance_mono fun _ ⟨evidence, lower, shown, supported, above⟩ =>
    ⟨evidence, lower, shown, supported, le.trans_lt above⟩).trans (h α)

end Rungcheck.Bounds

import Rungcheck.Unconditional.Test
import Rungcheck.Unconditional.Totals

/-!
# From the test to the printed figures

## Lemmas

* `chance_wrong_le`: if a wrong figure needs a false bound to pass in one direction or the other,
  at a risk up to `β`, then its chance is at most `β`.
-/

noncomputable section

namespace Rungcheck.Unconditional

open Bounds OpenSpur.Problems.GeneralistRobotManipulation

/-- With some hints, a bound of `truth` or more passes on `first` less `second`, at a risk up
to `β`. -/
def Overstates (α : Ratio) (β : ℝ) (first second : Count) (truth : ℝ) : Prop :=
  ∃ (H : Hints) (risk : Ratio) (bound : ℚ),
    risk ≤ β ∧ truth ≤ bound ∧ above α risk first second bound H

variable {α : Ratio} {first second : List Block} {quoted : Quoted} {truth β : ℝ}

theorem Accepted.balanced (h : Accepted α first second quoted) :
    balanced first ∧ balanced second := by
  obtain ⟨_, h⟩ := h
  simp only [check, Bool.and_eq_true] at h
  exact h.1.1.1

/-- An interval that misses the truth has an end that overstates it. -/
theorem Accepted.overstates_of_miss (h : Accepted α first second quoted) (low : -1 ≤ truth)
    (high : truth ≤ 1) (missed : ¬(quoted.lower ≤ truth ∧ truth ≤ quoted.upper)) :
    Overstates α α (successes first) (successes second) truth ∨
      Overstates α α (successes second) (successes first) (-truth) := by
  obtain ⟨⟨below, over, _, _⟩, h⟩ := h
  simp only [check, Bool.and_eq_true] at h
  obtain ⟨⟨⟨-, lower⟩, upper⟩, -⟩ := h
  refine (not_and_or.mp missed).imp (fun missed => ?_) fun missed => ?_
  · obtain _ | H := below
    · exact absurd (by simpa [of_decide_eq_true lower] using low) missed
    · exact ⟨H, α, _, le_rfl, (not_le.mp missed).le, lower⟩
  · obtain _ | H := over
    · exact absurd (by simpa [of_decide_eq_true upper] using high) missed
    · exact ⟨H, α, -quoted.upper, le_rfl, by simpa using (not_le.mp missed).le, upper⟩

/-- A p-value under 1 rules out a difference of 0, in one direction or the other. -/
theorem Accepted.overstates_of_pValue (h : Accepted α first second quoted) (lt_one : β < 1)
    (small : quoted.pValue ≤ β) :
    Overstates α β (successes first) (successes second) 0 ∨
      Overstates α β (successes second) (successes first) 0 := by
  obtain ⟨⟨_, _, ahead, hints⟩, h⟩ := h
  have passed := (Bool.and_eq_true_iff.mp h).2
  obtain _ | H := hints
  · simp only [Bool.and_eq_true, Nat.beq_eq] at passed
    exact absurd (by simpa [Ratio.toReal, passed] using small) lt_one.not_ge
  cases ahead
  · exact .inr ⟨H, _, 0, small, Rat.cast_zero.ge, passed⟩
  · exact .inl ⟨H, _, 0, small, Rat.cast_zero.ge, passed⟩

variable {m n : ℕ} {trials : Fin m → ℕ} {trials' : Fin n → ℕ} {law : Law (Trial trials → Bool)}
  {law' : Law (Trial trials' → Bool)} {rate : Fin m → ℝ} {rate' : Fin n → ℝ}

/-- Figures that are `wrong` only when a false bound passes are accepted with chance at most `β`. -/
theorem chance_wrong_le (h : TrueRates law rate) (h' : TrueRates law' rate') (nonneg : 0 ≤ β)
    (wrong : Quoted → Prop) (gap : truth = (∑ i, rate i) / m - (∑ i, rate' i) / n)
    (needs : -1 ≤ truth → truth ≤ 1 → ∀ first second quoted, Accepted α first second quoted →
      wrong quoted → Overstates α β (successes first) (successes second) truth ∨
        Overstates α β (successes second) (successes first) (-truth)) :
    (law.pair law').chance (fun ω => ∃ first second quoted, Records first (evaluation ω.1) ∧
      Records second (evaluation ω.2) ∧ Accepted α first second quoted ∧ wrong quoted) ≤ β := by
  by_cases equal : EqualTrials trials ∧ EqualTrials trials'
  swap
  · refine (Law.chance_eq_zero _ ?_).trans_le nonneg
    rintro ω ⟨first, second, _, records, records', accepted, -⟩
    exact equal ⟨(successes_eq records accepted.balanced.1).1,
      (successes_eq records' accepted.balanced.2).1⟩
  have ours := hasMeanRate_successes h equal.1
  have theirs := hasMeanRate_successes h' equal.2
  have ahead := chance_above_le ours (hasMeanRate_failures h' equal.2) α nonneg
  have behind := chance_above_le theirs (hasMeanRate_failures h equal.1) α nonneg
  rw [Law.chance_pair_swap] at behind
  refine le_trans (Law.chance_mono _ ?_)
    ((Law.chance_or_le ..).trans ((add_le_add ahead behind).trans (by linarith)))
  rintro ω ⟨first, second, quoted, records, records', accepted, isWrong⟩
  have passed := needs (by linarith [ours.nonneg, theirs.le_one])
    (by linarith [ours.le_one, theirs.nonneg]) _ _ _ accepted isWrong
  rwa [(successes_eq records accepted.balanced.1).2, (successes_eq records' accepted.balanced.2).2,
    gap, neg_sub] at passed

end Rungcheck.Unconditional

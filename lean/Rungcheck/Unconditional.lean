import Rungcheck.Unconditional.Figures

/-!
# The interval and the p-value of an unpaired difference are rarely wrong

Two policies are evaluated independently. Every trial is independent, and has its task's true rate,
which may differ from task to task. `Records` ties the checker's data to an evaluation, as in a
verdict. Nothing is assumed of the numbers of trials: the checker accepts only equal ones.

The figures, and the hints that steer the checker, may be chosen after seeing the outcomes. The
risk `α` may not. Lean cannot know that real trials are independent.

## Main results

* `interval_covers`: accepted intervals miss the true difference with chance at most α.
* `p_value_valid`: at equal true means, accepted p-values reach β with chance at most β.
-/

noncomputable section

namespace Rungcheck.Unconditional

open Bounds

/-- The first policy's true mean over its tasks, less the second's. -/
def trueDifference {m n : ℕ} (rate : Fin m → ℝ) (rate' : Fin n → ℝ) : ℝ :=
  (∑ i, rate i) / m - (∑ i, rate' i) / n

/-- **The interval.** The chance of two evaluations for which the checker accepts an interval that
misses the true difference is at most α. -/
def IntervalsCover (α : Ratio) : Prop :=
  ∀ {m n : ℕ} {trials : Fin m → ℕ} {trials' : Fin n → ℕ} (law : Law (Trial trials → Bool))
    (law' : Law (Trial trials' → Bool)) (rate : Fin m → ℝ) (rate' : Fin n → ℝ),
    TrueRates law rate → TrueRates law' rate' →
    (law.pair law').chance (fun outcomes => ∃ first second quoted,
      Records first (evaluation outcomes.1) ∧ Records second (evaluation outcomes.2) ∧
      Accepted α first second quoted ∧
      ¬(quoted.lower ≤ trueDifference rate rate' ∧ trueDifference rate rate' ≤ quoted.upper)) ≤ α

/-- **The p-value.** If the true means are equal, the chance of two evaluations for which the
checker accepts a p-value of `β` or less is at most `β`. -/
def PValuesHold (α : Ratio) : Prop :=
  ∀ {m n : ℕ} {trials : Fin m → ℕ} {trials' : Fin n → ℕ} (law : Law (Trial trials → Bool))
    (law' : Law (Trial trials' → Bool)) (rate : Fin m → ℝ) (rate' : Fin n → ℝ),
    TrueRates law rate → TrueRates law' rate' → trueDifference rate rate' = 0 → ∀ β : ℝ, 0 ≤ β →
    (law.pair law').chance (fun outcomes => ∃ first second quoted,
      Records first (evaluation outcomes.1) ∧ Records second (evaluation outcomes.2) ∧
      Accepted α first second quoted ∧ quoted.pValue ≤ β) ≤ β

/-- What a check at level `spec` states: the checker accepts these figures for this data, and what
it accepts is rarely wrong. -/
def Covered (α : Ratio) (first second : List Block) (quoted : Quoted) : Prop :=
  Accepted α first second quoted ∧ IntervalsCover α ∧ PValuesHold α

theorem interval_covers (α : Ratio) : IntervalsCover α :=
  fun _ _ _ _ h h' => chance_wrong_le h h' α.nonneg _ rfl
    fun low high _ _ _ accepted => accepted.overstates_of_miss low high

theorem p_value_valid (α : Ratio) : PValuesHold α := by
  intro _ _ _ _ law law' _ _ h h' equal β nonneg
  obtain large | lt_one := le_or_gt 1 β
  · exact (Law.expect_mono _ fun _ => by split <;> linarith).trans_eq (Law.expect_const _ β)
  · exact chance_wrong_le h h' nonneg _ equal.symm fun _ _ _ _ _ accepted small => by
      simpa only [neg_zero] using accepted.overstates_of_pValue lt_one small

/-- `Covered`, by evaluation. -/
theorem covered (α : Ratio) (first second : List Block) (quoted : Quoted) (steering : Steering)
    (passed : check α first second quoted steering = true) : Covered α first second quoted :=
  ⟨⟨steering, passed⟩, interval_covers α, p_value_valid α⟩

end Rungcheck.Unconditional

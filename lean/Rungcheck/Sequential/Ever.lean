import Rungcheck.Bounds.Law
import RungcheckCore.Sequential

/-!
# The chance of ever stopping

## Main definitions

* `Pair.lead`: the first policy's score less the second's.
* `Design.alpha`: the design's risk, as a real number.
* `ever`: the chance that a test stops on some beginning of independent rounds. `ever_cons` takes
  the first round off, which is the step of every induction here.
-/

noncomputable section

namespace Rungcheck.Sequential

open Bounds

/-- The first policy's score less the second's. -/
def Pair.lead (p : Pair) : ℝ := ((p.first : ℝ) - p.second) / p.outOf

/-- The chance of error that is allowed in each direction. -/
def Design.alpha (d : Design) : ℝ := d.risk.num / d.risk.den

theorem Design.alpha_nonneg (d : Design) : 0 ≤ d.alpha :=
  div_nonneg (Nat.cast_nonneg _) (Nat.cast_nonneg _)

theorem Pair.possible_iff {p : Pair} :
    p.possible ↔ 0 < p.outOf ∧ p.first ≤ p.outOf ∧ p.second ≤ p.outOf := by
  simp [possible, and_assoc, Nat.succ_le_iff]

theorem Pair.possible_swap {p : Pair} (h : p.possible) : p.swap.possible := by
  simp_all [possible_iff, swap]

theorem Pair.lead_swap (p : Pair) : p.swap.lead = -1 * p.lead := by
  simp only [lead, swap]
  ring1

theorem Pair.neg_one_le_lead {p : Pair} (h : p.possible) : -1 ≤ p.lead := by
  obtain ⟨pos, -, second⟩ := possible_iff.mp h
  rw [lead, le_div_iff₀ (Nat.cast_pos.mpr pos)]
  linarith [Nat.cast_le (α := ℝ).mpr second, Nat.cast_nonneg (α := ℝ) p.first]

/-- Not a bare `rfl`, which would leave the kernel to work out `n` wherever this is used. -/
theorem force_eq {α : Type} (n : ℕ) (next : ℕ → α) : force n next = next n := id rfl

theorem rec_eq_cond {α : Type} (no yes : α) (b : Bool) : b.rec no yes = bif b then yes else no := by
  cases b <;> rfl

variable {ι β : Type} (law : ι → Law β) (round : β → Round)

/-- The chance that `test` stops on some beginning of the rounds that `units` draw. -/
def ever (units : List ι) (test : List Round → Option ℕ) : ℝ :=
  (independent law units).chance fun sample =>
    ∃ seen t, test ((sample.map fun draw => round draw.2).take seen) = some t

variable {law round} {test : List Round → Option ℕ} {units : List ι}

theorem ever_nonneg : 0 ≤ ever law round units test := Law.chance_nonneg _ _

theorem ever_le_one : ever law round units test ≤ 1 :=
  (Law.chance_le_expect _ (fun _ => zero_le_one) fun _ _ => le_rfl).trans (Law.expect_const _ 1).le

@[simp]
theorem ever_none : ever law round units (fun _ => none) = 0 :=
  Law.chance_eq_zero _ (by simp)

theorem ever_nil (waits : test [] = none) : ever law round [] test = 0 := by
  simp [ever, Law.chance, waits]

theorem ever_cons (waits : test [] = none) (i : ι) :
    ever law round (i :: units) test =
      (law i).expect fun x => ever law round units fun later => test (round x :: later) := by
  simp only [ever, Law.chance, expect_independent_cons]
  refine congrArg _ (funext fun x => congrArg _ (funext fun sample => ?_))
  congr 1
  refine propext ⟨?_, fun ⟨seen, stops⟩ => ⟨seen + 1, stops⟩⟩
  rintro ⟨_ | seen, stops⟩
  · simp [waits] at stops
  · exact ⟨seen, stops⟩

/-- The expectation of a sum is the sum of the expectations. -/
theorem expect_sum {γ : Type} (one : Law β) (xs : List γ) (f : γ → β → ℝ) :
    one.expect (fun x => (xs.map fun y => f y x).sum) = (xs.map fun y => one.expect (f y)).sum := by
  induction xs <;> simp [Law.expect_add, *]

end Rungcheck.Sequential

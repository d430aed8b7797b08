import Mathlib.Algebra.Order.BigOperators.Group.Finset
import Mathlib.Data.Real.Basic
import Mathlib.Tactic.Linarith

/-!
# Chance, as finite sums of products

## Main definitions

* `Law`: finitely many outcomes, each with its chance.
* `Law.expect` and `Law.chance`: the expectation of a quantity, and the chance of an event.
* `independent`: one draw for each unit of a list. The chance of a sample is the product of the
  chances of its draws.
-/

noncomputable section

namespace Rungcheck.Bounds

/-- Finitely many outcomes, each with its chance. -/
structure Law (Ω : Type) where
  outcomes : List (ℝ × Ω)
  nonneg : ∀ outcome ∈ outcomes, 0 ≤ outcome.1
  total : (outcomes.map Prod.fst).sum = 1

variable {Ω ι β : Type}

/-- The expectation of `f`. -/
def Law.expect (law : Law Ω) (f : Ω → ℝ) : ℝ :=
  (law.outcomes.map fun outcome => outcome.1 * f outcome.2).sum

open Classical in
/-- The chance of an event. -/
def Law.chance (law : Law Ω) (event : Ω → Prop) : ℝ :=
  law.expect fun ω => if event ω then 1 else 0

/-- One trial, which succeeds with chance `p`. -/
def coin (p : ℝ) (valid : 0 ≤ p ∧ p ≤ 1) : Law Bool where
  outcomes := [(p, true), (1 - p, false)]
  nonneg := by simp [valid]
  total := by simp

private theorem sum_flatMap (xs : List ι) (f : ι → List ℝ) :
    (xs.flatMap f).sum = (xs.map fun x => (f x).sum).sum := by
  induction xs <;> simp [*]

theorem sum_map_mul (xs : List ι) (c : ℝ) (f : ι → ℝ) :
    (xs.map fun x => c * f x).sum = c * (xs.map f).sum := by
  induction xs <;> simp [*, mul_add]

/-- An independent draw for each unit. A sample lists each unit with what it drew. -/
def independent (law : ι → Law β) : List ι → Law (List (ι × β))
  | [] => ⟨[(1, [])], by simp, by simp⟩
  | i :: units =>
    let rest := independent law units
    { outcomes := (law i).outcomes.flatMap fun draw =>
        rest.outcomes.map fun sample => (draw.1 * sample.1, (i, draw.2) :: sample.2)
      nonneg := by
        simp only [List.mem_flatMap, List.mem_map]
        rintro _ ⟨draw, drawn, sample, sampled, rfl⟩
        exact mul_nonneg ((law i).nonneg draw drawn) (rest.nonneg sample sampled)
      total := by
        simp only [List.map_flatMap, sum_flatMap, List.map_map, Function.comp_def, sum_map_mul,
          rest.total, mul_one, (law i).total] }

namespace Law

variable (law : Law Ω) {f g : Ω → ℝ} {A B : Ω → Prop}

theorem expect_mul (c : ℝ) (f : Ω → ℝ) : law.expect (fun ω => c * f ω) = c * law.expect f := by
  simp only [expect, mul_left_comm _ c, sum_map_mul]

theorem expect_add (f g : Ω → ℝ) :
    law.expect (fun ω => f ω + g ω) = law.expect f + law.expect g := by
  simp only [expect, mul_add, List.sum_map_add]

@[simp]
theorem expect_const (c : ℝ) : law.expect (fun _ => c) = c := by
  simp only [expect, mul_comm _ c, sum_map_mul, law.total, mul_one]

theorem expect_affine (a b : ℝ) (f : Ω → ℝ) :
    law.expect (fun ω => a + b * f ω) = a + b * law.expect f := by
  rw [expect_add, expect_const, expect_mul]

theorem expect_mono (h : ∀ ω, f ω ≤ g ω) : law.expect f ≤ law.expect g :=
  List.sum_le_sum fun outcome mem => mul_le_mul_of_nonneg_left (h _) (law.nonneg outcome mem)

theorem expect_nonneg (h : ∀ ω, 0 ≤ f ω) : 0 ≤ law.expect f :=
  (law.expect_const 0).ge.trans (law.expect_mono h)

theorem chance_nonneg (A : Ω → Prop) : 0 ≤ law.chance A :=
  law.expect_nonneg fun _ => by split <;> simp

theorem chance_mono (h : ∀ ω, A ω → B ω) : law.chance A ≤ law.chance B :=
  law.expect_mono fun ω => by have := h ω; split_ifs <;> simp_all

theorem chance_eq_zero (h : ∀ ω, ¬A ω) : law.chance A = 0 := by
  simp [chance, h]

theorem chance_or_le (A B : Ω → Prop) :
    law.chance (fun ω => A ω ∨ B ω) ≤ law.chance A + law.chance B := by
  rw [chance, chance, chance, ← expect_add]
  exact law.expect_mono fun ω => by split_ifs <;> simp_all

theorem chance_not (A : Ω → Prop) : law.chance (fun ω => ¬A ω) = 1 - law.chance A := by
  rw [eq_sub_iff_add_eq, chance, chance, ← expect_add]
  refine Eq.trans (congrArg _ (funext fun ω => ?_)) (law.expect_const 1)
  split_ifs <;> simp

/-- Markov's inequality. -/
theorem chance_le_expect (nonneg : ∀ ω, 0 ≤ f ω) (large : ∀ ω, A ω → 1 ≤ f ω) :
    law.chance A ≤ law.expect f :=
  law.expect_mono fun ω => by split_ifs with h; exacts [large ω h, nonneg ω]

end Law

@[simp]
theorem expect_coin (p : ℝ) (valid) (f : Bool → ℝ) :
    (coin p valid).expect f = p * f true + (1 - p) * f false := by
  simp [Law.expect, coin]

variable (law : ι → Law β)

@[simp]
theorem expect_independent_nil (f : List (ι × β) → ℝ) : (independent law []).expect f = f [] := by
  simp [independent, Law.expect]

theorem expect_independent_cons (i : ι) (units : List ι) (f : List (ι × β) → ℝ) :
    (independent law (i :: units)).expect f =
      (law i).expect fun x =>
        (independent law units).expect fun sample => f ((i, x) :: sample) := by
  simp only [independent, Law.expect, List.map_flatMap, sum_flatMap, List.map_map,
    Function.comp_def, mul_assoc, sum_map_mul]

/-- The expectation of a product of independent factors is the product of their expectations. -/
theorem expect_prod (units : List ι) (f : ι → β → ℝ) :
    (independent law units).expect (fun sample => (sample.map fun d => f d.1 d.2).prod) =
      (units.map fun i => (law i).expect (f i)).prod := by
  induction units with
  | nil => simp
  | cons i units ih =>
    simp only [expect_independent_cons, List.map_cons, List.prod_cons, Law.expect_mul, ih]
    simp only [mul_comm _ (List.prod _), Law.expect_mul]

end Rungcheck.Bounds

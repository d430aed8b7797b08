import Rungcheck.Bounds.Law

/-!
# Two independent draws

## Main definitions

* `Law.pair`: one draw from each of two laws, with nothing in common.

## Lemmas

* `Law.chance_rare_le`: among nested events, a rare one happens rarely.
-/

noncomputable section

namespace Rungcheck.Bounds.Law

variable {Ω Ω' : Type} (law : Law Ω) (other : Law Ω')

private theorem sum_pair (f : Ω × Ω' → ℝ) :
    (law.outcomes.flatMap fun a => other.outcomes.map fun b => a.1 * b.1 * f (a.2, b.2)).sum =
      law.expect fun ω => other.expect fun ω' => f (ω, ω') := by
  simp only [expect, mul_assoc]
  induction law.outcomes <;> simp [*, sum_map_mul]

/-- A draw from each law. The chance of a pair is the product of the chances of its draws. -/
def pair : Law (Ω × Ω') where
  outcomes := law.outcomes.flatMap fun a => other.outcomes.map fun b => (a.1 * b.1, (a.2, b.2))
  nonneg := by
    simp only [List.mem_flatMap, List.mem_map]
    rintro _ ⟨a, first, b, second, rfl⟩
    exact mul_nonneg (law.nonneg a first) (other.nonneg b second)
  total := by simpa [List.map_flatMap, Function.comp_def] using sum_pair law other fun _ => 1

theorem expect_pair (f : Ω × Ω' → ℝ) :
    (law.pair other).expect f = law.expect fun ω => other.expect fun ω' => f (ω, ω') := by
  rw [← sum_pair]
  simp [pair, expect, List.map_flatMap, Function.comp_def]

/-- The two draws may be made in either order. -/
theorem expect_pair_swap (f : Ω × Ω' → ℝ) :
    (law.pair other).expect f = (other.pair law).expect fun both => f (both.2, both.1) := by
  rw [expect_pair, expect_pair]
  simp only [expect.eq_1 law]
  induction law.outcomes with
  | nil => simp
  | cons a rest ih => simp only [List.map_cons, List.sum_cons, expect_add, expect_mul, ih]

theorem chance_pair_swap (A : Ω × Ω' → Prop) :
    (law.pair other).chance A = (other.pair law).chance fun both => A (both.2, both.1) :=
  expect_pair_swap ..

theorem chance_pair_fst (A : Ω → Prop) : (law.pair other).chance (A ·.1) = law.chance A := by
  rw [chance, expect_pair]
  exact congrArg _ (funext fun ω => other.expect_const (@ite _ (A ω) (Classical.dec _) 1 0))

theorem chance_pair_snd (A : Ω' → Prop) : (law.pair other).chance (A ·.2) = other.chance A := by
  rw [chance_pair_swap, chance_pair_fst]

/-- Of nested events, one whose chance is at most `α` happens with chance at most `α`. -/
theorem chance_rare_le {α : ℝ} (nonneg : 0 ≤ α) (A : ℕ → Ω → Prop)
    (nested : ∀ s t ω, s ≤ t → A t ω → A s ω) :
    law.chance (fun ω => ∃ t, A t ω ∧ law.chance (A t) ≤ α) ≤ α := by
  classical
  by_cases rare : ∃ t, law.chance (A t) ≤ α
  · exact le_trans (law.chance_mono fun ω ⟨t, happens, small⟩ =>
      nested _ t ω (Nat.find_min' rare small) happens) (Nat.find_spec rare)
  · exact (law.chance_eq_zero fun ω ⟨t, _, small⟩ => rare ⟨t, small⟩).trans_le nonneg

end Rungcheck.Bounds.Law

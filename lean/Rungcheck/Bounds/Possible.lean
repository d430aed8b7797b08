import Rungcheck.Bounds.Independent

/-!
# The assumption of independent trials can be met

## Main results

* `exists_trueRates`: any trial counts and true rates have a law, so no theorem about `TrueRates` is
  empty.
-/

noncomputable section

namespace Rungcheck.Bounds

open Classical

variable {Ω Ω' τ : Type}

private theorem expect_swap (law : Law Ω) (law' : Law Ω') (f : Ω → Ω' → ℝ) :
    law.expect (fun ω => law'.expect (f ω)) = law'.expect fun ω' => law.expect (f · ω') := by
  simp only [Law.expect.eq_1 law']
  induction law'.outcomes with
  | nil => simp
  | cons o rest ih => simp only [List.map_cons, List.sum_cons, Law.expect_add, Law.expect_mul, ih]

private theorem exists_coins (coins : τ → Law Bool) (tossed : List τ) :
    ∃ law : Law (τ → Bool), Independent law id id ∧
      ∀ t ∈ tossed, ∀ f : Bool → ℝ, law.expect (fun x => f (x t)) = (coins t).expect f := by
  induction tossed with
  | nil => exact ⟨⟨[(1, fun _ => false)], by simp, by simp⟩, by simp [Independent, Law.expect],
    by simp⟩
  | cons v tossed ih =>
    obtain ⟨rest, free, own⟩ := ih
    obtain ⟨law, split⟩ : ∃ law : Law (τ → Bool), ∀ f, law.expect f =
        (coins v).expect fun b => rest.expect fun x => f fun t => if t = v then b else x t := by
      let outcomes := (coins v).outcomes.flatMap fun b =>
        rest.outcomes.map fun x => (b.1 * x.1, fun t => if t = v then b.2 else x.2 t)
      have sum (f : (τ → Bool) → ℝ) : (outcomes.map fun o => o.1 * f o.2).sum =
          (coins v).expect fun b => rest.expect fun x => f fun t => if t = v then b else x t := by
        simp only [outcomes, Law.expect]
        induction (coins v).outcomes <;> simp [*, Function.comp_def, mul_assoc, sum_map_mul]
      refine ⟨⟨outcomes, ?_, by simpa using sum fun _ => 1⟩, sum⟩
      simp only [outcomes, List.forall_mem_flatMap, List.forall_mem_map]
      exact fun b hb x hx => mul_nonneg ((coins v).nonneg b hb) (rest.nonneg x hx)
    refine ⟨law, fun u f => ?_, fun t mem f => ?_⟩
    · simp only [split, id]
      by_cases same : u = v
      · simp +contextual [same]
      have mixed (b b' : Bool) (x y : τ → Bool) (t : τ) :
          (if t = u then (if t = v then b else x t) else if t = v then b' else y t) =
            if t = v then b' else if t = u then x t else y t := by grind
      simp only [mixed, Law.expect_const]
      rw [expect_swap rest (coins v)]
      exact congrArg _ (funext fun b => free u fun x => f fun t => if t = v then b else x t)
    · by_cases same : t = v
      · simp [split, same]
      · simp [split, same, own t ((List.mem_cons.mp mem).resolve_left same)]

/-- Any trial counts and true rates have a law. -/
theorem exists_trueRates {n : ℕ} (trials : Fin n → ℕ) {rate : Fin n → ℝ}
    (valid : ∀ i, 0 ≤ rate i ∧ rate i ≤ 1) : ∃ law :
      Law (Trial trials → Bool), TrueRates law rate := by
  obtain ⟨law, free, own⟩ :=
    exists_coins (fun t : Trial trials => coin _ (valid t.1)) Finset.univ.toList
  exact ⟨law, free, fun t =>
    (own t (by simp) fun b => @ite _ (b = true) (propDecidable _) 1 0).trans (by simp)⟩

end Rungcheck.Bounds

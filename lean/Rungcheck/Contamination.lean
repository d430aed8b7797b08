import Rungcheck.Mixture

/-!
# How memorised tasks inflate a score

## Main results

* `meanSuccessRate_append_eq_contaminated`: the score shown is `ℓ + (1 - ℓ) * p`.
* `le_contaminated`: it is at least `p`.
* `contaminated_mono`, `contaminated_strictMono`: it rises with `ℓ`.
* `exists_contaminated_eq`: it does not determine `ℓ`.
-/

namespace Rungcheck

open OpenSpur.Problems.GeneralistRobotManipulation

/-- The score shown when a share `ℓ` of the tasks is memorised, and the mean on the rest is `p`. -/
def contaminated (ℓ p : ℝ) : ℝ := ℓ + (1 - ℓ) * p

/-- With `m` tasks that always succeed beside `n` others, the spec's mean is the contaminated
score at the share `m / (m + n)`. -/
theorem meanSuccessRate_append_eq_contaminated {m n : ℕ} {seen : Evaluation m}
    (memorised : ∀ i, successRate (seen.task i) = 1) (unseen : Evaluation n) :
    meanSuccessRate (append seen unseen) = contaminated (m / (m + n)) (meanSuccessRate unseen) := by
  rw [meanSuccessRate_append_eq_mixture, mixture, contaminated, div_mul_eq_mul_div,
    ← sum_successRate]
  simp [memorised]

variable {ℓ p s : ℝ}

/-- The score shown never falls as more is memorised. -/
theorem contaminated_mono (hp : p ≤ 1) : Monotone (contaminated · p) := fun _ _ _ => by
  simp only [contaminated]
  nlinarith

/-- The score shown rises as more is memorised, unless the policy is perfect anyway. -/
theorem contaminated_strictMono (hp : p < 1) : StrictMono (contaminated · p) := fun _ _ _ => by
  simp only [contaminated]
  nlinarith

/-- The score shown is at least the score on unseen tasks. -/
theorem le_contaminated (hℓ : 0 ≤ ℓ) (hp : p ≤ 1) : p ≤ contaminated ℓ p := by
  simpa [contaminated] using contaminated_mono hp hℓ

/-- A score `s` fits every memorised share up to `s`, each with its own score on unseen tasks. -/
theorem exists_contaminated_eq (hℓ : ℓ ≤ s) (hs : s ≤ 1) :
    ∃ p ∈ Set.Icc 0 1, contaminated ℓ p = s := by
  obtain rfl | lt := hℓ.eq_or_lt
  · exact ⟨0, by simp, by simp [contaminated]⟩
  have rest : 0 < 1 - ℓ := by linarith
  refine ⟨(s - ℓ) / (1 - ℓ), ⟨div_nonneg (by linarith) rest.le, ?_⟩, ?_⟩
  · exact div_le_one_of_le₀ (by linarith) rest.le
  · rw [contaminated, mul_div_cancel₀ _ rest.ne', add_sub_cancel]

end Rungcheck

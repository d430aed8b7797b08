import Mathlib.Tactic.FieldSimp
import Rungcheck.Solved

/-!
# How the mix of easy and hard tasks moves a score

A policy is a pair: its mean on the easy tasks, and its mean on the hard ones.

## Main results

* `meanSuccessRate_append_eq_mixture`: the spec's mean is the mixture at the share of easy tasks.
* `mixture_sub`: the difference between two policies is affine in that share.
* `exists_unique_tie`, `mixture_lt_iff`: where their ranking flips, it does so at one share.
* `mixture_example`: a worked case.
-/

namespace Rungcheck

open OpenSpur.Problems.GeneralistRobotManipulation

/-- The score of the policy `A = (easy, hard)` when a share `q` of the tasks is easy. -/
def mixture (q : ℝ) (A : ℝ × ℝ) : ℝ := q * A.1 + (1 - q) * A.2

/-- The mean over `m` easy and `n` hard tasks is the mixture at the share `m / (m + n)`. -/
theorem meanSuccessRate_append_eq_mixture {m n : ℕ} (easy : Evaluation m) (hard : Evaluation n) :
    meanSuccessRate (append easy hard) =
      mixture (m / (m + n)) (meanSuccessRate easy, meanSuccessRate hard) := by
  rw [meanSuccessRate_append, mixture]
  obtain empty | pos := (m + n).eq_zero_or_pos
  · obtain ⟨rfl, rfl⟩ := Nat.add_eq_zero_iff.mp empty
    simp [meanSuccessRate_of_no_tasks]
  · have : (m + n : ℝ) ≠ 0 := by exact_mod_cast pos.ne'
    field_simp
    ring

/-- The difference between two policies is affine in the share of easy tasks. -/
theorem mixture_sub (q : ℝ) (A B : ℝ × ℝ) :
    mixture q A - mixture q B = (A.2 - B.2) + q * ((A.1 - B.1) - (A.2 - B.2)) := by
  simp only [mixture]
  ring

variable {A B : ℝ × ℝ}

/-- The share of easy tasks at which two policies tie, unless their difference is constant. -/
noncomputable def crossover (A B : ℝ × ℝ) : ℝ := (B.2 - A.2) / ((A.1 - B.1) - (A.2 - B.2))

theorem mixture_sub_eq_mul (slope : (A.1 - B.1) - (A.2 - B.2) ≠ 0) (q : ℝ) :
    mixture q A - mixture q B = (q - crossover A B) * ((A.1 - B.1) - (A.2 - B.2)) := by
  rw [mixture_sub, sub_mul q, crossover, div_mul_cancel₀ _ slope]
  ring

/-- If easy tasks favour `A` more than hard ones do, `A` leads exactly above the crossover, and `B`
exactly below it. -/
theorem mixture_lt_iff (h : A.2 - B.2 < A.1 - B.1) (q : ℝ) :
    (mixture q B < mixture q A ↔ crossover A B < q) ∧
      (mixture q A < mixture q B ↔ q < crossover A B) := by
  have slope := sub_pos.mpr h
  have gap := mixture_sub_eq_mul slope.ne' q
  refine ⟨⟨?_, ?_⟩, ?_, ?_⟩ <;> intro _ <;> nlinarith

/-- If `B` leads at one share and `A` at another, they tie at exactly one share, which lies
between the two. -/
theorem exists_unique_tie {q₁ q₂ : ℝ} (h₁ : mixture q₁ A < mixture q₁ B)
    (h₂ : mixture q₂ B < mixture q₂ A) :
    ∃ q ∈ Set.Ioo (min q₁ q₂) (max q₁ q₂), ∀ r, mixture r A = mixture r B ↔ r = q := by
  have slope : (A.1 - B.1) - (A.2 - B.2) ≠ 0 := fun flat => by
    have gap (q) := mixture_sub q A B
    simp only [flat] at gap
    linarith [gap q₁, gap q₂]
  have gap := mixture_sub_eq_mul slope
  refine ⟨crossover A B, ?_, fun r => ?_⟩
  · obtain neg | pos := slope.lt_or_gt
    · exact ⟨min_lt_of_right_lt (by nlinarith [gap q₂]), lt_max_of_lt_left (by nlinarith [gap q₁])⟩
    · exact ⟨min_lt_of_left_lt (by nlinarith [gap q₁]), lt_max_of_lt_right (by nlinarith [gap q₂])⟩
  · rw [← sub_eq_zero, gap, mul_eq_zero_iff_right slope, sub_eq_zero]

/-- `A` leads when 80% of the tasks are easy, `B` when 20% are, and they tie only at a half. -/
theorem mixture_example :
    let A : ℝ × ℝ := (0.95, 0.35)
    let B : ℝ × ℝ := (0.8, 0.5)
    (mixture 0.8 A = 0.83 ∧ mixture 0.8 B = 0.74) ∧ (mixture 0.2 A = 0.47 ∧ mixture 0.2 B = 0.56) ∧
      ∀ q, mixture q A = mixture q B ↔ q = 1 / 2 := by
  simp only [mixture]
  exact ⟨by norm_num, by norm_num, fun q => ⟨fun _ => by linarith, fun _ => by linarith⟩⟩

end Rungcheck

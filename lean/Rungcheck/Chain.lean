import Mathlib.Tactic.FieldSimp
import Rungcheck.Rates

/-!
# Tasks made of stages

`passed r j` says whether trial `j` passed stage `r`. It is any table at all, so nothing here
assumes that stages are independent.

## Main results

* `chain_eq_prod`: the rate of the whole is the product of the conditional stage rates.
* `chain_le_pow`, `chain_ten_lt`: so good stages compound to a poor whole.
-/

namespace Rungcheck

open OpenSpur.Problems.GeneralistRobotManipulation

variable {m s : ℕ} (passed : ℕ → Fin m → Bool)

/-- The task whose trials succeed when they pass all of the first `s` stages. -/
abbrev chain (s : ℕ) : TaskResult := ⟨m, fun j => ∀ r < s, passed r j⟩

/-- Of the trials that passed every stage before `r`, the share that passed `r` too. -/
noncomputable def stageRate (r : ℕ) : ℝ :=
  successCount (chain passed (r + 1)) / successCount (chain passed r)

theorem successRate_chain_succ (s : ℕ) :
    successRate (chain passed (s + 1)) = successRate (chain passed s) * stageRate passed s := by
  have fewer : successCount (chain passed (s + 1)) ≤ successCount (chain passed s) :=
    Finset.card_le_card <| Finset.monotone_filter_right _ fun j _ h =>
      decide_eq_true fun r hr => of_decide_eq_true h r (by omega)
  obtain none | some := eq_or_ne (successCount (chain passed s)) 0
  · simp [successRate, none, Nat.le_zero.mp (none ▸ fewer)]
  · exact (div_mul_div_cancel₀' (Nat.cast_ne_zero.mpr some) _ _).symm

/-- The rate of the whole is the product of the conditional stage rates. Only with no trials and no
stages does it fail: the rate is then 0, and the empty product 1. -/
theorem chain_eq_prod (h : 0 < m ∨ 0 < s) :
    successRate (chain passed s) = ∏ r ∈ Finset.range s, stageRate passed r := by
  obtain rfl | hm := m.eq_zero_or_pos
  · have hs : s ≠ 0 := by omega
    simp [successRate, stageRate, successCount, hs]
  clear h
  induction s with
  | zero => simp [successRate, successCount, hm.ne']
  | succ s ih => rw [successRate_chain_succ, ih, Finset.prod_range_succ]

/-- With `s` stages, each at a conditional rate of at most `p`, the whole is at most `p ^ s`. -/
theorem chain_le_pow {p : ℝ} (h : ∀ r < s, stageRate passed r ≤ p) :
    successRate (chain passed s) ≤ p ^ s := by
  induction s with
  | zero => simpa using successRate_le_one _
  | succ s ih =>
    have before := ih fun r hr => h r (by omega)
    rw [successRate_chain_succ, pow_succ]
    exact mul_le_mul before (h s s.lt_succ_self)
      (div_nonneg (Nat.cast_nonneg _) (Nat.cast_nonneg _)) ((successRate_nonneg _).trans before)

/-- Ten stages at 0.9, or under it, give less than 0.35. -/
theorem chain_ten_lt (h : ∀ r < 10, stageRate passed r ≤ 0.9) :
    successRate (chain passed 10) < 0.35 :=
  (chain_le_pow passed h).trans_lt (by norm_num)

end Rungcheck

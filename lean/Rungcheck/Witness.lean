import Mathlib.Algebra.BigOperators.Fin
import OpenSpur.Problems.GeneralistRobotManipulation

/-! # Made-up evaluations, for proving that something can happen -/

namespace Rungcheck.Witness

open OpenSpur.Problems.GeneralistRobotManipulation

/-- A task with `m` trials, of which the first `s` succeed. -/
def task (s m : ℕ) : TaskResult := ⟨m, fun j => j.val < s⟩

@[simp]
theorem trials_task (s m : ℕ) : (task s m).trials = m := rfl

@[simp]
theorem successCount_task (s m : ℕ) : successCount (task s m) = min m s := by
  rw [← Fin.card_filter_val_lt]
  exact congrArg Finset.card (Finset.filter_congr fun _ _ => decide_eq_true_iff)

@[simp]
theorem successRate_task (s m : ℕ) : successRate (task s m) = (min m s : ℕ) / m := by
  rw [successRate, successCount_task, trials_task]

/-- The task `odd`, then `n` copies of `usual`, with all three facts true. -/
def lopsided (odd : TaskResult) (n : ℕ) (usual : TaskResult) : Evaluation (n + 1) :=
  ⟨Fin.cons odd fun _ => usual, True, True, True⟩

variable {odd usual : TaskResult} {n : ℕ}

theorem sum_lopsided {M : Type} [AddCommMonoid M] (f : TaskResult → M) :
    ∑ i, f ((lopsided odd n usual).task i) = f odd + n • f usual := by
  simp [lopsided, Fin.sum_univ_succ]

theorem forall_lopsided [NeZero n] (p : TaskResult → Prop) :
    (∀ i, p ((lopsided odd n usual).task i)) ↔ p odd ∧ p usual := by
  simp [lopsided, Fin.forall_fin_succ]

/-- Prove a claim about the figures of a `lopsided` evaluation at a rung, by working them out. -/
scoped macro "work_out" : tactic => `(tactic| (
  simp only [Solved, Rung, meanSuccessRate, sum_lopsided, forall_lopsided (20 ≤ ·.trials),
    forall_lopsided (0.25 ≤ successRate ·), ne_eq, reduceCtorEq] <;>
  norm_num [lopsided] <;> linarith))

end Rungcheck.Witness

/-!
# `Solved` over the rationals

The definitions of `OpenSpur.Problems.GeneralistRobotManipulation`, in the same order and with the
same names, using `Rat` for `ℝ` and lists for finite sums so that they need no Mathlib.
`Rungcheck.solved_toSpec_iff` proves the two statements equivalent.
-/

namespace Rungcheck.Core

/-- One held-out task, run for `trials` physical rollouts. -/
structure TaskResult where
  trials : Nat
  success : Fin trials → Bool

/-- Number of successful rollouts on a task. -/
def successCount (t : TaskResult) : Nat :=
  ((List.finRange t.trials).filter fun j => t.success j = true).length

/-- Per-task success rate; 0 with no trials. -/
def successRate (t : TaskResult) : Rat :=
  (successCount t : Rat) / (t.trials : Rat)

/-- A full evaluation over `n` held-out tasks, plus its attestations. -/
structure Evaluation (n : Nat) where
  task : Fin n → TaskResult
  tasksUnseen : Prop
  policyFrozen : Prop
  noHumanAssistance : Prop

/-- Mean success rate across the held-out tasks; 0 with no tasks. -/
def meanSuccessRate {n : Nat} (E : Evaluation n) : Rat :=
  (List.ofFn fun i => successRate (E.task i)).sum / (n : Rat)

/-- Bars a board would pay against. -/
structure Thresholds where
  minMeanRate : Rat
  minPerTaskRate : Rat
  minTrials : Nat
  minTasks : Nat

/-- Acceptance predicate. -/
def Solved {n : Nat} (T : Thresholds) (E : Evaluation n) : Prop :=
  E.tasksUnseen ∧
  E.policyFrozen ∧
  E.noHumanAssistance ∧
  T.minTasks ≤ n ∧
  (∀ i, T.minTrials ≤ (E.task i).trials) ∧
  (∀ i, T.minPerTaskRate ≤ successRate (E.task i)) ∧
  T.minMeanRate ≤ meanSuccessRate E

/-- Rung `k`: a mean bar of 0.5 + 0.05 k, with the other bars fixed. -/
def Rung (k : Nat) : Thresholds where
  minMeanRate := mkRat (10 + k : Nat) 20
  minPerTaskRate := mkRat 1 4
  minTrials := 20
  minTasks := 50

end Rungcheck.Core

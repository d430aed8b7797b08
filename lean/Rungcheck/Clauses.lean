import Rungcheck.Witness

/-!
# No clause of `Solved` is redundant

## Main results

* `solved_iff_forall_holds`: `Solved` is its seven clauses.
* `exists_misses_only`: for each clause, some evaluation misses that one alone.
-/

namespace Rungcheck

open OpenSpur.Problems.GeneralistRobotManipulation Witness

/-- The seven clauses of `Solved`. -/
inductive Clause
  | tasksUnseen | policyFrozen | noHumanAssistance | minTasks | minTrials | minRate | minMean

/-- What each clause asks of `E`. -/
def Clause.Holds (T : Thresholds) {n : ℕ} (E : Evaluation n) : Clause → Prop
  | tasksUnseen => E.tasksUnseen
  | policyFrozen => E.policyFrozen
  | noHumanAssistance => E.noHumanAssistance
  | minTasks => T.minTasks ≤ n
  | minTrials => ∀ i, T.minTrials ≤ (E.task i).trials
  | minRate => ∀ i, T.minPerTaskRate ≤ successRate (E.task i)
  | minMean => T.minMeanRate ≤ meanSuccessRate E

/-- `Solved` holds exactly when all seven clauses do. -/
theorem solved_iff_forall_holds {T : Thresholds} {n : ℕ} {E : Evaluation n} :
    Solved T E ↔ ∀ c : Clause, c.Holds T E :=
  ⟨fun ⟨_, _, _, _, _, _, _⟩ c => by cases c <;> assumption, fun h => ⟨h .tasksUnseen,
    h .policyFrozen, h .noHumanAssistance, h .minTasks, h .minTrials, h .minRate, h .minMean⟩⟩

/-- The evaluation that misses `c` alone. -/
private def missing (c : Clause) : Σ n, Evaluation n :=
  let perfect := task 20 20
  match c with
  | .tasksUnseen => ⟨_, { lopsided perfect 49 perfect with tasksUnseen := False }⟩
  | .policyFrozen => ⟨_, { lopsided perfect 49 perfect with policyFrozen := False }⟩
  | .noHumanAssistance => ⟨_, { lopsided perfect 49 perfect with noHumanAssistance := False }⟩
  | .minTasks => ⟨_, lopsided perfect 48 perfect⟩
  | .minTrials => ⟨_, lopsided (task 19 19) 49 perfect⟩
  | .minRate => ⟨_, lopsided (task 4 20) 49 perfect⟩
  | .minMean => ⟨_, lopsided perfect 49 (task 5 20)⟩

/-- At each of the rungs 0 to 9, and for each clause, some evaluation misses that clause alone.
At rung 10 the mean bar is 1, which implies the floor. -/
theorem exists_misses_only {k : ℕ} (hk : k ≤ 9) (c : Clause) :
    ∃ (n : ℕ) (E : Evaluation n), ∀ d : Clause, d.Holds (Rung k) E ↔ d ≠ c := by
  have high : (k : ℝ) ≤ 9 := by exact_mod_cast hk
  have low : (0 : ℝ) ≤ k := k.cast_nonneg
  refine ⟨(missing c).1, (missing c).2, fun d => ?_⟩
  cases c <;> cases d <;> dsimp only [missing, Clause.Holds] <;> work_out

end Rungcheck

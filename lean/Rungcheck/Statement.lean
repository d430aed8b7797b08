import OpenSpur.Problems.GeneralistRobotManipulation
import RungcheckCore.Data

/-!
# What a certificate states at level `spec`

`Solved`, `Rung`, `Evaluation` and the rates here are the spec's own, over ℝ.
`RungcheckCore.Statement` is the same text about their restatement over ℚ.
-/

namespace Rungcheck

open OpenSpur.Problems.GeneralistRobotManipulation

/-- `E` has the tasks that `data` lists, and its attestations are any propositions at all. -/
def Records (data : List Block) {n : ℕ} (E : Evaluation n) : Prop :=
  ∃ h : n = (rows data).length, ∀ i : Fin n,
    ((rows data)[i.val]'(h ▸ i.isLt)).Fits (E.task i).success (successCount (E.task i))

/-- The three attestations hold. -/
def Facts {n : ℕ} (E : Evaluation n) : Prop :=
  E.tasksUnseen ∧ E.policyFrozen ∧ E.noHumanAssistance

/-- `F` gives the figures of `E` against the bars `T`. -/
structure Describes (T : Thresholds) (A : Testimony) (data : List Block) (F : Figures)
    {n : ℕ} (E : Evaluation n) : Prop where
  tasks : n = F.tasks
  counts : (List.ofFn fun i => successCount (E.task i)) = unpack data F.counts
  mean : meanSuccessRate E = F.mean
  tasksMet : T.minTasks ≤ n ↔ F.tasksMet
  trialsMet : (∀ i, T.minTrials ≤ (E.task i).trials) ↔ F.trialsMet
  floorMet : (∀ i, T.minPerTaskRate ≤ successRate (E.task i)) ↔ F.floorMet
  meanMet : T.minMeanRate ≤ meanSuccessRate E ↔ F.meanMet
  solved : Solved T E ↔ Facts E ∧ F.barsMet
  rungs : ∀ k, Solved (Rung k) E ↔ Facts E ∧ ∃ top ∈ F.highestRung, k ≤ top
  verdict : A.Truthful E.tasksUnseen E.policyFrozen E.noHumanAssistance →
    F.verdict.Means (Solved T E) (Facts E)

/-- Some evaluation has these results, and `F` gives the figures of every one that does. -/
structure Certified (T : Thresholds) (A : Testimony) (data : List Block) (F : Figures) :
    Prop where
  possible : ∀ p q r, ∃ n task, Records data (n := n) ⟨task, p, q, r⟩
  figures : ∀ {n} (E : Evaluation n), Records data E → Describes T A data F E

variable {T : Thresholds} {A : Testimony} {data : List Block} {F : Figures}

/-- With every bar met, the evaluation is solved if the three attestations hold. -/
theorem Certified.solved (h : Certified T A data F) (met : F.barsMet = true) {n : ℕ}
    (E : Evaluation n) (records : Records data E) :
    E.tasksUnseen → E.policyFrozen → E.noHumanAssistance → Solved T E :=
  fun p q r => (h.figures E records).solved.mpr ⟨⟨p, q, r⟩, met⟩

/-- With a bar missed, the evaluation is not solved, whatever the attestations are. -/
theorem Certified.not_solved (h : Certified T A data F) (missed : F.barsMet = false) {n : ℕ}
    (E : Evaluation n) (records : Records data E) : ¬Solved T E :=
  fun solved => Bool.false_ne_true (missed ▸ ((h.figures E records).solved.mp solved).2)

end Rungcheck

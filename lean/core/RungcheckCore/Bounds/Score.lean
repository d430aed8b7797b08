import RungcheckCore.Proof.Rows

/-!
# The exact mean score

Scores are held as the rows of blocks: a score of `k / n` is the row "`k` of `n`". Each block comes
with the number of scores that each of its tasks has.

## Main results

* `meanScore`: what the checker accepts is the mean over tasks of their mean scores.
-/

noncomputable section

namespace Rungcheck.Bounds

/-- The scores make up `tasks` tasks, each score is at most 1, and the mean over the tasks of their
mean scores is `value`. -/
structure MeanScore (scores : List (Nat × Block)) (tasks : Nat) (value : Rat) : Prop where
  possible : ∀ s ∈ scores, ∀ r ∈ rows [s.2], r.successes ≤ r.trials
  whole : (scores.map fun ((each : Nat), b) => ((rows [b]).length : Rat) / each).sum = (tasks : Rat)
  mean : (scores.map fun ((each : Nat), b) =>
    ((rows [b]).map Row.rate).sum / each).sum / tasks = value

/-- `MeanScore`, with a few steps for each block. -/
def checkScore (scores : List (Nat × Block)) (tasks : Nat) (value : Rat) : Bool :=
  every (fun s => s.2.wellFormed) scores &&
    decide ((scores.map fun ((each : Nat), b) => (b.tasks : Rat) / each).sum = (tasks : Rat)) &&
    decide ((scores.map fun ((each : Nat), b) =>
      (b.successes : Rat) / b.trials / each).sum / tasks = value)

/-- Whatever the checker accepts is the mean score. -/
theorem meanScore (scores : List (Nat × Block)) (tasks : Nat) (value : Rat)
    (passed : checkScore scores tasks value = true) : MeanScore scores tasks value := by
  simp only [checkScore, Bool.and_eq_true, every_iff, decide_eq_true_eq] at passed
  obtain ⟨⟨formed, whole⟩, mean⟩ := passed
  have sound (s) (mem : s ∈ scores) := s.2.sound_of_wellFormed (formed s mem)
  refine ⟨fun s mem => forall_mem_rows.mpr fun b own i hi => ?_, by simpa [rows] using whole, ?_⟩
  · obtain rfl := List.mem_singleton.mp own
    exact Block.trials_row i ▸ (sound s mem).count_le i hi
  refine Eq.trans (congrArg (List.sum · / _) (List.map_congr_left fun s mem => ?_)) mean
  simp only [rows, List.flatMap_singleton, sum_rate_row, (sound s mem).successes_eq, total]

end Rungcheck.Bounds

import Rungcheck.Sequential.Log
import Rungcheck.Sequential.SignWalk

/-!
# A test that stops early is rarely wrong

Someone runs two policies round by round, and asks for the test's result as often as they like. If
the first policy's true mean over the tasks is no higher than the second's, the chance that they are
*ever* told that it is better is at most the design's risk. The same holds the other way.

Pairs are independent of one another. Within a pair the two trials may depend on each other in any
way, and each task may have a different law in each round.

## Main results

* `rarely_wrong`: the bound on the chance of a wrong decision, in both directions.
* `warranted`: what a check at level `spec` states.
-/

noncomputable section

namespace Rungcheck.Sequential

open Bounds

/-- What a pair of trials can give. -/
abbrev Outcome := { p : Pair // p.possible }

/-- In round `r`, the pair on task `i` has the law `law r i`. All the pairs are independent. -/
def session (law : ℕ → ℕ → Law Outcome) (tasks rounds : ℕ) : Law (List (ℕ × List (ℕ × Outcome))) :=
  independent (fun r => independent (law r) (List.range tasks)) (List.range rounds)

/-- The rounds that a session gave. -/
def observed (sample : List (ℕ × List (ℕ × Outcome))) : List Round :=
  sample.map fun round => round.2.map fun pair => pair.2.val

/-- The first policy's true mean score less the second's, summed over the tasks. -/
def trueLead (law : ℕ → Law Outcome) (tasks : ℕ) : ℝ :=
  ((List.range tasks).map fun i => (law i).expect fun pair => pair.val.lead).sum

/-- At some point the test gives this decision. -/
def Design.EverGives (d : Design) (decision : ℕ → Result) (rounds : List Round) : Prop :=
  ∃ seen stoppedAt, d.gives (rounds.take seen) (decision stoppedAt)

/-- The chance that the test ever names a policy that is not better is at most its risk, for each
of the two policies. -/
def Design.RarelyWrong (d : Design) : Prop :=
  ∀ (law : ℕ → ℕ → Law Outcome) (rounds : ℕ),
    ((∀ r, trueLead (law r) d.tasks ≤ 0) → (session law d.tasks rounds).chance
      (fun sample => d.EverGives .firstBetter (observed sample)) ≤ d.alpha) ∧
    ((∀ r, 0 ≤ trueLead (law r) d.tasks) → (session law d.tasks rounds).chance
      (fun sample => d.EverGives .secondBetter (observed sample)) ≤ d.alpha)

/-- One direction, for either way of looking at a pair. -/
private theorem ever_crossing_le {d : Design} (valid : 0 < d.risk.den) (law : ℕ → ℕ → Law Outcome)
    (rounds : ℕ) (view : Outcome → Pair) (possible : ∀ x, (view x).possible)
    (behind : ∀ r, ((List.range d.tasks).map fun i =>
      (law r i).expect fun x => (view x).lead).sum ≤ 0) :
    ever (fun r => independent (law r) (List.range d.tasks))
      (fun round => round.map fun pair => view pair.2) (List.range rounds) d.crossing ≤
        d.alpha := by
  have fair := fair_of_independent law (List.range d.tasks) view possible behind
  have method : d.crossing = if d.walks then signWalk d else mixedBets d := by
    funext rounds
    rw [Design.crossing, Bool.cond_eq_ite, apply_ite (fun test : List Round → _ => test rounds)]
  rw [method]
  split_ifs with walks
  swap
  · exact ever_mixedBets_le fair valid _
  refine ever_signWalk_le fair (fun r => ?_) valid _
  have one : d.tasks = 1 := by simp_all [Design.walks]
  simpa [one, expect_independent_cons, firstLead] using behind r

/-- **Stopping early is safe.** Both Sign walk and Mixed bets keep their risk. -/
theorem rarely_wrong (d : Design) (valid : 0 < d.risk.den) : d.RarelyWrong := by
  refine fun law rounds => ⟨fun behind => ?_, fun ahead => ?_⟩
  · refine le_trans (Law.chance_mono _ ?_)
      (ever_crossing_le valid law rounds Subtype.val Subtype.property behind)
    rintro sample ⟨seen, t, given⟩
    simp only [Design.gives, Bool.and_eq_true, beq_iff_eq] at given
    exact ⟨seen, t, given.1⟩
  refine le_trans (Law.chance_mono _ ?_) (ever_crossing_le valid law rounds (·.val.swap)
    (fun x => Pair.possible_swap x.property) fun r => ?_)
  · rintro sample ⟨seen, t, given⟩
    simp only [Design.gives, Bool.and_eq_true, beq_iff_eq] at given
    exact ⟨seen, t, by simpa [swapped, observed, Function.comp_def] using given.1⟩
  simp only [Pair.lead_swap, Law.expect_mul, sum_map_mul]
  exact mul_nonpos_of_nonpos_of_nonneg (by norm_num) (ahead r)

/-- The log gives the result, by a test that is rarely wrong. Lean cannot know that real pairs are
independent, or that the design was fixed beforehand. -/
def Warranted (d : Design) (log : Log) (result : Result) : Prop :=
  Replayed d log result ∧ d.RarelyWrong

/-- Whatever the checker replays is warranted. -/
theorem warranted (d : Design) (log : Log) (result : Result)
    (passed : replays d log result = true) : Warranted d log result := by
  refine ⟨passed, rarely_wrong d ?_⟩
  simp only [replays, Bool.and_eq_true, Nat.ble_eq] at passed
  exact passed.1.1

end Rungcheck.Sequential

import RungcheckCore.Checker
import RungcheckCore.Sequential.Data

/-!
# The rounds that two evaluations hold

The outcomes are read from the same `Block`s that the two verdicts are about. Round `r` pairs trial
`r` of the first policy with trial `r` of the second, on each task.
-/

noncomputable section

namespace Rungcheck.Sequential

/-- Two policies' results on the same tasks. -/
structure Log where
  first : List Block
  second : List Block
  /-- Where each task stands among the `rows` of `first`, and among those of `second`. -/
  places : List (Nat × Nat)
  /-- The rounds of scores, which blocks do not hold, if the test is of scores and not successes. -/
  scores : Option (List Round)

/-- The outcomes of the task at place `i`: trial `j` succeeded exactly when bit `j` is set. -/
def outcomesAt (data : List Block) : Nat → Nat :=
  data.rec (fun _ => 0) fun b _ later i => (b.tasks.ble i).rec
    ((b.lanes.shiftRight (b.width.mul i)).mod (power b.width)) (later (i.sub b.tasks))

/-- The blocks hold every trial's outcome, and `places` has each of their `tasks` tasks once. -/
def listsEach (data : List Block) (tasks : Nat) (places : List Nat) : Bool :=
  every (fun b => b.wellFormed && b.logged) data && (taskCount data).beq tasks &&
    places.length.beq tasks &&
    (fold (fun i rest => (power i).lor rest) 0 places).succ.beq (power tasks)

variable (log : Log)

/-- How many whole rounds were run, up to `limit`. -/
def Log.length (limit : Nat) : Nat :=
  fold (fun b rest => min b.trials rest) limit (log.first ++ log.second)

/-- The outcomes of round `r`. -/
def Log.round (r : Nat) : Round :=
  fold (fun place rest =>
    ⟨((outcomesAt log.first place.1).shiftRight r).mod (nat_lit 2),
      ((outcomesAt log.second place.2).shiftRight r).mod (nat_lit 2), nat_lit 1⟩ :: rest)
    [] log.places

/-- The outcomes of `count` rounds, from the given one on. -/
def Log.roundsFrom (count : Nat) : Nat → List Round :=
  count.rec (fun _ => []) fun _ later r => log.round r :: force r.succ later

/-- Every whole round up to `limit`. -/
def Log.rounds (limit : Nat) : List Round := log.scores.getD (log.roundsFrom (log.length limit) 0)

/-- The log is of `tasks` tasks, and any scores are possible ones for each pair of those rounds. -/
def Log.fits (tasks limit : Nat) : Bool :=
  Nat.ble 1 tasks && listsEach log.first tasks (log.places.map (·.1)) &&
    listsEach log.second tasks (log.places.map (·.2)) &&
    log.scores.all fun rounds => rounds.length.beq (log.length limit) &&
      every (fun round => round.length.beq tasks && every Pair.possible round) rounds

end Rungcheck.Sequential

import RungcheckCore.Sequential.Log
import RungcheckCore.Sequential.MixedBets
import RungcheckCore.Sequential.SignWalk

/-!
# The checker for tests that stop early

At level `core` the kernel proves `Replayed`, which is arithmetic. That the rule is rarely wrong is
`Rungcheck.Sequential.rarely_wrong`, which needs Mathlib.
-/

noncomputable section

namespace Rungcheck.Sequential

/-- Sign walk is for one task. Its numbers grow with the square of the horizon. -/
def Design.walks (d : Design) : Bool := d.tasks.beq 1 && d.horizon.ble 1000

/-- The pair after which the design's method calls the first policy better, if it does. -/
def Design.crossing (d : Design) (rounds : List Round) : Option Nat :=
  bif d.walks then signWalk d rounds else mixedBets d rounds

/-- The same rounds, with the policies in each other's place. -/
def swapped (rounds : List Round) : List Round := rounds.map (·.map Pair.swap)

/-- The test stands at this result after these rounds. It runs in both directions, and the earlier
decision ends it. -/
def Design.gives (d : Design) (rounds : List Round) : Result → Bool
  | .firstBetter t =>
    d.crossing rounds == some t && (d.crossing (swapped (rounds.take (t / d.tasks - 1)))).isNone
  | .secondBetter t =>
    d.crossing (swapped rounds) == some t && (d.crossing (rounds.take (t / d.tasks))).isNone
  | .goOn => (d.crossing rounds).isNone && (d.crossing (swapped rounds)).isNone &&
    rounds.length.blt (d.horizon / d.tasks)
  | .usedUp => (d.crossing rounds).isNone && (d.crossing (swapped rounds)).isNone &&
    rounds.length.beq (d.horizon / d.tasks)

/-- The most rounds that a result can rest on: none is past the horizon, or after a decision. -/
def Design.limit (d : Design) : Result → Nat
  | .firstBetter t | .secondBetter t => min t d.horizon / d.tasks
  | .goOn | .usedUp => d.horizon / d.tasks

/-- The log fits the design, and its rounds give the result. -/
def replays (d : Design) (log : Log) (result : Result) : Bool :=
  Nat.ble 1 d.risk.den && log.fits d.tasks (d.limit result) &&
    d.gives (log.rounds (d.limit result)) result

/-- The kernel has replayed the log, and reached the result. -/
def Replayed (d : Design) (log : Log) (result : Result) : Prop := replays d log result = true

/-- `Replayed`, by evaluation. -/
theorem replayed (d : Design) (log : Log) (result : Result) (passed : replays d log result = true) :
    Replayed d log result :=
  passed

end Rungcheck.Sequential

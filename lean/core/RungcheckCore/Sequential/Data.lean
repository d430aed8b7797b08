import RungcheckCore.Bounds.Data

/-!
# What the numbers in a test that stops early mean

Two policies are run side by side. A *pair* is one trial of each on the same task, and a *round* is
one pair on every task.
-/

namespace Rungcheck.Sequential

/-- The two policies scored `first / outOf` and `second / outOf`. A success is 1 out of 1. -/
structure Pair where
  first : Nat
  second : Nat
  outOf : Nat

/-- One pair for each task. -/
abbrev Round := List Pair

/-- What is fixed before the first trial. -/
structure Design where
  /-- The chance of error that is allowed in each of the two directions. -/
  risk : Bounds.Ratio
  /-- The most pairs that will be run, over all the tasks. -/
  horizon : Nat
  tasks : Nat

/-- How a test stands. A decision gives the number of pairs after which it was reached. -/
inductive Result
  | firstBetter (stoppedAt : Nat)
  | secondBetter (stoppedAt : Nat)
  | goOn
  | usedUp

/-- Both scores are from 0 to 1. -/
def Pair.possible (p : Pair) : Bool :=
  Nat.ble 1 p.outOf && p.first.ble p.outOf && p.second.ble p.outOf

/-- The same pair, with the policies in each other's place. -/
def Pair.swap (p : Pair) : Pair := ⟨p.second, p.first, p.outOf⟩

/-- `next n`, with `n` worked out first. The kernel would otherwise put off every sum to the end. -/
noncomputable def force {α : Type} (n : Nat) (next : Nat → α) : α :=
  (n.add (nat_lit 1)).rec (next n) fun value _ => next value

end Rungcheck.Sequential

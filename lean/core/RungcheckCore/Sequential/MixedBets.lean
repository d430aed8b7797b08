import RungcheckCore.Checker
import RungcheckCore.Sequential.Data

/-!
# Mixed bets: any number of tasks

Each of a few gamblers starts with 1, and on every pair stakes a fixed share of what they have on
the first policy's lead. If it has no true lead they cannot expect to gain. The first policy is
better once their mean wealth, at the end of a round, is above `1 / risk`.

Wealth is kept to 64 binary places and rounded down.
-/

noncomputable section

namespace Rungcheck.Sequential

/-- What each gambler stakes, in hundredths. Only a long test can find the small leads that the
smallest stakes suit. -/
def Design.stakes (d : Design) : List Nat :=
  bif d.horizon.ble 1000 then [15, 30, 50, 75, 99] else [4, 8, 15, 30, 50, 75, 99]

/-- A wealth of 1. -/
def unit : Nat := Nat.pow 2 64

/-- `wealth * (1 + stake / 100 * (first - second) / outOf)`, rounded down. -/
def Pair.pays (p : Pair) (stake wealth : Nat) : Nat :=
  p.rec fun first second outOf =>
    (wealth.mul (((outOf.mul (nat_lit 100)).add (stake.mul first)).sub (stake.mul second))).div
      (outOf.mul (nat_lit 100))

/-- The pairs that are not ties. The kernel finds them once, for all the gamblers. -/
def untied (round : Round) : Round :=
  round.rec [] fun p _ rest => p.rec fun first second outOf =>
    force first fun first => force second fun second =>
      (first.beq second).rec (⟨first, second, outOf⟩ :: rest) rest

/-- A gambler's wealth after a round. -/
def play (stake : Nat) (round : Round) : Nat → Nat :=
  round.rec (fun wealth => wealth) fun p _ playRest wealth => force (p.pays stake wealth) playRest

/-- Go on with each gambler's stake and wealth after a round. -/
def playAll (round : Round) (gamblers : List (Nat × Nat)) :
    (List (Nat × Nat) → Option Nat) → Option Nat :=
  gamblers.rec (fun next => next []) fun gambler _ playRest next =>
    gambler.rec fun stake wealth =>
      force (play stake round wealth) fun won => playRest fun rest => next ((stake, won) :: rest)

/-- The gamblers' wealth in all. -/
def pooled (gamblers : List (Nat × Nat)) : Nat :=
  fold (fun gambler rest => gambler.2.add rest) 0 gamblers

/-- The bets from the point where `t` pairs are done, for gamblers who must reach `goal` in all. -/
def betFrom (tasks goal : Nat) (rounds : List Round) : (t : Nat) → List (Nat × Nat) → Option Nat :=
  rounds.rec (fun _ _ => none) fun round _ betRest before gamblers =>
    force (before.add tasks) fun t => playAll (untied round) gamblers fun gamblers =>
      (goal.ble (pooled gamblers)).rec (betRest t gamblers) (some t)

/-- The bets at the risk `num / den`, from a point where the gambler with each stake has
`wealth stake`. With no risk to spend they decide nothing. -/
def bet (d : Design) (num den t : Nat) (wealth : Nat → Nat) (rounds : List Round) : Option Nat :=
  bif num.beq 0 then none else force (unit * d.stakes.length * den / num + 1) fun goal =>
    betFrom d.tasks goal rounds t (d.stakes.map fun stake => (stake, wealth stake))

/-- The pair after which Mixed bets calls the first policy better, if it does. -/
def mixedBets (d : Design) (rounds : List Round) : Option Nat :=
  bet d d.risk.num d.risk.den 0 (fun _ => unit) rounds

end Rungcheck.Sequential

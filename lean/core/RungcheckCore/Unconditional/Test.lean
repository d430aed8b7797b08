import RungcheckCore.Bounds.Data
import RungcheckCore.Unconditional.Ranking

/-!
# The test that two true rates add up to more than a bound

A hundredth of the risk rules out very low rates for each count (Berger and Boos). The pairs of
rates that are left, and that add up to no more than the bound, are covered by cells. At the top
corner of each cell, an outcome must rank below the one that was seen, but for the rest of the risk.
-/

noncomputable section

namespace Rungcheck.Unconditional

open Bounds

/-- How the kernel is to work on one test. No hint has to be believed. -/
structure Hints where
  format : Format
  row : Side
  column : Side
  /-- A level that the outcome seen does not rank below. -/
  level : Nat
  strips : List Strip
  /-- The cells are `step` wide, and their corners add up to `total + step`. -/
  total : Nat
  step : Nat
  cells : Nat

/-- `chance / whole` falls short of 1 by at most `percent` hundredths of the risk. -/
def nearlySure (risk : Ratio) (percent whole chance : Nat) : Bool :=
  (((whole.sub chance).mul risk.den).mul 100).ble ((whole.mul risk.num).mul percent)

/-- The recipe is for the count's trials, and rates below `side.least` are ruled out. -/
def Side.fits (side : Side) (F : Format) (count : Count) (risk : Ratio) : Bool :=
  side.recipe.trials.beq count.trials && (side.least.beq 0 ||
    nearlySure risk 1 F.one
      (F.sum (F.take (count.seen.sub side.start) (side.worst F count side.least))))

/-- The test passes in the cell whose column rates start at `rate`. -/
def Hints.cell (H : Hints) (row column : Count) (risk : Ratio) (rate : Nat) : Bool :=
  nearlySure risk 98 (H.format.one.mul H.format.one) <| H.format.sum <|
    H.format.within (H.row.worst H.format row (H.total.sub rate)) H.strips
      (H.column.worst H.format column (rate.add H.step))

/-- At this risk, the true rates of the two counts add up to more than `1 + bound`. -/
def Hints.test (H : Hints) (added : Nat) (row column : Count) (risk : Ratio) (bound : Rat) :
    Bool :=
  let R : Ranking := ⟨added, row.trials, column.trials⟩
  Nat.ble 1 risk.den &&
    (((Int.ofNat bound.den).add bound.num).toNat.mul H.format.one).ble (H.total.mul bound.den) &&
    H.total.succ.ble ((H.row.least.add H.column.least).add (H.cells.mul H.step)) &&
    H.row.fits H.format row risk && H.column.fits H.format column risk &&
    !R.below H.level row.seen column.seen &&
    R.holds H.level H.row.start H.strips H.column.start &&
    H.cells.rec true fun i rest =>
      (H.cell row column risk (H.column.least.add (i.mul H.step))).rec false rest

end Rungcheck.Unconditional

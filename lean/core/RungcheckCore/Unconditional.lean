import RungcheckCore.Unconditional.Test

/-!
# The checker for the difference of two unpaired means

It reads two evaluations from the same blocks as their verdicts. Within each, every task must have
the same number of trials.

At level `core` the kernel proves `Accepted`, which is arithmetic. That accepted figures are rarely
wrong is `Rungcheck.Unconditional.interval_covers` and `p_value_valid`, which need Mathlib.
-/

noncomputable section

namespace Rungcheck.Unconditional

open Bounds

/-- What is printed about the first policy's true mean less the second's. -/
structure Quoted where
  lower : Rat
  upper : Rat
  /-- Two-sided, against equal true means. -/
  pValue : Ratio

/-- The trials of the first task. -/
def trialsEach (data : List Block) : Nat := data.rec 0 fun b _ _ => b.trials

/-- The data is well formed, and its tasks all have one positive number of trials. -/
def balanced (data : List Block) : Bool :=
  Nat.ble 1 (trialsEach data) &&
    every (fun b => b.wellFormed && b.trials.beq (trialsEach data)) data

/-- The successes of all the tasks. -/
def successes (data : List Block) : Count :=
  ⟨fold (fun b rest => b.successes.add rest) 0 data, (taskCount data).mul (trialsEach data),
    (taskCount data).beq 1⟩

/-- The other outcome of the same trials. -/
def Count.flip (count : Count) : Count :=
  ⟨count.trials.sub count.seen, count.trials, count.oneTask⟩

/-- About four times the square of the normal quantile for `α / 2`. It only ranks outcomes, so it
need not be exact, but it must not depend on them. -/
def added (α : Ratio) : Nat := ((((α.den.mul 2).div α.num).log2.mul 5).sub 10).succ

/-- At half of `risk`, the true mean of `first` less that of `second` is above `bound`. The count
with fewer trials makes the columns, so that there are few strips. -/
def above (α risk : Ratio) (first second : Count) (bound : Rat) (H : Hints) : Bool :=
  let half : Ratio := ⟨risk.num, risk.den.mul 2⟩
  (second.trials.ble first.trials).rec (H.test (added α) second.flip first half bound)
    (H.test (added α) first second.flip half bound)

/-- The hints for each figure. An end at -1 or 1 and a p-value of 1 need none. -/
structure Steering where
  lower : Option Hints
  upper : Option Hints
  /-- Whether the p-value comes from the test that the first policy is the better. -/
  firstAhead : Bool
  pValue : Option Hints

/-- The design fits, and each figure passes its test. -/
def check (α : Ratio) (first second : List Block) (quoted : Quoted) (S : Steering) : Bool :=
  let a := successes first
  let b := successes second
  balanced first && balanced second &&
    S.lower.rec (decide (quoted.lower = -1)) (above α α a b quoted.lower) &&
    S.upper.rec (decide (quoted.upper = 1)) (above α α b a quoted.upper.neg) &&
    S.pValue.rec (quoted.pValue.num.beq 1 && quoted.pValue.den.beq 1)
      (S.firstAhead.rec (above α quoted.pValue b a 0) (above α quoted.pValue a b 0))

/-- With some hints, the checker accepts these figures for these results at the risk `α`. -/
def Accepted (α : Ratio) (first second : List Block) (quoted : Quoted) : Prop :=
  ∃ steering, check α first second quoted steering = true

/-- `Accepted`, by evaluation. -/
theorem accepted (α : Ratio) (first second : List Block) (quoted : Quoted) (steering : Steering)
    (passed : check α first second quoted steering = true) : Accepted α first second quoted :=
  ⟨steering, passed⟩

end Rungcheck.Unconditional

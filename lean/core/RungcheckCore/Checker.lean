import RungcheckCore.Data
import RungcheckCore.Spec

/-!
# The checker, written for the kernel

The kernel does `Nat` arithmetic and bit operations with GMP and unfolds everything else step by
step. So each step here works on all the tasks of a block at once, names `Nat`'s primitives
directly instead of going through notation classes, and recurses with bare recursors. The number
of steps grows with the number of blocks, and with the logarithm of their trial counts.

Nothing here needs to be trusted: `Rungcheck.Core.certified` proves it right.
-/

noncomputable section

namespace Rungcheck

/-- `List.foldr` without the cost of structural recursion. -/
def fold {α β : Type} (step : α → β → β) (base : β) (xs : List α) : β :=
  xs.rec base fun x _ rest => step x rest

/-- `List.all` without the cost of structural recursion. -/
def every {α : Type} (test : α → Bool) (xs : List α) : Bool :=
  xs.rec true fun x _ rest => (test x).rec false rest

/-- `2 ^ n`. The kernel's `Nat.pow` does not take large exponents. -/
def power (n : Nat) : Nat := Nat.shiftLeft 1 n

/-- The low `bits` bits of every lane, where `ones` has a 1 in every lane. -/
def lowBits (ones bits : Nat) : Nat := (ones.shiftLeft bits).sub ones

/-- Replace each lane of `2 ^ depth` bits of `x` by how many of them are set, by counting the half
lanes and adding them in pairs. The last argument has a 1 in every lane. -/
def countLanes (x depth : Nat) : Nat → Nat :=
  depth.rec (fun ones => x.land ones) fun d countHalves ones =>
    let halves := countHalves (ones.add (ones.shiftLeft (power d)))
    let low := halves.land (lowBits ones (power d))
    low.add ((halves.sub low).shiftRight (power d))

/-- The fewest successes out of `trials` that reach `rate`. -/
def needed (rate : Rat) (trials : Nat) : Nat :=
  ((rate.num.toNat.mul (trials.sub 1).succ).add (rate.den.sub 1)).div rate.den

/-- A 1 in each of `tasks` lanes of `2 ^ depth` bits. -/
def onesOf (tasks depth : Nat) : Nat :=
  ((power ((power depth).mul tasks)).sub 1).div ((power (power depth)).sub 1)

/-- `a ≤ b`. Unfolding the order on `Rat` costs more than counting a thousand trials. -/
def atMost (a b : Rat) : Bool :=
  a.rec fun above below _ _ => b.rec fun above' below' _ _ => above.rec
    (fun m => above'.rec (fun n => (m.mul below').ble (n.mul below)) fun _ => false)
    fun _ => decide (a ≤ b)

namespace Block

variable (b : Block)

/-- The bits in a lane. -/
def width : Nat := power b.depth

/-- A 1 in every lane. -/
def ones : Nat := b.rec fun tasks _ _ depth _ => onesOf tasks depth

/-- The value of a lane's top bit, which no count reaches. -/
def top : Nat := power (b.width.sub 1)

/-- The top bit of every lane. -/
def tops : Nat := b.ones.shiftLeft (b.width.sub 1)

/-- Each task's successes, in its lane. The masks do not mention `b`, so the kernel works them
out once for all blocks of one shape. The outcomes do: a bare number is hashed by its low bits, and
those of good policies collide. -/
def counts : Nat := b.rec fun tasks _ logged depth _ =>
  logged.rec b.lanes (countLanes b.lanes depth (onesOf tasks depth))

/-- The top bit of each lane whose count is at least `k`: adding `top - k` carries into it. -/
def reaching (k : Nat) : Nat := (b.counts.add (b.ones.mul (b.top.sub k))).land b.tops

/-- The sum of the counts, by casting out `2 ^ width - 1`. -/
def successes : Nat := b.counts.mod ((power b.width).sub 1)

/-- Only the low `bits` bits of each lane are used. -/
def uses (bits : Nat) : Bool := (b.lanes.land (lowBits b.ones bits)).beq b.lanes

/-- The block has a task, its lanes are wide enough, and they hold possible results. -/
def wellFormed : Bool :=
  Nat.ble 1 b.tasks && (b.tasks.mul b.trials).succ.ble b.top &&
    b.logged.rec (b.uses (b.width.sub 1) && (b.reaching b.trials.succ).beq 0)
      (b.trials.ble b.width && b.uses b.trials)

end Block

variable (data : List Block)

/-- The number of tasks. -/
def taskCount : Nat := fold (fun b rest => b.tasks.add rest) 0 data

/-- A positive common multiple of the positive trial counts. -/
def commonTrials : Nat := fold (fun b rest => (b.trials.sub 1).succ.lcm rest) 1 data

/-- The sum of the rates, times `common`. -/
def scaledRates (common : Nat) : Nat :=
  fold (fun b rest => (b.successes.mul (common.div b.trials)).add rest) 0 data

/-- The mean rate. -/
def mean : Rat :=
  mkRat (.ofNat (scaledRates data (commonTrials data))) ((commonTrials data).mul (taskCount data))

/-- Every task has at least `least` trials. -/
def trialsMet (least : Nat) : Bool := every (fun b => least.ble b.trials) data

/-- Every task's rate is at least `floor`. -/
def floorMet (floor : Rat) : Bool :=
  every (fun b => (b.reaching (needed floor b.trials)).beq b.tops) data

/-- The highest rung whose bars are met. -/
def highestRung : Option Nat :=
  let twentieths := ((mean data).num.toNat.mul 20).div (mean data).den
  bif Nat.ble 50 (taskCount data) && trialsMet data 20 && floorMet data (mkRat 1 4) &&
      Nat.ble 10 twentieths
    then some (twentieths.sub 10) else none

/-- The verdict, given whether the bars are met. -/
def Testimony.verdict (A : Testimony) (barsMet : Bool) : Verdict :=
  match barsMet, A with
  | false, _ | _, ⟨some false, _, _⟩ | _, ⟨_, some false, _⟩ | _, ⟨_, _, some false⟩ => .notSolved
  | true, ⟨some true, some true, some true⟩ => .solved
  | true, _ => .unattested

/-- Every figure, from the data alone. -/
def figures (T : Core.Thresholds) (A : Testimony) (data : List Block) : Figures :=
  let tasks := T.minTasks.ble (taskCount data)
  let trials := trialsMet data T.minTrials
  let floor := floorMet data T.minPerTaskRate
  let average := atMost T.minMeanRate (mean data)
  { tasks := taskCount data
    counts := fold (fun b rest => b.counts :: rest) [] data
    mean := mean data
    tasksMet := tasks
    trialsMet := trials
    floorMet := floor
    meanMet := average
    highestRung := highestRung data
    verdict := A.verdict (tasks && trials && floor && average) }

/-- Two Booleans are equal. -/
def agree (a b : Bool) : Bool := a.rec (b.rec true false) b

/-- Two lists of numbers are equal. -/
def sameList (xs : List Nat) : List Nat → Bool :=
  xs.rec (fun ys => ys.rec true fun _ _ _ => false)
    fun x _ rest ys => ys.rec false fun y ys _ => (x.beq y).rec false (rest ys)

/-- The figures are equal. A derived `DecidableEq` has the kernel carry proofs along. -/
def Figures.same (F G : Figures) : Bool :=
  F.tasks.beq G.tasks && sameList F.counts G.counts && atMost F.mean G.mean &&
    atMost G.mean F.mean && agree F.tasksMet G.tasksMet && agree F.trialsMet G.trialsMet &&
    agree F.floorMet G.floorMet && agree F.meanMet G.meanMet &&
    Nat.beq (F.highestRung.rec 0 Nat.succ) (G.highestRung.rec 0 Nat.succ) &&
    F.verdict.ctorIdx.beq G.verdict.ctorIdx

/-- The data is well formed, and its figures are `F`. -/
def check (T : Core.Thresholds) (A : Testimony) (data : List Block) (F : Figures) : Bool :=
  every Block.wellFormed data && (figures T A data).same F

end Rungcheck

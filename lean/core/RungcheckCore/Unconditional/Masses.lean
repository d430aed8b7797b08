import RungcheckCore.Checker

/-!
# A binomial distribution in one number

Each lane of a number holds the chance of one count, rounded down. Multiplying two such numbers
adds their counts, so `n` trials take about `log n` multiplications, whatever the number of lanes.

Rounding, a lane that is dropped and a lane that overflows all only lose chance or move it to a
higher count. So any hint is sound, and a poor one makes the check fail.
-/

noncomputable section

namespace Rungcheck.Unconditional

/-- Chances and rates are multiples of `2 ^ -places`, and a number has at most `lanes` lanes. -/
structure Format where
  places : Nat
  lanes : Nat

/-- How to build up a number of trials. -/
inductive Recipe
  | empty
  /-- One more trial. -/
  | more (recipe : Recipe)
  /-- Twice the trials, less the `drop` lowest counts. -/
  | twice (drop : Nat) (recipe : Recipe)

/-- The number of trials. -/
def Recipe.trials (recipe : Recipe) : Nat :=
  recipe.rec 0 (fun _ n => n.succ) fun _ _ n => n.add n

/-- The count that the lowest lane stands for. -/
def Recipe.lowest (recipe : Recipe) : Nat :=
  recipe.rec 0 (fun _ k => k) fun drop _ k => (k.add k).add drop

namespace Format

variable (F : Format)

/-- Certainty. -/
def one : Nat := power F.places

/-- The bits in a lane, which has room for the product of two chances. -/
def width : Nat := F.places.add (F.places.add 2)

/-- The bits of each lane that rounding a product keeps. -/
def kept : Nat :=
  lowBits (((power (F.width.mul F.lanes)).sub 1).div ((power F.width).sub 1)) (F.places.add 2)

/-- The lowest `n` lanes of `x`. -/
def take (n x : Nat) : Nat := x.land ((power (F.width.mul n)).sub 1)

/-- The sum of the lanes, by casting out `2 ^ width - 1`. -/
def sum (x : Nat) : Nat := x.mod ((power F.width).sub 1)

/-- The chance of each count from `recipe.lowest` up, where a trial succeeds at `rate`. -/
def binomial (rate : Nat) (recipe : Recipe) : Nat :=
  let coin := (F.one.sub rate).add (rate.shiftLeft F.width)
  recipe.rec F.one (fun _ x => ((x.mul coin).shiftRight F.places).land F.kept)
    fun drop _ x => ((x.mul x).shiftRight ((F.width.mul drop).add F.places)).land F.kept

/-- Move the chances in the lowest `n` lanes up into the next, which becomes the lowest. -/
def raise (n x : Nat) : Nat := (F.sum (F.take n x)).add (x.shiftRight (F.width.mul n))

end Format

/-- One policy's successes, or its failures, over all its tasks. -/
structure Count where
  seen : Nat
  trials : Nat
  /-- With one task, every trial has the same rate. -/
  oneTask : Bool

/-- With several tasks the binomial bounds only the tails above this count, so the chance of any
lower count is moved up to it. It is `(trials - 1) * rate + 1`, rounded up. -/
def Count.guard (count : Count) (F : Format) (rate : Nat) : Nat :=
  count.oneTask.rec
    (let k := ((((count.trials.sub 1).mul rate).add (F.one.sub 1)).div F.one).succ
     k.sub (k.sub count.trials))
    0

/-- The hints for one count. -/
structure Side where
  /-- A rate below which a count as high as the one seen is very rare. -/
  least : Nat
  recipe : Recipe
  /-- The count that the lowest lane of `worst` stands for. -/
  start : Nat

/-- The highest that the count can be, in distribution, if its mean rate is at most `rate`. -/
def Side.worst (side : Side) (F : Format) (count : Count) (rate : Nat) : Nat :=
  let rate := rate.sub (rate.sub F.one)
  let raised := (side.start.add ((count.guard F rate).sub side.start)).sub side.recipe.lowest
  (F.raise raised (F.binomial rate side.recipe)).shiftLeft
    (F.width.mul ((side.recipe.lowest.add raised).sub side.start))

end Rungcheck.Unconditional

import RungcheckCore.Bounds.Data

/-!
# From the data to its independent units

The kernel counts equal units together, working on all the lanes of a block at once. Only results
in clusters are read a run at a time. Whatever is malformed becomes a unit of no weight, which no
method accepts.

Nothing here needs to be trusted: `Rungcheck.Bounds.tally_eq` proves it right.
-/

noncomputable section

namespace Rungcheck.Bounds

/-- Independent units, with equal ones counted together. -/
inductive Tally
  | nothing
  /-- `count` units, each of which adds `got` to a sum and could have added `most`. -/
  | units (count most got : Nat)
  | both (left right : Tally)

/-- `next n`, with `n` evaluated once and for all. -/
def withValue {α : Type} (n : Nat) (next : Nat → α) : α :=
  n.succ.rec (next (nat_lit 0)) fun value _ => next value

namespace Tally

/-- A tally that is not `sound`. -/
def malformed : Tally := .units 0 0 0

/-- `tally`, if the test holds. -/
def given (test : Bool) (tally : Tally) : Tally := test.rec malformed tally

/-- Every unit has some weight, and adds no more than it could. -/
def sound (t : Tally) : Bool :=
  t.rec true (fun _ most got => (got.ble most).rec false (Nat.ble (nat_lit 1) most))
    fun _ _ left right => Bool.rec false right left

/-- The sum over the units of `f most got`. -/
def add (t : Tally) (f : Nat → Nat → Nat) : Nat :=
  t.rec (nat_lit 0) (fun count most got => count.mul (f most got))
    fun _ _ left right => Nat.add left right

/-- The most that the units could add together. -/
def weight (t : Tally) : Nat := t.add fun most _ => most

/-- At least the most that any one unit could add. -/
def heaviest (t : Tally) : Nat :=
  t.rec (nat_lit 0) (fun _ most _ => most)
    fun _ _ left right => Nat.add left (Nat.sub right left)

/-- The same units with failures for successes. -/
def flip (t : Tally) : Tally :=
  t.rec .nothing (fun count most got => .units count most (most.sub got))
    fun _ _ left right => .both left right

end Tally

/-- A 1 in each lane of `x` that holds at least `k`. `top` is a lane's top bit. -/
def marks (ones top x k : Nat) : Nat :=
  ((x.add (ones.mul (top.sub k))).land (ones.mul top)).div top

/-- The lanes of `x` that hold from `low` to below `high`, where `full` is a lane of ones. They are
split at their mean until they are equal, so the steps follow the number of different values. -/
def sortLanes (leaf : Nat → Nat → Tally) (ones top full x fuel : Nat) : Nat → Nat → Tally :=
  fuel.rec (fun _ _ => .malformed) fun _ recur low high =>
    let inside := (marks ones top x low).sub (marks ones top x high)
    let count := ((marks ones top x low).mod full).sub ((marks ones top x high).mod full)
    withValue (((x.land (inside.mul full)).mod full).div count) fun mean =>
      withValue mean.succ fun next => .given ((low.ble mean).rec false (next.ble high)) <|
        ((((marks ones top x mean).mod full).sub ((marks ones top x next).mod full)).beq count).rec
          (.both (recur low next) (recur next high)) (withValue count fun count => leaf count mean)

/-- The `count` lanes of `2 ^ depth` bits of `x`, where `leaf n v` stands for `n` lanes of value
`v`. They are sorted at most `chunk` at a time, since each step copies all that are being sorted. -/
def tallyLanes (leaf : Nat → Nat → Tally) (depth chunk fuel : Nat) : Nat → Nat → Tally :=
  fuel.rec (fun _ _ => .malformed) fun _ recur count x =>
    (count.ble chunk).rec
      (withValue (count.div (nat_lit 2)) fun half =>
        .both (recur half (x.mod (power ((power depth).mul half))))
          (recur (count.sub half) (x.shiftRight ((power depth).mul half))))
      (withValue x fun x => withValue (Block.mk count 0 false depth x).ones fun ones =>
        withValue (power ((power depth).sub (nat_lit 1))) fun top =>
        withValue ((top.add top).sub (nat_lit 1)) fun full =>
          .given ((Block.mk count 0 false depth x).uses ((power depth).sub (nat_lit 1)) &&
            count.succ.ble top) (sortLanes leaf ones top full x count.succ (nat_lit 0) top))

/-- The trials that succeeded in both of two logged blocks. -/
def bothWon (a b : Block) : Block := ⟨a.tasks, a.trials, true, a.depth, a.lanes.land b.lanes⟩

/-- Both blocks are well formed, and have the same shape. -/
def alike (a b : Block) : Bool :=
  a.wellFormed && b.wellFormed && a.tasks.beq b.tasks && a.trials.beq b.trials &&
    a.depth.beq b.depth

/-- The sum of `value` over `size` numbers from `start`, each `gap` bits above the last. -/
def sumRun (value : Nat → Nat) (gap start size : Nat) : Nat :=
  size.rec (nat_lit 0) fun j rest => Nat.add rest ((value (start.add j)).shiftLeft (gap.mul j))

/-- The same for the value 1. -/
def sumOnes (gap size : Nat) : Nat :=
  (gap.beq (nat_lit 0)).rec
    (((power (gap.mul size)).sub (nat_lit 1)).div ((power gap).sub (nat_lit 1))) size

namespace Results

/-- The blocks are well formed, and paired ones match. -/
def wellFormed (r : Results) : Bool :=
  r.rec Block.wellFormed Block.wellFormed
    (fun a b => alike a b && a.logged && b.logged && (bothWon a b).wellFormed)
    fun a b => alike a b && (a.trials.add a.trials).succ.ble a.top

/-- Each result as a unit, where `leaf n v` stands for `n` results of `v` points. -/
def tally (r : Results) (leaf : Nat → Nat → Tally) (chunk : Nat) : Tally :=
  r.rec
    (fun b => .both (leaf b.successes (nat_lit 1))
      (leaf ((b.tasks.mul b.trials).sub b.successes) (nat_lit 0)))
    (fun b => tallyLanes leaf b.depth chunk (nat_lit 64) b.tasks b.counts)
    (fun a b =>
      let ahead := a.successes.sub (bothWon a b).successes
      let behind := b.successes.sub (bothWon a b).successes
      .both (leaf ((a.tasks.mul a.trials).sub (ahead.add behind)) (nat_lit 1))
        (.both (leaf ahead (nat_lit 2)) (leaf behind (nat_lit 0))))
    fun a b => tallyLanes leaf a.depth chunk (nat_lit 64) a.tasks
      ((a.counts.add (a.ones.mul a.trials)).sub b.counts)

/-- A logged block's trials from the `c`th on, as bits. -/
def bitsFrom (b : Block) : Nat → Nat :=
  b.rec fun _ trials _ depth lanes c =>
    lanes.shiftRight (((c.div trials).shiftLeft depth).add (c.mod trials))

/-- `sumRun` of `Block.trial` for a logged block. A long run in one task is counted at once, or
spread at once: of copies that are `gap - 1` bits apart, the `j`th has bit `j` at `gap * j`. -/
def sumTrials (b : Block) (gap start size : Nat) : Nat :=
  (Nat.ble (nat_lit 5) size && ((start.mod b.trials).add size).ble b.trials &&
      (gap.beq (nat_lit 0) || size.succ.ble gap)).rec
    (sumRun (fun c => (bitsFrom b c).land (nat_lit 1)) gap start size)
    (withValue ((bitsFrom b start).mod (power size)) fun bits => (gap.beq (nat_lit 0)).rec
      ((bits.mul (sumOnes (gap.sub (nat_lit 1)) size)).land (sumOnes gap size))
      (countLanes bits b.depth (nat_lit 1)))

/-- `sumRun` of `Block.count`. -/
def sumCounts (b : Block) : Nat → Nat → Nat → Nat :=
  sumRun fun c => (b.counts.shiftRight (c.shiftLeft b.depth)).mod (power b.width)

/-- Whether `sum` gives the points. -/
def readable (r : Results) : Bool :=
  r.rec Block.logged (fun _ => true) (fun _ _ => true) fun _ _ => true

/-- `sumRun` of `Results.points`. -/
def sum (r : Results) : Nat → Nat → Nat → Nat :=
  r.rec sumTrials sumCounts
    (fun a b gap start size =>
      ((sumTrials a gap start size).add (sumOnes gap size)).sub (sumTrials b gap start size))
    fun a b gap start size =>
      ((sumCounts a gap start size).add (a.trials.mul (sumOnes gap size))).sub
        (sumCounts b gap start size)

end Results

/-- The sum over `size` results from `start`, in one lane of `width` bits for each cluster, where
`sum` is their `sumRun`. -/
def scatter (sum : Nat → Nat → Nat → Nat) (width : Nat) (clusters : Clusters) : Nat → Nat → Nat :=
  clusters.rec (sum (nat_lit 0)) (sum width)
    (fun n _ rest start size => (rest start size).shiftLeft (width.mul n))
    fun n _ _ left right start size => withValue (size.sub n) fun others =>
      withValue (start.add n) fun next => withValue (size.sub others) fun size =>
        (left start size).add (right next others)

namespace Part

variable (p : Part) (scale : Nat)

/-- What one point adds, when every weight is multiplied by `scale`. -/
def step : Nat := (scale.mul p.weight.num).div (p.weight.den.mul p.results.outOf)

/-- What one result could add. -/
def most : Nat := (p.step scale).mul p.results.outOf

/-- What a result of `points` adds. -/
def got (points : Nat) : Nat :=
  (p.step scale).mul (p.second.rec points (p.results.outOf.sub points))

/-- `sumRun` of `most * base + got`. -/
def keys (base : Nat) : Nat → Nat → Nat → Nat :=
  withValue (p.step scale) fun step => withValue ((p.most scale).mul base) fun each => p.second.rec
    (fun gap start size =>
      (each.mul (sumOnes gap size)).add (step.mul (p.results.sum gap start size)))
    fun gap start size => ((each.add (p.most scale)).mul (sumOnes gap size)).sub
      (step.mul (p.results.sum gap start size))

/-- The results are well formed, and `scale` makes every point a whole number. -/
def wellFormed : Bool :=
  p.results.wellFormed && Nat.ble 1 (p.most scale) &&
    ((p.most scale).mul p.weight.den).beq (scale.mul p.weight.num) &&
    p.clusters.rec true fun _ => p.results.readable

end Part

variable (parts : List Part) (scale : Nat)

/-- A multiple of every denominator. -/
def commonScale : Nat := fold (fun p rest => (p.weight.den.mul p.results.outOf).lcm rest) 1 parts

/-- The results that are in no cluster. -/
def tallyAlone (chunk : Nat) : Tally :=
  fold (fun p rest => p.clusters.rec
    (.both (p.results.tally (fun count points => .units count (p.most scale) (p.got scale points))
      chunk) rest) fun _ => rest) .nothing parts

/-- The most that the clusters could add together. -/
def clusteredWeight : Nat :=
  fold (fun p rest => p.clusters.rec rest fun _ => (p.results.size.mul (p.most scale)).add rest)
    0 parts

/-- A lane for each cluster, which holds `most * base + got`. -/
def clusterLanes (base width : Nat) : Nat :=
  fold (fun p rest => p.clusters.rec rest fun clusters =>
    (scatter (p.keys scale base) width clusters (nat_lit 0) p.results.size).add rest) 0 parts

/-- How the kernel is to lay out its work. It changes no unit. -/
structure Layout where
  /-- The most lanes to sort at once. -/
  chunk : Nat
  /-- The number of clusters. -/
  clusters : Nat
  /-- Each cluster has a lane of `2 ^ depth` bits. -/
  depth : Nat

/-- The clusters, which are numbered from 0 with none left out. -/
def tallyClusters (layout : Layout) : Tally :=
  ((clusteredWeight parts scale).beq (nat_lit 0)).rec
    (withValue (clusteredWeight parts scale).succ fun base =>
      withValue (clusterLanes parts scale base (power layout.depth)) fun lanes =>
        .given ((base.mul base).ble (power (power layout.depth)) &&
            (lanes.shiftRight ((power layout.depth).mul layout.clusters)).beq 0)
          (tallyLanes (fun count key => .units count (key.div base) (key.mod base))
            layout.depth layout.chunk (nat_lit 64) layout.clusters lanes))
    .nothing

/-- The independent units of these parts, with every weight multiplied by `scale`. -/
def tally (layout : Layout) : Tally :=
  .given (Nat.ble 1 scale && every (fun p => p.wellFormed scale) parts)
    (.both (tallyAlone parts scale layout.chunk) (tallyClusters parts scale layout))

end Rungcheck.Bounds

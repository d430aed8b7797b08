/-!
# What the numbers in a theorem mean

A theorem holds its evaluation as a list of `Block`s. `rows` unpacks them into one `Row` for each
task. This file is part of every theorem's statement at both levels, so it is written to be read;
the kernel never runs it.
-/

namespace Rungcheck

/-- What is known of one task. -/
inductive Row
  /-- Trial `j` succeeded exactly when bit `j` of `bits` is set. -/
  | outcomes (trials bits : Nat)
  /-- Only the number of successes is known. -/
  | count (trials successes : Nat)

/-- A task with these outcomes, of which `successes` are successes, agrees with the row. -/
def Row.Fits {trials : Nat} (success : Fin trials → Bool) (successes : Nat) : Row → Prop
  | .outcomes n bits => trials = n ∧ ∀ j, success j = bits.testBit j
  | .count n k => trials = n ∧ successes = k

/-- The `i`th group of `width` bits of `x`, from the low end. -/
def lane (width x i : Nat) : Nat :=
  x / 2 ^ (width * i) % 2 ^ width

/-- Tasks with the same number of trials, side by side in one number. -/
structure Block where
  tasks : Nat
  trials : Nat
  /-- Whether a task's lane holds its outcomes, or only its count. -/
  logged : Bool
  /-- Each task has a lane of `2 ^ depth` bits. -/
  depth : Nat
  lanes : Nat

/-- The block's `i`th task. -/
def Block.row (b : Block) (i : Nat) : Row :=
  let x := lane (2 ^ b.depth) b.lanes i
  if b.logged then .outcomes b.trials x else .count b.trials x

/-- Every task, block after block. -/
def rows (data : List Block) : List Row :=
  data.flatMap fun b => (List.range b.tasks).map b.row

/-- One number for each task, from one for each block that holds them in that block's lanes. -/
def unpack (data : List Block) (packed : List Nat) : List Nat :=
  (data.zip packed).flatMap fun (b, x) => (List.range b.tasks).map (lane (2 ^ b.depth) x)

/-- What the host says of each attestation: `some true` attests it and `some false` denies it. -/
structure Testimony where
  tasksUnseen : Option Bool
  policyFrozen : Option Bool
  noHumanAssistance : Option Bool

/-- The host tells the truth about the three facts `p`, `q` and `r`. -/
def Testimony.Truthful (A : Testimony) (p q r : Prop) : Prop :=
  (∀ said ∈ A.tasksUnseen, p ↔ said) ∧
  (∀ said ∈ A.policyFrozen, q ↔ said) ∧
  (∀ said ∈ A.noHumanAssistance, r ↔ said)

/-- The three verdicts. -/
inductive Verdict
  | solved
  | unattested
  | notSolved
  deriving DecidableEq

/-- What a verdict says of `isSolved`, where `facts` is the conjunction of the three facts. -/
def Verdict.Means (isSolved facts : Prop) : Verdict → Prop
  | .solved => isSolved
  | .unattested => isSolved ↔ facts
  | .notSolved => ¬isSolved

/-- The figures that a certificate quotes. -/
structure Figures where
  tasks : Nat
  /-- Each task's successes, packed as `unpack` reads them. -/
  counts : List Nat
  mean : Rat
  tasksMet : Bool
  trialsMet : Bool
  floorMet : Bool
  meanMet : Bool
  highestRung : Option Nat
  verdict : Verdict
  deriving DecidableEq

/-- All four bars are met. -/
def Figures.barsMet (F : Figures) : Bool :=
  F.tasksMet && F.trialsMet && F.floorMet && F.meanMet

end Rungcheck

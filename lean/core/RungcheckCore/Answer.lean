import RungcheckCore.Checker

/-!
# The checker's figures as plain numbers

Cross-checking has the kernel evaluate `answer` and compares the numbers with Python's. No
certificate rests on this file.
-/

noncomputable section

namespace Rungcheck

/-- The same list, with every element evaluated by the time that its head is known. The kernel
shares work only within one reduction. -/
def strict (xs : List Nat) : List Nat :=
  fold (fun x rest next => Nat.rec (rest fun tail => next (0 :: tail))
    (fun pred _ => rest fun tail => next (pred.succ :: tail)) x) (fun next => next []) xs id

/-- Whether the data is well formed, then the figures, with the packed counts last. -/
def answer (T : Core.Thresholds) (A : Testimony) (data : List Block) : List Nat :=
  let F := figures T A data
  strict <| (every Block.wellFormed data).toNat :: F.tasks :: F.mean.num.toNat :: F.mean.den ::
    F.tasksMet.toNat :: F.trialsMet.toNat :: F.floorMet.toNat :: F.meanMet.toNat ::
    F.highestRung.elim 0 Nat.succ :: F.verdict.ctorIdx :: F.counts

end Rungcheck

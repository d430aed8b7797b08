import RungcheckCore.Bounds.Binomial
import RungcheckCore.Bounds.Product
import RungcheckCore.Checker

/-!
# The checker for confidence bounds

At level `core` the kernel proves `Accepted`, which is arithmetic. That an accepted bound is rarely
wrong is `Rungcheck.Bounds.covered`, which needs Mathlib.
-/

noncomputable section

namespace Rungcheck.Bounds

/-- At the risk `α`, the evidence shows that the true value is at least `lower`. A bound of 0
needs no evidence. -/
def Evidence.supports (evidence : Evidence) (α lower : Ratio) : Bool :=
  α.rec fun risk all => lower.rec fun a b =>
    (a.beq (nat_lit 0)).rec
      (risk.succ.ble all && a.ble b && evidence.rec
        (fun n k up down => rareTail risk (all.sub risk) a (b.sub a) n k up down)
        fun tally lift root bits => richProduct risk all a b tally lift root bits)
      true

/-- The kernel accepts the check. Every part of a rung is tested at `α` itself. -/
def Check.passes (check : Check) : Bool :=
  check.rec (fun α lower evidence => evidence.supports α lower)
    fun α lower k tasks fewest mean floors =>
      Nat.ble 50 tasks && Nat.ble 20 fewest && Nat.ble 1 lower.den &&
        ((k.add 10).mul lower.den).ble (lower.num.mul 20) && mean.supports α lower &&
        every (fun floor => floor.supports α ⟨1, 4⟩) floors

/-- The kernel accepts every check. -/
def Accepted (checks : List Check) : Prop := every Check.passes checks = true

/-- `Accepted`, by evaluation. -/
theorem accepted (checks : List Check) (passed : every Check.passes checks = true) :
    Accepted checks :=
  passed

end Rungcheck.Bounds

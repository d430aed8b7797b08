import RungcheckCore.Bounds.Data

/-!
# The checker for a bound on a weighted mean

A bound `L` is accepted when the product over units of `1 + λ · weight · (value - L)` reaches
`1 / α`. Every step rounds down, so any precision is sound.

Nothing here needs to be trusted: `Rungcheck.Bounds.product_covers` proves it right.
-/

noncomputable section

namespace Rungcheck.Bounds

/-- At most `(base / 2 ^ 64) ^ count`, with `bits` binary places: exact powers for small counts,
and squaring above them. The last argument is `count`. -/
def raise (bits base fuel : Nat) : Nat → Nat :=
  fuel.rec (fun _ => nat_lit 0) fun _ recur count =>
    (count.ble (nat_lit 256)).rec
      (let half := recur (count.div (nat_lit 2))
       let odd := count.mod (nat_lit 2)
       ((half.mul half).mul (base.pow odd)).shiftRight (bits.add (odd.mul (nat_lit 64))))
      (((base.pow count).shiftLeft bits).shiftRight (count.mul (nat_lit 64)))

/-- At most `1 + (share / per) · (gain · got / most - loss) / scale`, with 64 binary places. -/
def factor (gain loss scale share per got most : Nat) : Nat :=
  let whole := (per.mul most).mul scale
  (((whole.add (share.mul (gain.mul got))).sub (share.mul (loss.mul most))).shiftLeft
    (nat_lit 64)).div whole

/-- At most the product of every unit's `factor`, with `bits` binary places. It is 0 if a weight or
a value is above 1. -/
def wealth (bits gain loss scale : Nat) (tally : Tally) : Nat :=
  tally.rec
    (fun count share per got most => (share.ble per).rec (nat_lit 0) <| (got.ble most).rec
      (nat_lit 0) (raise bits (factor gain loss scale share per got most) (nat_lit 32) count))
    fun _ _ left right => (Nat.mul left right).shiftRight bits

/-- The sum of the squared weights, each cut to 32 binary places. -/
def squares (tally : Tally) : Nat :=
  tally.rec
    (fun count share per _ _ => count.mul (((share.mul share).shiftLeft (nat_lit 32)).div
      (per.mul per)))
    fun _ _ left right => Nat.add left right

/-- `root` is `⌊√n⌋`. -/
def isRoot (root n : Nat) : Bool := (root.mul root).ble n && n.succ.ble (root.succ.mul root.succ)

/-- The product at `L = a / b` is at least `1 / α = all / risk`, with the stake
`λ = min 1 (lift / root)`, where `lift = ⌊√(9 ⌊log₂ (1 / α)⌋)⌋` and `root = ⌊√(Σ weight²)⌋`.
So at 95%, `N` units of weight 1 have `λ = min 1 (6 / ⌊√N⌋)`. -/
def richProduct (risk all a b : Nat) (tally : Tally) (lift root bits : Nat) : Bool :=
  isRoot lift (Nat.mul (nat_lit 9) (all.div risk).log2) &&
    isRoot root ((squares tally).shiftRight (nat_lit 32)) &&
    (all.shiftLeft bits).ble
      ((wealth bits (lift.mul b) (lift.mul a) ((lift.add (root.sub lift)).mul b) tally).mul risk)

end Rungcheck.Bounds

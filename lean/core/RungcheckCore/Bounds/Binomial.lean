/-!
# The checker for a Clopper–Pearson bound

At the rate `a / (a + b)`, the chance of `j + 1` successes in `n` trials is that of `j` times
`(n - j) a / ((j + 1) b)`. So both sides of the binomial distribution can be summed as multiples of
the chance of exactly `k`, with no power and no binomial coefficient, in a number of steps that
grows as `√n`. The tail is rounded up and the rest down, so any number of steps is sound.

Nothing here needs to be trusted: `Rungcheck.Bounds.binomial_covers` proves it right.
-/

noncomputable section

namespace Rungcheck.Bounds

/-- At least `P(X ≥ last - steps) / P(X = last - steps)`, in units of `10⁻¹⁵`, where `base` is that
for `last` itself and `n = last + left`. -/
def tailAbove (a b last left base steps : Nat) : Nat :=
  steps.rec base fun i rest =>
    Nat.add (nat_lit 1000000000000001)
      ((rest.mul ((left.add i.succ).mul a)).div ((last.sub i).mul b))

/-- At most `P(X < first + steps) / P(X = first + steps)`, in units of `10⁻¹⁵`, where
`n = first + left`. -/
def headBelow (a b first left steps : Nat) : Nat :=
  steps.rec (nat_lit 0) fun i rest =>
    ((rest.add (nat_lit 1000000000000000)).mul ((first.add i.succ).mul b)).div ((left.sub i).mul a)

/-- At least `1 / (1 - next / this)`, the sum of a geometric series, in units of `10⁻¹⁵`. -/
def geometric (this next : Nat) : Nat :=
  Nat.add (nat_lit 1000000000000000)
    (((Nat.mul (nat_lit 1000000000000000) next).add ((this.sub next).sub (nat_lit 1))).div
      (this.sub next))

/-- At the rate `a / (a + b)`, the odds of `k` or more successes in `n` trials are at most
`risk : safety`. It sums `up` terms above `k`, a geometric series beyond, and `down` terms below. -/
def rareTail (risk safety a b n k up down : Nat) : Bool :=
  let last := k.add up
  let left := n.sub last
  let first := k.sub down
  last.ble n && down.ble k && (left.mul a).succ.ble (last.succ.mul b) &&
    ((tailAbove a b last left (geometric (last.succ.mul b) (left.mul a)) up).mul safety).ble
      ((headBelow a b first (n.sub first) down).mul risk)

end Rungcheck.Bounds

/-!
# What the numbers in a confidence bound mean

These types are part of the statement of every coverage theorem, so they are written to be read.
-/

namespace Rungcheck.Bounds

/-- The fraction `num / den`. The kernel works on these far faster than on `Rat`. -/
structure Ratio where
  num : Nat
  den : Nat

/-- Independent units (trials, clusters, tasks or pairs), with equal ones counted together.
A balanced tree keeps the kernel's recursion shallow. -/
inductive Tally
  /-- `count` units, each with the weight `share / per` and the value `got / most`. -/
  | units (count share per got most : Nat)
  | both (left right : Tally)

/-- What was observed, and how the kernel is to work on it. -/
inductive Evidence
  /-- At least `successes` of `trials` trials succeeded. `up` and `down` say how many terms of the
  binomial distribution to sum on each side. -/
  | binomial (trials successes up down : Nat)
  /-- The units of a weighted mean. The stake λ is `min 1 (lift / root)`, two numbers that the
  kernel checks against α and the weights. The product keeps `bits` binary places. -/
  | product (tally : Tally) (lift root bits : Nat)

/-- A statement for the kernel to check, at the risk `α`. -/
inductive Check
  /-- The true value is at least `lower`. -/
  | bound (α lower : Ratio) (evidence : Evidence)
  /-- The true rates of `tasks` tasks, each run at least `fewest` times, meet rung `k`: `mean`
  shows that their mean is at least `lower`, and `floors` that each of them meets the floor. -/
  | rung (α lower : Ratio) (k tasks fewest : Nat) (mean : Evidence) (floors : List Evidence)

end Rungcheck.Bounds

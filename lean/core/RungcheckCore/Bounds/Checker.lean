import RungcheckCore.Bounds.Binomial
import RungcheckCore.Bounds.Product
import RungcheckCore.Bounds.Score

/-!
# The checker for confidence bounds

At level `core` the kernel proves `Accepted`, which is arithmetic on the data. That an accepted
bound is rarely wrong is `Rungcheck.Bounds.covered`, which needs Mathlib.
-/

noncomputable section

namespace Rungcheck.Bounds

/-- How the kernel is to work on one end. It may be chosen after seeing the data. -/
inductive Hint
  /-- How many terms of the binomial distribution to sum on each side of the count. -/
  | terms (up down : Nat)
  | bet (bet : Bet)
  | centred (bet : Bet) (range : Range)

/-- The number of units. -/
def Tally.size (t : Tally) : Nat := t.add fun _ _ => nat_lit 1

/-- The number of units that add all that they could. -/
def Tally.successes (t : Tally) : Nat := t.add fun most got => (most.beq got).toNat

/-- The units weigh the same, and so many successes are rare at the rate `a / b`. -/
def rareCount (t : Tally) (α : Ratio) (up down a b : Nat) : Bool :=
  (t.add fun most _ => t.heaviest.sub most).beq 0 && α.num.succ.ble α.den && a.ble b &&
    rareTail α.num (α.den.sub α.num) a (b.sub a) t.size t.successes up down

/-- `(n - 1) · a / b ≤ k - 2`, without which unequal rates can have a heavier tail. -/
def pooledGuard (t : Tally) (a b : Nat) : Bool :=
  ((t.size.mul a).add (b.add b)).ble ((t.successes.mul b).add a)

/-- At the risk α, the method shows that the mean is at least `a / b`. `all` holds every unit, and
`first` and `second` each policy's. -/
def Method.supports (method : Method) (all first second : Tally) (α : Ratio) (hint : Hint)
    (a b : Nat) : Bool :=
  match method, hint with
  | .binomial, .terms up down => rareCount all α up down a b
  | .pooled, .terms up down => rareCount all α up down a b && pooledGuard all a b
  | .freeStake, .bet bet => wins all α bet a b
  | .centred risk margin, .centred bet range =>
    b.beq 20000 && first.sound && second.sound &&
      winsCentred first second α risk (secondCentre margin a) bet range a b
  | _, _ => false

namespace Subject

variable (s : Subject) (layout : Layout)

/-- Every unit. -/
def all : Tally := tally s.parts (commonScale s.parts) layout

/-- The units of the second policy, or of the first. -/
def side (second : Bool) : Tally :=
  tally (s.parts.filter (·.second == second)) (commonScale s.parts) layout

/-- How many ten-thousandths lie between the least figure and the greatest. -/
def span : Nat := s.difference.rec 10000 20000

/-- How many of them the end rules out. -/
def excluded (e : End) : Nat :=
  (e.upper.rec (e.figure + (s.difference.rec 0 10000 : Int)) (10000 - e.figure) : Int).toNat

/-- The end rules out nothing, or the method shows it. An upper end is a lower one for the failures,
with the policies swapped. Tasks with no trials count against both ends. -/
def supports (e : End) (hint : Hint) : Bool :=
  let facing := fun t : Tally => (e.upper.rec t (.given t.sound t.flip) : Tally)
  withValue ((s.excluded e).mul s.tried.den) fun a => withValue (s.span.mul s.tried.num) fun b =>
    s.tried.num.ble s.tried.den && ((s.excluded e).beq 0).rec
      (Nat.ble 1 a && Nat.ble 1 b && (s.all layout).sound &&
        s.method.supports (facing (s.all layout)) (facing (s.side layout e.upper))
          (facing (s.side layout !e.upper)) e.risk hint a b)
      true

/-- The data is well formed, and the weighted mean of its results is `mean`. -/
def observes (mean : Ratio) : Bool :=
  (s.all layout).sound && Nat.ble 1 mean.den && Nat.ble 1 (s.all layout).weight &&
    (((s.all layout).add fun _ got => got).mul mean.den).beq (mean.num.mul (s.all layout).weight)

/-- The checker accepts this end, given some hints. -/
def Accepts (e : End) : Prop := ∃ layout hint, s.supports layout e hint = true

end Subject

/-- The observed mean of the subject's results is `mean`, and the checker accepts every end. -/
structure Accepted (s : Subject) (mean : Ratio) (ends : List End) : Prop where
  observed : ∃ layout, s.observes layout mean = true
  accepts : ∀ e ∈ ends, s.Accepts e

/-- Each end is supported by the hint in its place. -/
def supportsAll (s : Subject) (layout : Layout) (ends : List End) : List Hint → Bool :=
  ends.rec (fun _ => true) fun e _ rest hints =>
    hints.rec false fun hint hints _ => s.supports layout e hint && rest hints

/-- `Accepted`, by evaluation. -/
theorem accepted (s : Subject) (mean : Ratio) (ends : List End) (layout : Layout)
    (hints : List Hint) (passed :
      (s.observes layout mean && supportsAll s layout ends hints) = true) :
    Accepted s mean ends := by
  obtain ⟨observed, all⟩ := Bool.and_eq_true_iff.mp passed
  refine ⟨⟨layout, observed⟩, ?_⟩
  clear passed
  induction ends generalizing hints with
  | nil => simp
  | cons e ends ih =>
    obtain _ | ⟨hint, hints⟩ := hints
    · cases all
    obtain ⟨first, rest⟩ := Bool.and_eq_true_iff.mp all
    exact List.forall_mem_cons.mpr ⟨⟨layout, hint, first⟩, ih hints rest⟩

end Rungcheck.Bounds

import Mathlib.Data.Real.Basic
import Mathlib.Tactic.Linarith
import RungcheckCore.Proof.Lanes
import RungcheckCore.Unconditional.Masses

/-!
# What the lanes of a number weigh

`weigh F g k x` adds up each lane of `x` times `g` of its count, where the lowest lane stands for
the count `k`. A carry turns many units of one lane into one unit of the next. So if `g` falls, a
carry only loses weight, and no lemma here has to rule out an overflow.
-/

noncomputable section

namespace Rungcheck.Unconditional

/-- A weight that is never negative and never rises. -/
structure Falls (g : ℕ → ℝ) : Prop where
  anti : Antitone g
  nonneg : ∀ i, 0 ≤ g i

theorem Falls.comp {g : ℕ → ℝ} (falls : Falls g) {f : ℕ → ℕ} (mono : ∀ i j, i ≤ j → f i ≤ f j) :
    Falls fun i => g (f i) :=
  ⟨fun i j le => falls.anti (mono i j le), fun _ => falls.nonneg _⟩

theorem falls_ite {P : ℕ → Prop} [DecidablePred P] (down : ∀ i j, i ≤ j → P j → P i) :
    Falls fun i => if P i then 1 else 0 :=
  ⟨fun i j le => by have := down i j le; split_ifs <;> simp_all,
    fun _ => by split <;> simp⟩

namespace Format

variable (F : Format)

/-- One more than a lane can hold. -/
def base : ℕ := 2 ^ F.width

theorem one_lt_base : 1 < F.base := Nat.one_lt_two_pow (Nat.succ_ne_zero _)

theorem base_pos : 0 < F.base := Nat.two_pow_pos _

theorem one_eq : F.one = 2 ^ F.places := power_eq _

theorem one_pos : (0 : ℝ) < F.one := Nat.cast_pos.mpr (F.one_eq ▸ Nat.two_pow_pos _)

theorem take_eq (n x : ℕ) : F.take n x = x % F.base ^ n := by
  rw [base, ← pow_mul, ← Nat.and_two_pow_sub_one_eq_mod, ← power_eq]; rfl

theorem shiftRight_eq (n x : ℕ) : x.shiftRight (F.width.mul n) = x / F.base ^ n := by
  rw [base, ← pow_mul]; exact Nat.shiftRight_eq_div_pow ..

/-- Induction on the lanes of a number, from the lowest. -/
theorem lanes_induction {P : ℕ → Prop} (zero : P 0)
    (step : ∀ d x, d < F.base → P x → P (d + F.base * x)) (x : ℕ) : P x := by
  induction x using Nat.strongRecOn with
  | ind x ih =>
    obtain rfl | pos := x.eq_zero_or_pos
    · exact zero
    · exact Nat.mod_add_div x F.base ▸
        step _ _ (Nat.mod_lt _ F.base_pos) (ih _ (Nat.div_lt_self pos F.one_lt_base))

end Format

/-- The sum of each lane of `x` times `g` of its count, from the count `k` up. -/
def weigh (F : Format) (g : ℕ → ℝ) (k x : ℕ) : ℝ :=
  if _ : x = 0 then 0 else (x % F.base : ℕ) * g k + weigh F g (k + 1) (x / F.base)
termination_by x
decreasing_by exact Nat.div_lt_self (by omega) F.one_lt_base

variable {F : Format} {g h : ℕ → ℝ} {k : ℕ}

@[simp]
theorem weigh_zero : weigh F g k 0 = 0 := by rw [weigh]; rfl

theorem weigh_lane {d : ℕ} (lt : d < F.base) (x : ℕ) :
    weigh F g k (d + F.base * x) = d * g k + weigh F g (k + 1) x := by
  rw [weigh]
  split_ifs with zero
  · obtain ⟨rfl, rfl⟩ : d = 0 ∧ x = 0 := by simpa [F.base_pos.ne'] using zero
    simp
  · rw [Nat.add_mul_mod_self_left, Nat.mod_eq_of_lt lt, Nat.add_mul_div_left _ _ F.base_pos,
      Nat.div_eq_of_lt lt, Nat.zero_add]

theorem weigh_base_mul (x : ℕ) : weigh F g k (F.base * x) = weigh F g (k + 1) x := by
  simpa using weigh_lane (g := g) (k := k) F.base_pos x

theorem weigh_mono (le : ∀ i, k ≤ i → g i ≤ h i) (x : ℕ) : weigh F g k x ≤ weigh F h k x := by
  induction x using F.lanes_induction generalizing k with
  | zero => simp
  | step d x lt ih =>
    rw [weigh_lane lt, weigh_lane lt]
    exact add_le_add (mul_le_mul_of_nonneg_left (le k le_rfl) d.cast_nonneg)
      (ih fun i _ => le i (by omega))

theorem weigh_const_mul (c : ℝ) (x : ℕ) : weigh F (fun i => c * g i) k x = c * weigh F g k x := by
  induction x using F.lanes_induction generalizing k with
  | zero => simp
  | step d x lt ih => rw [weigh_lane lt, weigh_lane lt, ih]; ring1

theorem weigh_nonneg (nonneg : ∀ i, 0 ≤ g i) (x : ℕ) : 0 ≤ weigh F g k x :=
  le_of_eq_of_le (by rw [weigh_const_mul, zero_mul])
    (weigh_mono (g := fun i => 0 * g i) (fun i _ => by simpa using nonneg i) x)

theorem weigh_from (i x : ℕ) : weigh F g (i + k) x = weigh F (fun j => g (i + j)) k x := by
  induction x using F.lanes_induction generalizing k with
  | zero => simp
  | step d x lt ih => rw [weigh_lane lt, weigh_lane lt, Nat.add_assoc, ih]

theorem weigh_shiftLeft (n x : ℕ) :
    weigh F g k (x.shiftLeft (F.width.mul n)) = weigh F g (k + n) x := by
  rw [show x.shiftLeft (F.width.mul n) = x * F.base ^ n by
    rw [Format.base, ← pow_mul]; exact Nat.shiftLeft_eq ..]
  induction n generalizing x with
  | zero => simp
  | succ n ih => rw [pow_succ', ← mul_assoc, ih, mul_comm, weigh_base_mul, Nat.add_assoc]

private theorem take_succ (n x : ℕ) :
    F.take (n + 1) x = x % F.base + F.base * F.take n (x / F.base) := by
  rw [F.take_eq, F.take_eq, pow_succ', Nat.mod_mul]

private theorem weigh_step (x : ℕ) :
    weigh F g k x = (x % F.base : ℕ) * g k + weigh F g (k + 1) (x / F.base) := by
  rw [← weigh_lane (Nat.mod_lt _ F.base_pos), Nat.mod_add_div]

theorem weigh_split (n x : ℕ) :
    weigh F g k x =
      weigh F g k (F.take n x) + weigh F g (k + n) (x.shiftRight (F.width.mul n)) := by
  rw [F.shiftRight_eq]
  induction n generalizing k x with
  | zero => simp [F.take_eq, Nat.mod_one]
  | succ n ih =>
    rw [take_succ, weigh_lane (Nat.mod_lt _ F.base_pos), weigh_step x, ih, pow_succ',
      Nat.div_div_eq_div_mul, Nat.add_right_comm k, ← Nat.add_assoc, ← add_assoc]

theorem weigh_take (n x : ℕ) :
    weigh F g k (F.take n x) = weigh F (fun i => if i < k + n then g i else 0) k x := by
  induction n generalizing k x with
  | zero =>
    have none := weigh_const_mul (F := F) (g := g) (k := k) 0 x
    rw [zero_mul] at none
    rw [F.take_eq, pow_zero, Nat.mod_one, weigh_zero]
    refine none.symm.trans (le_antisymm ?_ ?_) <;>
      exact weigh_mono (fun i le => by simp [le.not_gt]) x
  | succ n ih =>
    rw [take_succ, weigh_lane (Nat.mod_lt _ F.base_pos), weigh_step x, ih, if_pos (by omega),
      Nat.add_right_comm, Nat.add_assoc]

theorem weigh_take_mono {n : ℕ} (le : ∀ i, k ≤ i → i < k + n → g i ≤ h i) (x : ℕ) :
    weigh F g k (F.take n x) ≤ weigh F h k (F.take n x) := by
  rw [weigh_take, weigh_take]
  exact weigh_mono (fun i ge => by split_ifs with lt; exacts [le i ge lt, le_rfl]) x

/-- Casting out never gives more than the sum of the lanes. -/
theorem sum_le_weigh (k x : ℕ) : F.sum x ≤ weigh F (fun _ => 1) k x := by
  rw [show F.sum x = x % (F.base - 1) by rw [Format.base, ← power_eq]; rfl]
  induction x using F.lanes_induction generalizing k with
  | zero => simp
  | step d x lt ih =>
    have : (d + F.base * x) % (F.base - 1) ≤ d + x % (F.base - 1) := by
      obtain ⟨b, eq⟩ := Nat.exists_eq_add_one.mpr F.base_pos
      rw [eq, Nat.add_sub_cancel, show d + (b + 1) * x = d + x + b * x by ring1,
        Nat.add_mul_mod_self_left, ← Nat.add_mod_mod]
      exact Nat.mod_le ..
    have := Nat.cast_le (α := ℝ).mpr this
    rw [weigh_lane lt]
    push_cast at this
    linarith [ih (k + 1)]

namespace Falls

variable (falls : Falls g)
include falls

private theorem weigh_succ_le (x : ℕ) : weigh F g k (x + 1) ≤ weigh F g k x + g k := by
  induction x using F.lanes_induction generalizing k with
  | zero => simpa using (weigh_lane (g := g) (k := k) F.one_lt_base 0).le
  | step d x lt ih =>
    rw [weigh_lane lt, Nat.add_right_comm]
    obtain room | carry := (Nat.add_one_le_of_lt lt).lt_or_eq
    · rw [weigh_lane room]; push_cast; linarith
    · rw [carry, Nat.add_comm, ← Nat.mul_add_one, weigh_base_mul]
      linarith [ih (k := k + 1), falls.anti k.le_succ, mul_nonneg d.cast_nonneg (falls.nonneg k)]

theorem weigh_add_lowest_le (c x : ℕ) : weigh F g k (c + x) ≤ c * g k + weigh F g k x := by
  induction c with
  | zero => simp
  | succ c ih =>
    rw [Nat.add_right_comm]
    push_cast
    linarith [falls.weigh_succ_le (F := F) (k := k) (c + x)]

theorem weigh_add_le (x y : ℕ) : weigh F g k (x + y) ≤ weigh F g k x + weigh F g k y := by
  induction x using F.lanes_induction generalizing k y with
  | zero => simp
  | step d x lt ih =>
    have sum : d + F.base * x + y = d + (y % F.base + F.base * (x + y / F.base)) := by
      linarith [Nat.mod_add_div y F.base]
    rw [sum, weigh_lane lt x, weigh_step y]
    refine (falls.weigh_add_lowest_le ..).trans ?_
    rw [weigh_lane (Nat.mod_lt _ F.base_pos)]
    linarith [ih (k := k + 1) (y / F.base)]

/-- Multiplying two numbers adds their counts. -/
theorem weigh_mul_le (l x y : ℕ) :
    weigh F g (k + l) (x * y) ≤ weigh F (fun i => weigh F (fun j => g (i + j)) l y) k x := by
  induction x using F.lanes_induction generalizing k with
  | zero => simp
  | step d x lt ih =>
    have copies (d : ℕ) : weigh F g (k + l) (d * y) ≤ d * weigh F g (k + l) y := by
      induction d with
      | zero => simp
      | succ d ih =>
        rw [Nat.add_one_mul]
        push_cast
        linarith [falls.weigh_add_le (F := F) (k := k + l) (d * y) y]
    rw [weigh_lane lt, add_mul, mul_assoc, ← weigh_from]
    refine (falls.weigh_add_le ..).trans (add_le_add (copies d) ?_)
    rw [weigh_base_mul, Nat.add_right_comm]
    exact ih

/-- Rounding a product down to the format's places loses weight. -/
theorem weigh_round_le (x : ℕ) :
    F.one * weigh F g k ((x.shiftRight F.places).land F.kept) ≤ weigh F g k x := by
  have ones : ((power (F.width.mul F.lanes)).sub 1).div ((power F.width).sub 1) =
      pack F.width (fun _ => 1) F.lanes := by
    show (power (F.width * F.lanes) - 1) / (power F.width - 1) = _
    rw [power_eq, power_eq, ← pack_one_mul, Nat.add_sub_cancel]
    exact Nat.mul_div_cancel _ (Nat.sub_pos_of_lt F.one_lt_base)
  have within : F.places.add 2 ≤ F.width := Nat.le_add_left ..
  have rounded (i : ℕ) : lane F.width (x.shiftRight F.places) i % 2 ^ F.places.add 2 =
      lane F.width x i / 2 ^ F.places := by
    rw [lane, lane, show x.shiftRight F.places = _ from Nat.shiftRight_eq_div_pow ..,
      Nat.mod_mod_of_dvd _ (Nat.pow_dvd_pow 2 within), Nat.div_div_eq_div_mul, Nat.mul_comm,
      ← Nat.div_div_eq_div_mul, ← Nat.mod_mul_right_div_self, ← Nat.pow_add]
    rfl
  rw [Format.kept, ones, land_lowBits _ within, funext rounded]
  clear rounded ones
  induction F.lanes generalizing k x with
  | zero => simpa [pack] using weigh_nonneg falls.nonneg x
  | succ m ih =>
    have le : (F.one * (x % F.base / 2 ^ F.places : ℕ) : ℝ) ≤ (x % F.base : ℕ) := by
      rw [F.one_eq]; exact_mod_cast Nat.mul_div_le ..
    simp only [pack, lane_zero, lane_succ]
    rw [← Format.base, weigh_lane ((Nat.div_le_self ..).trans_lt (Nat.mod_lt _ F.base_pos)),
      weigh_step x]
    linarith [ih (k := k + 1) (x / F.base), mul_le_mul_of_nonneg_right le (falls.nonneg k)]

/-- Raising the lowest lanes is raising their counts. -/
theorem weigh_raise_le (n x : ℕ) :
    weigh F g (k + n) (F.raise n x) ≤ weigh F (fun i => g (max (k + n) i)) k x := by
  rw [weigh_split (k := k) n x]
  refine (falls.weigh_add_lowest_le ..).trans (add_le_add ?_
    (weigh_mono (fun i le => by rw [max_eq_right le]) _))
  refine (mul_le_mul_of_nonneg_right (sum_le_weigh k _) (falls.nonneg _)).trans ?_
  rw [mul_comm, ← weigh_const_mul]
  exact weigh_take_mono (fun i _ lt => by rw [max_eq_left lt.le, mul_one]) x

end Falls

end Rungcheck.Unconditional

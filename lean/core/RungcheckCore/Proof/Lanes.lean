import RungcheckCore.Checker

/-!
# Arithmetic on lanes

`pack w f m` is the number whose `m` lanes of `w` bits are `f 0, f 1, …`. Addition, scaling and
masking act on it lane by lane, which gives `countLanes_pack`.
-/

namespace Rungcheck

/-- The number with the digits `f 0, …, f (m - 1)` in base `2 ^ w`. -/
def pack (w : Nat) (f : Nat → Nat) : Nat → Nat
  | 0 => 0
  | m + 1 => f 0 + 2 ^ w * pack w (fun i => f (i + 1)) m

/-- `f 0 + … + f (m - 1)`. -/
def total (f : Nat → Nat) (m : Nat) : Nat := ((List.range m).map f).sum

variable {w m : Nat} {f g : Nat → Nat}

theorem total_succ : total f (m + 1) = f 0 + total (fun i => f (i + 1)) m := by
  simp [total, List.range_succ_eq_map, Function.comp_def]

theorem total_add (a b : Nat) : total f (a + b) = total f a + total (fun i => f (a + i)) b := by
  simp [total, List.range_add, Function.comp_def]

theorem total_congr (h : ∀ i < m, f i = g i) : total f m = total g m := by
  rw [total, List.map_congr_left fun i hi => h i (List.mem_range.mp hi), total]

theorem total_le {c : Nat} (h : ∀ i < m, f i ≤ c) : total f m ≤ m * c := by
  induction m generalizing f with
  | zero => simp [total]
  | succ m ih =>
    have := ih fun i hi => h (i + 1) (by omega)
    have := h 0 (by omega)
    rw [total_succ, Nat.succ_mul]
    omega

theorem power_eq (n : Nat) : power n = 2 ^ n := Nat.one_shiftLeft n

theorem pack_congr (h : ∀ i < m, f i = g i) : pack w f m = pack w g m := by
  induction m generalizing f g with
  | zero => rfl
  | succ m ih => rw [pack, pack, h 0 (by omega), ih fun i hi => h (i + 1) (by omega)]

theorem pack_add : pack w f m + pack w g m = pack w (fun i => f i + g i) m := by
  induction m generalizing f g with
  | zero => rfl
  | succ m ih => simp only [pack, ← ih]; grind

theorem pack_mul (c : Nat) : pack w f m * c = pack w (fun i => f i * c) m := by
  induction m generalizing f with
  | zero => simp [pack]
  | succ m ih => simp only [pack, ← ih]; grind

theorem pack_zero : pack w (fun _ => 0) m = 0 := by
  simpa using (pack_mul (w := w) (m := m) (f := id) 0).symm

/-- Two neighbouring lanes are one lane of twice the width. -/
theorem pack_pairs :
    pack w f (2 * m) = pack (2 * w) (fun i => f (2 * i) + f (2 * i + 1) * 2 ^ w) m := by
  induction m generalizing f with
  | zero => rfl
  | succ m ih =>
    rw [Nat.mul_succ, pack, pack, ih, pack, Nat.two_mul w, Nat.pow_add]
    simp only [Nat.mul_succ]
    grind

theorem pack_one_mul : pack w (fun _ => 1) m * (2 ^ w - 1) + 1 = 2 ^ (w * m) := by
  induction m with
  | zero => simp [pack]
  | succ m ih =>
    obtain ⟨c, hc⟩ : ∃ c, 2 ^ w = c + 1 := ⟨2 ^ w - 1, by have := Nat.two_pow_pos w; omega⟩
    rw [pack, Nat.mul_succ, Nat.pow_add, ← ih, hc, Nat.add_sub_cancel]
    grind

theorem pack_mod : pack w f m % (2 ^ w - 1) = total f m % (2 ^ w - 1) := by
  induction m generalizing f with
  | zero => rfl
  | succ m ih =>
    obtain ⟨c, hc⟩ : ∃ c, 2 ^ w = c + 1 := ⟨2 ^ w - 1, by have := Nat.two_pow_pos w; omega⟩
    rw [total_succ, Nat.add_mod, ← ih, ← Nat.add_mod, pack, hc, Nat.add_sub_cancel, Nat.succ_mul,
      Nat.add_left_comm, Nat.mul_add_mod]

theorem lane_zero (x : Nat) : lane w x 0 = x % 2 ^ w := by simp [lane]

theorem lane_succ (x i : Nat) : lane w x (i + 1) = lane w (x / 2 ^ w) i := by
  rw [lane, lane, Nat.div_div_eq_div_mul, Nat.mul_succ, Nat.add_comm, Nat.pow_add]

theorem testBit_lane (x i : Nat) {j : Nat} (h : j < w) :
    (lane w x i).testBit j = x.testBit (w * i + j) := by
  simp [lane, Nat.testBit_div_two_pow, h, Nat.add_comm]

theorem pack_succ_mod (h : f 0 < 2 ^ w) : pack w f (m + 1) % 2 ^ w = f 0 := by
  rw [pack, Nat.add_mul_mod_self_left, Nat.mod_eq_of_lt h]

theorem pack_succ_div (h : f 0 < 2 ^ w) :
    pack w f (m + 1) / 2 ^ w = pack w (fun i => f (i + 1)) m := by
  rw [pack, Nat.add_mul_div_left _ _ (Nat.two_pow_pos w), Nat.div_eq_of_lt h, Nat.zero_add]

theorem lane_pack (h : ∀ i < m, f i < 2 ^ w) {i : Nat} (hi : i < m) :
    lane w (pack w f m) i = f i := by
  induction m generalizing f i with
  | zero => omega
  | succ m ih =>
    cases i with
    | zero => rw [lane_zero, pack_succ_mod (h 0 hi)]
    | succ i =>
      rw [lane_succ, pack_succ_div (h 0 (by omega)), ih (fun j hj => h (j + 1) (by omega))]
      omega

theorem pack_inj (hf : ∀ i < m, f i < 2 ^ w) (hg : ∀ i < m, g i < 2 ^ w) :
    pack w f m = pack w g m ↔ ∀ i < m, f i = g i :=
  ⟨fun h _ hi => by rw [← lane_pack hf hi, h, lane_pack hg hi], pack_congr⟩

theorem and_pack (x : Nat) (h : ∀ i, g i < 2 ^ w) :
    x &&& pack w g m = pack w (fun i => lane w x i &&& g i) m := by
  induction m generalizing g x with
  | zero => simp [pack]
  | succ m ih =>
    rw [← Nat.mod_add_div (x &&& _) (2 ^ w), Nat.and_mod_two_pow, Nat.and_div_two_pow,
      pack_succ_mod (h 0), pack_succ_div (h 0), ih _ fun i => h (i + 1)]
    simp only [pack, lane_zero, lane_succ]

theorem shiftLeft_pack_one (n : Nat) :
    Nat.shiftLeft (pack w (fun _ => 1) m) n = pack w (fun _ => 2 ^ n) m := by
  simp [Nat.shiftLeft_eq, pack_mul]

theorem land_lowBits (x : Nat) {n : Nat} (h : n ≤ w) :
    x.land (lowBits (pack w (fun _ => 1) m) n) = pack w (fun i => lane w x i % 2 ^ n) m := by
  have mask : lowBits (pack w (fun _ => 1) m) n = pack w (fun _ => 2 ^ n - 1) m := by
    rw [lowBits, shiftLeft_pack_one]
    apply Nat.sub_eq_of_eq_add
    rw [pack_add, Nat.sub_add_cancel (Nat.two_pow_pos n)]
  have : 2 ^ n ≤ 2 ^ w := Nat.pow_le_pow_right (by omega) h
  have := Nat.two_pow_pos n
  rw [mask, Nat.land_eq, and_pack x fun _ => by omega]
  simp

/-- How many of the `n` bits of `x` from `start` on are set. -/
def bitCount (x start n : Nat) : Nat := total (fun j => (x.testBit (start + j)).toNat) n

theorem bitCount_le (x start n : Nat) : bitCount x start n ≤ n := by
  simpa [bitCount] using total_le (m := n) (c := 1) fun j _ => (x.testBit (start + j)).toNat_le

theorem countLanes_pack (x d m : Nat) :
    countLanes x d (pack (2 ^ d) (fun _ => 1) m) =
      pack (2 ^ d) (fun i => bitCount x (2 ^ d * i) (2 ^ d)) m := by
  induction d generalizing m with
  | zero =>
    refine (and_pack x fun _ => by decide).trans (pack_congr fun i _ => ?_)
    simp [bitCount, total, lane, Nat.toNat_testBit]
  | succ d ih =>
    have unfolded (ones : Nat) : countLanes x (d + 1) ones =
        let halves := countLanes x d (ones + ones.shiftLeft (power d))
        let low := halves.land (lowBits ones (power d))
        low + (halves - low) >>> power d := rfl
    rw [unfolded, power_eq, Nat.pow_succ']
    generalize 2 ^ d = s at ih
    let c (i : Nat) := bitCount x (s * i) s
    have small (i : Nat) : c i < 2 ^ s := Nat.lt_of_le_of_lt (bitCount_le ..) Nat.lt_two_pow_self
    have halves : countLanes x d
        (pack (2 * s) (fun _ => 1) m + (pack (2 * s) (fun _ => 1) m).shiftLeft s) =
        pack (2 * s) (fun i => c (2 * i) + c (2 * i + 1) * 2 ^ s) m := by
      rw [← pack_pairs, ← ih, pack_pairs, shiftLeft_pack_one, pack_add, Nat.one_mul]
    have fits (i : Nat) (_ : i < m) : c (2 * i) + c (2 * i + 1) * 2 ^ s < 2 ^ (2 * s) := by
      have := Nat.mul_le_mul_right (2 ^ s) (small (2 * i + 1))
      have := small (2 * i)
      rw [Nat.two_mul s, Nat.pow_add]
      grind
    have low : (pack (2 * s) (fun i => c (2 * i) + c (2 * i + 1) * 2 ^ s) m).land
        (lowBits (pack (2 * s) (fun _ => 1) m) s) = pack (2 * s) (fun i => c (2 * i)) m := by
      rw [land_lowBits _ (by omega)]
      refine pack_congr fun i hi => ?_
      rw [lane_pack fits hi, Nat.add_mul_mod_self_right, Nat.mod_eq_of_lt (small _)]
    simp only [halves, low]
    rw [← pack_add, Nat.add_sub_cancel_left, ← pack_mul, Nat.shiftRight_eq_div_pow,
      Nat.mul_div_cancel _ (Nat.two_pow_pos s), pack_add]
    refine pack_congr fun i _ => ?_
    simp only [c, bitCount]
    conv => rhs; arg 2; rw [Nat.two_mul]
    rw [total_add]
    congr 2 <;> funext j <;> congr 2 <;> grind

end Rungcheck

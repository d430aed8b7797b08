import Mathlib.Data.Nat.Sqrt
import Rungcheck.Bounds.Covers
import Rungcheck.Bounds.Tail

/-!
# The product, and the checker's arithmetic on it

## Main results

* `stake`: λ, as a function of α and the weights alone.
* `one_le_of_richProduct`: when the checker accepts, the exact product is at least `1 / α`.
-/

noncomputable section

namespace Rungcheck.Bounds

/-- The product over units, given as weights and values, of `1 + λ · weight · (value - L)`. -/
def product (stake L : ℝ) (units : List (ℝ × ℝ)) : ℝ :=
  (units.map fun u => 1 + stake * u.1 * (u.2 - L)).prod

open Classical in
/-- The whole part of a number that is not negative. -/
def wholePart (x : ℝ) : ℕ := if h : ∃ n : ℕ, n ≤ x ∧ x < n + 1 then h.choose else 0

/-- λ, which knows nothing of the outcomes. -/
def stake (α : Ratio) (weights : List ℝ) : ℝ :=
  let lift := (9 * (α.den / α.num).log2).sqrt
  let root := ((weights.map fun w => wholePart (w * w * 2 ^ 32)).sum / 2 ^ 32).sqrt
  (⟨lift, max lift root⟩ : Ratio)

theorem stake_nonneg (α : Ratio) (weights : List ℝ) : 0 ≤ stake α weights := Ratio.nonneg _

theorem stake_le_one (α : Ratio) (weights : List ℝ) : stake α weights ≤ 1 :=
  Ratio.le_one (le_max_left _ _)

theorem stake_perm (α : Ratio) {ws vs : List ℝ} (h : ws.Perm vs) : stake α ws = stake α vs := by
  simp only [stake, (h.map _).sum_eq]

theorem wholePart_eq {x : ℝ} {n : ℕ} (le : n ≤ x) (lt : x < n + 1) : wholePart x = n := by
  have h : ∃ n : ℕ, n ≤ x ∧ x < n + 1 := ⟨n, le, lt⟩
  have below : h.choose < n + 1 := mod_cast h.choose_spec.1.trans_lt lt
  have above : n < h.choose + 1 := mod_cast le.trans_lt h.choose_spec.2
  rw [wholePart, dif_pos h]
  omega

theorem wholePart_div (m n : ℕ) : wholePart (m / n) = m / n := by
  refine wholePart_eq (cast_div_le m n) ?_
  rcases n.eq_zero_or_pos with rfl | pos
  · simp
  · exact (div_lt_iff₀' (Nat.cast_pos.mpr pos)).mpr (mod_cast Nat.lt_mul_div_succ m pos)

theorem squares_eq (tally : Tally) :
    squares tally = ((tally.toList.map Prod.fst).map fun w => wholePart (w * w * 2 ^ 32)).sum := by
  induction tally with
  | units count share per got most =>
    change count * ((share * share) <<< 32 / (per * per)) = _
    simp only [Tally.toList, List.map_replicate, List.sum_replicate_nat]
    rw [Nat.shiftLeft_eq, ← wholePart_div]
    congr 2
    push_cast
    ring1
  | both left right hl hr =>
    change squares left + squares right = _
    simp only [Tally.toList, List.map_append, List.sum_append, hl, hr]

theorem eq_sqrt_of_isRoot {root n : ℕ} (h : isRoot root n = true) : root = n.sqrt := by
  simp only [isRoot, Bool.and_eq_true, Nat.ble_eq] at h
  exact Nat.eq_sqrt.mpr h

theorem cast_shiftRight_le {x bits : ℕ} {y : ℝ} (h : x ≤ y * 2 ^ bits) : (x >>> bits : ℕ) ≤ y := by
  rw [Nat.shiftRight_eq_div_pow]
  refine (cast_div_le _ _).trans ?_
  push_cast
  exact (div_le_iff₀ (by positivity)).mpr h

theorem raise_le {base : ℕ} {f : ℝ} (nonneg : 0 ≤ f) (le : base ≤ f * 2 ^ 64)
    (bits fuel count : ℕ) : raise bits base fuel count ≤ f ^ count * 2 ^ bits := by
  have power (c : ℕ) : (base : ℝ) ^ c ≤ f ^ c * 2 ^ (c * 64) := by
    rw [pow_mul', ← mul_pow]
    exact pow_le_pow_left₀ base.cast_nonneg le c
  induction fuel generalizing count with
  | zero => exact Nat.cast_zero.trans_le (by positivity)
  | succ fuel ih =>
    have half := ih (count / 2)
    change (((count.ble 256).rec
      ((raise bits base fuel (count / 2) * raise bits base fuel (count / 2) *
        base ^ (count % 2)) >>> (bits + count % 2 * 64))
      ((base ^ count) <<< bits >>> (count * 64)) : ℕ) : ℝ) ≤ _
    cases count.ble 256 <;> refine cast_shiftRight_le ?_
    · push_cast
      calc _ ≤ f ^ (count / 2) * 2 ^ bits * (f ^ (count / 2) * 2 ^ bits) *
              (f ^ (count % 2) * 2 ^ (count % 2 * 64)) := by gcongr; exact power _
        _ = f ^ (count / 2 + count / 2 + count % 2) * 2 ^ bits * 2 ^ (bits + count % 2 * 64) := by
          simp only [pow_add]; ring1
        _ = _ := by congr 3; omega
    · rw [Nat.shiftLeft_eq, mul_right_comm]
      push_cast
      gcongr
      exact power _

theorem factor_le {lift scale a b share per got most : ℕ}
    (nonneg : 0 ≤ 1 + lift / scale * (share / per) * (got / most - a / b : ℝ)) :
    factor (lift * b) (lift * a) (scale * b) share per got most ≤
      (1 + lift / scale * (share / per) * (got / most - a / b : ℝ)) * 2 ^ 64 := by
  change (((per * most * (scale * b) + share * (lift * b * got) - share * (lift * a * most))
    <<< 64 / (per * most * (scale * b)) : ℕ) : ℝ) ≤ _
  refine (cast_div_le _ _).trans ?_
  rw [Nat.shiftLeft_eq, Nat.cast_mul, mul_div_right_comm, Nat.cast_pow, Nat.cast_ofNat]
  gcongr
  by_cases zero : per * most * (scale * b) = 0
  · rwa [zero, Nat.cast_zero, div_zero]
  rcases le_total (per * most * (scale * b) + share * (lift * b * got)) (share * (lift * a * most))
    with le | le
  · rwa [Nat.sub_eq_zero_of_le le, Nat.cast_zero, zero_div]
  rw [← Nat.cast_eq_zero (R := ℝ)] at zero
  rw [Nat.cast_sub le]
  push_cast at zero ⊢
  clear le nonneg
  generalize (per : ℝ) = per, (most : ℝ) = most, (scale : ℝ) = scale, (b : ℝ) = b at *
  exact le_of_eq (by grind)

theorem wealth_le {lift scale a b : ℕ} (bits : ℕ) (tally : Tally)
    (nonneg : ∀ u ∈ tally.toList, 0 ≤ 1 + lift / scale * u.1 * (u.2 - a / b)) :
    wealth bits (lift * b) (lift * a) (scale * b) tally ≤
      product (lift / scale) (a / b) tally.toList * 2 ^ bits := by
  induction tally with
  | units count share per got most =>
    simp only [product, Tally.toList, List.map_replicate, List.prod_replicate]
    refine le_trans (Nat.cast_le.mpr (show _ ≤ raise bits
      (factor (lift * b) (lift * a) (scale * b) share per got most) 32 count from ?_)) ?_
    · simp only [wealth]
      cases share.ble per <;> cases got.ble most <;> simp
    rcases count.eq_zero_or_pos with rfl | pos
    · simpa using raise_le (Nat.cast_nonneg _) (le_mul_of_one_le_right (Nat.cast_nonneg _)
        (by norm_num)) bits 32 0
        (base := factor (lift * b) (lift * a) (scale * b) share per got most)
    · have nonneg := nonneg _ (List.mem_replicate.mpr ⟨pos.ne', rfl⟩)
      exact raise_le nonneg (factor_le nonneg) bits 32 count
  | both left right hl hr =>
    have hl := hl fun u mem => nonneg u (List.mem_append_left _ mem)
    have hr := hr fun u mem => nonneg u (List.mem_append_right _ mem)
    refine cast_shiftRight_le (le_of_eq_of_le (Nat.cast_mul _ _) ?_)
    refine (mul_le_mul hl hr (Nat.cast_nonneg _) ((Nat.cast_nonneg _).trans hl)).trans_eq ?_
    simp only [product, Tally.toList, List.map_append, List.prod_append]
    ring1

/-- No factor is negative. -/
theorem factor_nonneg {stake w x L : ℝ} (hs : 0 ≤ stake ∧ stake ≤ 1) (hw : 0 ≤ w ∧ w ≤ 1)
    (hx : 0 ≤ x) (hL : L ≤ 1) : 0 ≤ 1 + stake * w * (x - L) := by
  have := mul_le_one₀ hs.2 hw.1 hw.2
  nlinarith [mul_nonneg (mul_nonneg hs.1 hw.1) (show 0 ≤ x - L + 1 by linarith)]

/-- When the checker accepts, the exact product at its own stake is at least `1 / α`. -/
theorem one_le_of_richProduct {α lower : Ratio} {tally : Tally} {lift root bits : ℕ}
    (small : α.num < α.den) (le : lower.num ≤ lower.den)
    (valid : ∀ u ∈ tally.toList, (0 ≤ u.1 ∧ u.1 ≤ 1) ∧ 0 ≤ u.2)
    (accepted : richProduct α.num α.den lower.num lower.den tally lift root bits = true) :
    1 ≤ α * product (stake α (tally.toList.map Prod.fst)) lower tally.toList := by
  simp only [richProduct, Bool.and_eq_true, Nat.ble_eq] at accepted
  obtain ⟨⟨hlift, hroot⟩, rich⟩ := accepted
  have chosen : stake α (tally.toList.map Prod.fst) = lift / (lift + (root - lift) : ℕ) := by
    have hlift : lift = (9 * (α.den / α.num).log2).sqrt := eq_sqrt_of_isRoot hlift
    have hroot : root = (squares tally >>> 32).sqrt := eq_sqrt_of_isRoot hroot
    rw [Nat.shiftRight_eq_div_pow, squares_eq] at hroot
    simp only [stake, ← hlift, ← hroot, Ratio.toReal]
    congr 2
    omega
  have bound := wealth_le (lift := lift) (scale := lift + (root - lift)) (a := lower.num)
    (b := lower.den) bits tally fun u mem => chosen ▸
      factor_nonneg ⟨stake_nonneg _ _, stake_le_one _ _⟩ (valid u mem).1 (valid u mem).2
        (Ratio.le_one le)
  have rich : (α.den : ℝ) * 2 ^ bits ≤ wealth bits (lift * lower.den) (lift * lower.num)
      ((lift + (root - lift)) * lower.den) tally * α.num :=
    mod_cast (Nat.shiftLeft_eq _ _).symm.trans_le rich
  rw [chosen, Ratio.toReal, Ratio.toReal, div_mul_eq_mul_div,
    one_le_div₀ (Nat.cast_pos.mpr (Nat.zero_lt_of_lt small))]
  refine le_of_mul_le_mul_right ?_ (show (0 : ℝ) < 2 ^ bits by positivity)
  linarith [mul_le_mul_of_nonneg_right bound α.num.cast_nonneg]

end Rungcheck.Bounds

import Rungcheck.Bounds.Covers
import Rungcheck.Unconditional.Pair
import Rungcheck.Unconditional.Ranking
import Rungcheck.Unconditional.Worst
import RungcheckCore.Unconditional

/-!
# The test rarely passes a false bound

If it passes one, then at the true rates one of three things is rare: a first count this high, a
second count this high, or an outcome that ranks this high.

## Lemmas

* `chance_test_le`: the test passes a false bound at a risk up to `α` with chance at most `α`.
* `chance_above_le`: the same for a difference, whichever policy makes the columns.
-/

noncomputable section

namespace Rungcheck.Unconditional

open Bounds

variable {Ω Ω' : Type} {law : Law Ω} {other : Law Ω'} {X : Ω → ℕ} {Y : Ω' → ℕ} {m n : ℕ}
  {oneRow oneColumn : Bool} {p q : ℝ} {risk : Ratio}

/-- If the checker finds a lower bound on an event's chance near enough to 1, the rest is rare. -/
private theorem le_of_nearlySure {percent whole sum : ℕ} {missed : ℝ} (pos : 0 < risk.den)
    (whole_pos : (0 : ℝ) < whole) (sure : nearlySure risk percent whole sum)
    (le : sum ≤ whole * (1 - missed)) : missed ≤ percent / 100 * risk := by
  have sure : ((whole - sum : ℕ) : ℝ) * risk.den * 100 ≤ whole * risk.num * percent :=
    mod_cast Nat.le_of_ble_eq_true sure
  have short : (whole : ℝ) ≤ (whole - sum : ℕ) + sum := mod_cast (by omega)
  have pos : (0 : ℝ) < risk.den := Nat.cast_pos.mpr pos
  rw [Ratio.toReal, ← mul_div_assoc, le_div_iff₀ pos]
  refine le_of_mul_le_mul_left ?_ whole_pos
  linarith [mul_le_mul_of_nonneg_right (short.trans (add_le_add_right le _)) pos.le]

/-- The true rate is at least `side.least`, or a count as high as the one seen is very rare. -/
private theorem least_le_or_rare (h : HasMeanRate law X m oneRow p) {side : Side} {F : Format}
    {seen : ℕ} (pos : 0 < risk.den) (fits : side.fits F ⟨seen, m, oneRow⟩ risk) :
    side.least ≤ p * F.one ∨ law.chance (fun ω => seen ≤ X ω) ≤ 1 / 100 * risk := by
  simp only [Side.fits, Bool.and_eq_true, Bool.or_eq_true, Nat.beq_eq] at fits
  obtain ⟨trials, zero | sure⟩ := fits
  · exact .inl (by simpa [zero] using mul_nonneg h.nonneg F.one_pos.le)
  refine (le_total _ _).imp_right fun low => ?_
  refine (le_of_nearlySure pos F.one_pos sure ((sum_le_weigh side.start _).trans ?_)).trans_eq
    (by rw [Nat.cast_one])
  rw [weigh_take, ← Law.chance_not]
  refine (weigh_mono (h := fun i => if i < seen then 1 else 0) (fun i _ => ?_) _).trans <|
    (h.weigh_worst_le trials seen low (falls_ite (by omega))).trans_eq
      (by simp [Law.chance_eq_expect_ite])
  exact (if_congr (by rw [Nat.sub_eq]; omega) rfl rfl).le

/-- In a cell that passes, an outcome rarely fails to rank below the level. -/
private theorem rare_of_cell (row : HasMeanRate law X m oneRow p)
    (column : HasMeanRate other Y n oneColumn q) {H : Hints} {added a b rate : ℕ}
    (added_pos : 0 < added) (pos : 0 < risk.den) (rowTrials : H.row.recipe.trials = m)
    (columnTrials : H.column.recipe.trials = n)
    (holds : Ranking.holds ⟨added, m, n⟩ H.level H.row.start H.strips H.column.start)
    (passes : H.cell ⟨a, m, oneRow⟩ ⟨b, n, oneColumn⟩ risk rate)
    (rowRate : p * H.format.one ≤ (H.total - rate : ℕ))
    (columnRate : q * H.format.one ≤ (rate + H.step : ℕ)) :
    (law.pair other).chance (fun ω => ¬Ranking.below ⟨added, m, n⟩ H.level (X ω.1) (Y ω.2)) ≤
      98 / 100 * risk := by
  have one := H.format.one_pos
  let R : Ranking := ⟨added, m, n⟩
  have rows (j : ℕ) := row.weigh_worst_le rowTrials a rowRate
    (R.falls_row (level := H.level) added_pos j)
  have columns := column.weigh_worst_le columnTrials b columnRate
    (g := fun j => law.expect fun ω => R.safe H.level (X ω) j)
    ⟨fun _ _ le => law.expect_mono fun _ => (R.falls_column added_pos _).anti le,
      fun _ => law.expect_nonneg fun _ => (R.falls_column added_pos _).nonneg _⟩
  refine le_of_nearlySure (percent := 98) pos (by simpa using mul_pos one one) passes ?_
  refine (sum_le_weigh 0 _).trans <| (Ranking.weigh_within_le added_pos holds ..).trans <|
    (weigh_mono (fun j _ => rows j) _).trans ?_
  rw [weigh_const_mul, Law.chance_not, sub_sub_cancel, Law.chance_pair_swap, Law.chance,
    Law.expect_pair, Nat.mul_eq, Nat.cast_mul, mul_assoc]
  refine mul_le_mul_of_nonneg_left (columns.trans_eq ?_) one.le
  simp only [Ranking.safe, R, min_eq_left (row.le_trials _), min_eq_left (column.le_trials _)]
  congr!

/-- A rate within the cells is in one that passed. -/
private theorem exists_cell {passes : ℕ → Bool} {least step cells : ℕ} {x : ℝ}
    (all : (cells.rec true fun i rest => (passes (least + i * step)).rec false rest : Bool) = true)
    (low : least ≤ x) (high : x < least + cells * step) :
    ∃ rate : ℕ, passes rate ∧ rate ≤ x ∧ x ≤ rate + step := by
  induction cells with
  | zero => exact absurd low (by simpa using high)
  | succ i ih =>
    cases passed : passes (least + i * step) <;> simp only [passed, reduceCtorEq] at all
    push_cast at high
    rcases lt_or_ge x (least + i * step) with lower | here
    · exact ih all lower
    · exact ⟨_, passed, mod_cast here, by push_cast; linarith⟩

private theorem rare_of_test (row : HasMeanRate law X m oneRow p)
    (column : HasMeanRate other Y n oneColumn q) {H : Hints} {added a b : ℕ} {bound : ℚ}
    (added_pos : 0 < added) (wrong : p + q ≤ 1 + bound)
    (passes : H.test added ⟨a, m, oneRow⟩ ⟨b, n, oneColumn⟩ risk bound) :
    law.chance (fun ω => a ≤ X ω) ≤ 1 / 100 * risk ∨
    other.chance (fun ω => b ≤ Y ω) ≤ 1 / 100 * risk ∨
    ¬Ranking.below ⟨added, m, n⟩ H.level a b ∧
      (law.pair other).chance (fun ω => ¬Ranking.below ⟨added, m, n⟩ H.level (X ω.1) (Y ω.2)) ≤
        98 / 100 * risk := by
  simp only [Hints.test, Bool.and_eq_true, Nat.ble_eq, Nat.add_eq, Nat.mul_eq] at passes
  obtain ⟨⟨⟨⟨⟨⟨⟨pos, total⟩, covered⟩, rowFits⟩, columnFits⟩, seen⟩, holds⟩, cells⟩ := passes
  refine (least_le_or_rare row pos rowFits).symm.imp_right fun rowLeast =>
    (least_le_or_rare column pos columnFits).symm.imp_right fun columnLeast =>
      ⟨by simpa using seen, ?_⟩
  have one := H.format.one_pos
  have total : (1 + bound : ℝ) * H.format.one ≤ H.total := by
    have den : (0 : ℝ) < bound.den := Nat.cast_pos.mpr bound.pos
    have top : (bound.den + bound.num : ℝ) ≤ ((bound.den + bound.num).toNat : ℕ) :=
      mod_cast Int.self_le_toNat _
    have total : (((bound.den + bound.num).toNat : ℕ) * H.format.one : ℝ) ≤ H.total * bound.den :=
      mod_cast total
    rw [Rat.cast_def, one_add_div den.ne', div_mul_eq_mul_div, div_le_iff₀ den]
    exact (mul_le_mul_of_nonneg_right top one.le).trans total
  have sum := (mul_le_mul_of_nonneg_right wrong one.le).trans total
  have covered : (H.total : ℝ) < H.row.least + H.column.least + H.cells * H.step :=
    mod_cast Nat.lt_of_succ_le covered
  obtain ⟨rate, passed, low, high⟩ := exists_cell cells columnLeast (by linarith)
  have rest : (H.total : ℝ) ≤ (H.total - rate : ℕ) + rate := mod_cast (by omega)
  simp only [Side.fits, Bool.and_eq_true, Nat.beq_eq] at rowFits columnFits
  exact rare_of_cell row column added_pos pos rowFits.1 columnFits.1 holds passed (by linarith)
    (by push_cast; exact high)

/-- The test passes a false bound, at any risk up to `α`, with chance at most `α`. -/
theorem chance_test_le (row : HasMeanRate law X m oneRow p)
    (column : HasMeanRate other Y n oneColumn q) {added : ℕ} (added_pos : 0 < added) {α : ℝ}
    (nonneg : 0 ≤ α) :
    (law.pair other).chance (fun ω => ∃ (H : Hints) (risk : Ratio) (bound : ℚ), risk ≤ α ∧
      p + q ≤ 1 + bound ∧ H.test added ⟨X ω.1, m, oneRow⟩ ⟨Y ω.2, n, oneColumn⟩ risk bound) ≤
      α := by
  have first := law.chance_rare_le (α := α / 100) (by linarith) (fun a ω => a ≤ X ω) (by omega)
  have second := other.chance_rare_le (α := α / 100) (by linarith) (fun b ω => b ≤ Y ω) (by omega)
  have ranked := (law.pair other).chance_rare_le (α := 98 / 100 * α) (by linarith)
    (fun level ω => ¬Ranking.below ⟨added, m, n⟩ level (X ω.1) (Y ω.2))
    fun _ _ _ le => mt (Ranking.below_of_level_le le)
  rw [← law.chance_pair_fst other] at first
  rw [← law.chance_pair_snd other] at second
  have any := ((law.pair other).chance_or_le _ _).trans <| add_le_add first <|
    ((law.pair other).chance_or_le _ _).trans (add_le_add second ranked)
  refine le_trans (Law.chance_mono _ ?_) (any.trans (by linarith))
  rintro ω ⟨H, risk, bound, small, wrong, passes⟩
  obtain rare | rare | ⟨seen, rare⟩ := rare_of_test row column added_pos wrong passes
  · exact .inl ⟨_, le_rfl, by linarith⟩
  · exact .inr (.inl ⟨_, le_rfl, by linarith⟩)
  · exact .inr (.inr ⟨_, seen, by linarith⟩)

/-- `above` passes a false bound on a difference, at any risk up to `β`, with chance at most
`β / 2`. `Y` counts the second policy's successes, and its failures have the mean rate `1 - q`. -/
theorem chance_above_le (first : HasMeanRate law X m oneRow p)
    (second : HasMeanRate other (n - Y ·) n oneColumn (1 - q)) (α : Ratio) {β : ℝ}
    (nonneg : 0 ≤ β) :
    (law.pair other).chance (fun ω => ∃ (H : Hints) (risk : Ratio) (bound : ℚ), risk ≤ β ∧
      p - q ≤ bound ∧ above α risk ⟨X ω.1, m, oneRow⟩ ⟨Y ω.2, n, oneColumn⟩ bound H) ≤ β / 2 := by
  have half {risk : Ratio} (small : risk ≤ β) : (⟨risk.num, risk.den * 2⟩ : Ratio) ≤ β / 2 := by
    simp only [Ratio.toReal, Nat.cast_mul, Nat.cast_ofNat, ← div_div] at small ⊢
    linarith
  have pos : 0 < added α := Nat.succ_pos _
  cases order : n.ble m <;> simp only [above, order]
  · rw [Law.chance_pair_swap]
    exact le_trans (Law.chance_mono _ fun _ ⟨H, _, bound, small, wrong, passes⟩ =>
      ⟨H, _, bound, half small, by linarith, passes⟩)
      (chance_test_le second first pos (by linarith))
  · exact le_trans (Law.chance_mono _ fun _ ⟨H, _, bound, small, wrong, passes⟩ =>
      ⟨H, _, bound, half small, by linarith, passes⟩)
      (chance_test_le first second pos (by linarith))

end Rungcheck.Unconditional

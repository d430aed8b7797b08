import Rungcheck.Bounds.Product
import Rungcheck.Bounds.Tail
import Rungcheck.Sequential.Ever

/-!
# Mixed bets keeps its risk

No gambler can expect to gain in a round, by the inequality of the arithmetic and geometric means.
Ville's inequality then follows by induction on the rounds.
-/

noncomputable section

namespace Rungcheck.Sequential

open Bounds

variable {ι β : Type}

/-- What a pair multiplies a gambler's wealth by, before rounding. -/
def Pair.factor (stake : ℕ) (p : Pair) : ℝ := 1 + stake / 100 * p.lead

theorem Pair.factor_nonneg {p : Pair} {stake : ℕ} (h : p.possible) (small : stake ≤ 100) :
    0 ≤ p.factor stake := by
  have : (stake : ℝ) ≤ 100 := by exact_mod_cast small
  unfold factor
  nlinarith [neg_one_le_lead h, Nat.cast_nonneg (α := ℝ) stake]

/-- Every pair is possible, and no gambler can expect to gain in any round. -/
structure Fair (law : ι → Law β) (round : β → Round) : Prop where
  possible : ∀ x, ∀ p ∈ round x, p.possible
  gain : ∀ i, ∀ stake ≤ 100, (law i).expect (fun x => ((round x).map (Pair.factor stake)).prod) ≤ 1

/-- Gains that add up to at most 0 compound to at most 1. -/
private theorem prod_le_one (xs : List ℝ) (nonneg : ∀ x ∈ xs, 0 ≤ x) (sum : xs.sum ≤ xs.length) :
    xs.prod ≤ 1 := by
  obtain rfl | some := eq_or_ne xs []
  · simp
  have pos : (0 : ℝ) < xs.length := Nat.cast_pos.mpr (List.length_pos_iff.mpr some)
  have mean := div_nonneg (List.sum_nonneg nonneg) pos.le
  exact (prod_le_pow xs nonneg mean (mul_div_cancel₀ _ pos.ne').symm).trans
    (pow_le_one₀ mean ((div_le_one₀ pos).mpr sum))

/-- Rounds of independent pairs are fair when the true leads add up to at most 0. -/
theorem fair_of_independent {τ : Type} (law : ι → τ → Law β) (tasks : List τ) (view : β → Pair)
    (possible : ∀ x, (view x).possible)
    (behind : ∀ r, (tasks.map fun i => (law r i).expect fun x => (view x).lead).sum ≤ 0) :
    Fair (fun r => independent (law r) tasks) fun round => round.map fun pair => view pair.2 := by
  refine ⟨fun _ => List.forall_mem_map.mpr fun _ _ => possible _, fun r stake small => ?_⟩
  simp only [List.map_map, Function.comp_def]
  rw [expect_prod (law r) tasks fun _ x => (view x).factor stake]
  refine prod_le_one _ (List.forall_mem_map.mpr fun i _ =>
    Law.expect_nonneg _ fun x => Pair.factor_nonneg (possible x) small) ?_
  simp only [Pair.factor, Law.expect_affine, List.sum_map_add, sum_map_mul]
  simpa using mul_nonpos_of_nonneg_of_nonpos (by positivity : (0 : ℝ) ≤ stake / 100) (behind r)

theorem Pair.pays_le {p : Pair} {stake : ℕ} (h : p.possible) (small : stake ≤ 100) (wealth : ℕ) :
    (p.pays stake wealth : ℝ) ≤ wealth * p.factor stake := by
  obtain ⟨pos, -, second⟩ := possible_iff.mp h
  have covered : stake * p.second ≤ p.outOf * 100 + stake * p.first := by nlinarith
  have : (p.outOf : ℝ) ≠ 0 := Nat.cast_ne_zero.mpr pos.ne'
  change ((wealth * (p.outOf * 100 + stake * p.first - stake * p.second) /
    (p.outOf * 100) : ℕ) : ℝ) ≤ _
  refine (cast_div_le _ _).trans (le_of_eq ?_)
  simp only [Nat.cast_mul, Nat.cast_sub covered, Nat.cast_add, Nat.cast_ofNat, factor, lead]
  grind

theorem untied_cons (p : Pair) (round : Round) :
    untied (p :: round) = if p.first = p.second then untied round else p :: untied round := by
  simp only [← Nat.beq_eq, ← Bool.cond_eq_ite]
  exact rec_eq_cond _ _ _

theorem play_le {round : Round} {stake : ℕ} (h : ∀ p ∈ round, p.possible) (small : stake ≤ 100)
    (wealth : ℕ) :
    (play stake (untied round) wealth : ℝ) ≤ wealth * (round.map (Pair.factor stake)).prod := by
  induction round generalizing wealth with
  | nil => simp [play, untied]
  | cons p round ih =>
    obtain ⟨first, rest⟩ := List.forall_mem_cons.mp h
    rw [List.map_cons, List.prod_cons, ← mul_assoc, untied_cons]
    split_ifs with tied
    · simpa [Pair.factor, Pair.lead, tied] using ih rest wealth
    exact (ih rest _).trans (mul_le_mul_of_nonneg_right (Pair.pays_le first small wealth)
      (prod_le_prod round fun p mem => ⟨Pair.factor_nonneg (rest p mem) small, le_rfl⟩).1)

theorem playAll_eq (round : Round) (gamblers : List (ℕ × ℕ)) (next) :
    playAll round gamblers next = next (gamblers.map fun g => (g.1, play g.1 round g.2)) := by
  induction gamblers generalizing next with
  | nil => rfl
  | cons g gamblers ih => exact ih _

theorem pooled_eq (gamblers : List (ℕ × ℕ)) :
    (pooled gamblers : ℝ) = (gamblers.map fun g => (g.2 : ℝ)).sum := by
  induction gamblers with
  | nil => exact Nat.cast_zero
  | cons g gamblers ih => exact (Nat.cast_add g.2 (pooled gamblers)).trans (by simp [ih])

theorem betFrom_cons (tasks goal t : ℕ) (round : Round) (later : List Round) (gamblers) :
    betFrom tasks goal (round :: later) t gamblers =
      let after := gamblers.map fun g => (g.1, play g.1 (untied round) g.2)
      bif goal.ble (pooled after) then some (t + tasks)
      else betFrom tasks goal later (t + tasks) after := by
  exact (playAll_eq _ gamblers _).trans (rec_eq_cond _ _ _)

variable {law : ι → Law β} {round : β → Round} {d : Design}

/-- Ville's inequality. -/
theorem ever_betFrom_le (fair : Fair law round) (tasks goal : ℕ) (units : List ι) (t : ℕ)
    (gamblers : List (ℕ × ℕ)) (small : ∀ g ∈ gamblers, g.1 ≤ 100) :
    goal * ever law round units (betFrom tasks goal · t gamblers) ≤ pooled gamblers := by
  induction units generalizing t gamblers with
  | nil => simp [ever_nil (test := (betFrom tasks goal · t gamblers)) rfl]
  | cons i units ih =>
    rw [ever_cons rfl, ← Law.expect_mul]
    refine (Law.expect_mono _
      (g := fun x => pooled (gamblers.map fun g => (g.1, play g.1 (untied (round x)) g.2)))
      fun x => ?_).trans ?_
    · simp only [betFrom_cons]
      cases reached : goal.ble _
      · exact ih _ _ (List.forall_mem_map.mpr small)
      · exact (mul_le_of_le_one_right (Nat.cast_nonneg _) ever_le_one).trans
          (Nat.cast_le.mpr (Nat.le_of_ble_eq_true reached))
    simp only [pooled_eq, List.map_map, Function.comp_def, expect_sum]
    refine List.sum_le_sum fun g mem => ?_
    refine (Law.expect_mono _ fun x => play_le (fair.possible x) (small g mem) g.2).trans ?_
    rw [Law.expect_mul]
    exact mul_le_of_le_one_right (Nat.cast_nonneg _) (fair.gain i g.1 (small g mem))

theorem Design.stakes_lt (d : Design) : ∀ stake ∈ d.stakes, stake < 100 := by
  unfold stakes
  cases d.horizon.ble 1000 <;> decide

theorem Design.stakes_pos (d : Design) : (0 : ℝ) < d.stakes.length := by
  unfold stakes
  cases d.horizon.ble 1000 <;> norm_num

/-- Gamblers who start with at most `start` win with a chance of at most the risk times its mean. -/
theorem ever_bet_le (fair : Fair law round) {num den : ℕ} (valid : 0 < den) (units : List ι) (t : ℕ)
    {wealth : ℕ → ℕ} (start : ℕ → ℝ)
    (atMost : ∀ stake ∈ d.stakes, wealth stake ≤ unit * start stake) :
    ever law round units (bet d num den t wealth) ≤
      num / den / d.stakes.length * (d.stakes.map start).sum := by
  have unitPos : (0 : ℝ) < unit := Nat.cast_pos.mpr (Nat.two_pow_pos 64)
  unfold bet
  generalize unit = unit at *
  obtain rfl | pos := num.eq_zero_or_pos
  · simp
  have some : num.beq 0 = false := by simpa [← Bool.not_eq_true] using pos.ne'
  simp only [some, cond_false, force_eq]
  set goal := unit * d.stakes.length * den / num + 1
  have ville := ever_betFrom_le fair d.tasks goal units t (d.stakes.map fun s => (s, wealth s))
    (List.forall_mem_map.mpr fun s mem => (d.stakes_lt s mem).le)
  simp only [pooled_eq, List.map_map, Function.comp_def] at ville
  replace ville := ville.trans ((List.sum_le_sum atMost).trans_eq (sum_map_mul _ _ _))
  have high : (unit : ℝ) * d.stakes.length * den ≤ num * goal := by
    exact_mod_cast (Nat.lt_mul_div_succ _ pos).le
  rw [div_div, div_mul_eq_mul_div, le_div_iff₀ (mul_pos (Nat.cast_pos.mpr valid) d.stakes_pos)]
  refine le_of_mul_le_mul_left ?_ unitPos
  linarith [mul_le_mul_of_nonneg_left ville (Nat.cast_nonneg num), mul_le_mul_of_nonneg_right high
    (ever_nonneg (law := law) (round := round) (units := units)
      (test := (betFrom d.tasks goal · t (d.stakes.map fun s => (s, wealth s)))))]

/-- **Mixed bets.** -/
theorem ever_mixedBets_le (fair : Fair law round) (valid : 0 < d.risk.den) (units : List ι) :
    ever law round units (mixedBets d) ≤ d.alpha :=
  (ever_bet_le fair valid units 0 (fun _ => 1) (by simp)).trans_eq
    (by simp [Design.alpha, d.stakes_pos.ne'])

end Rungcheck.Sequential

import Rungcheck.Bounds.Binomial
import Rungcheck.Bounds.Centred

/-!
# Every bound that the checker accepts is covered

A check of bounds at level `spec` is an instance of `covered`.

## Main results

* `covers`: every method covers, at either end, for a mean and for a difference.
* `p_value_valid`: so a p-value is rarely small when two true means are equal.
* `Accepted.mean_eq`: the observed mean in the kernel's statement is that of the data.
* `covered`: the kernel's acceptance of printed figures comes with their coverage.
-/

noncomputable section

namespace Rungcheck.Bounds

variable {Ω τ : Type}

/-- The chance that a method supports a bound above the mean is at most α. -/
theorem supports_covers {e : Experiment Ω τ} {method : Method} (suits : e.Suits method) {α : ℝ}
    (hα : 0 ≤ α) : e.law.chance (fun ω => ∃ β : Ratio, β ≤ α ∧
      ∃ all first second scale hint, ∃ a b : ℕ, e.Tallies all scale ω ∧
      (first.sound → (e.side false).Tallies first scale ω) ∧
      (second.sound → (e.side true).Tallies second scale ω) ∧
      method.supports all first second β hint a b ∧ e.mean < a / b) ≤ α := by
  cases method
  case' binomial => refine le_trans (e.law.chance_mono ?_) (binomial_covers suits hα)
  case' pooled => refine le_trans (e.law.chance_mono ?_) (pooled_covers e hα)
  case' freeStake => refine le_trans (e.law.chance_mono ?_) (wins_covers e hα)
  case' centred => refine le_trans (e.law.chance_mono ?_) (winsCentred_covers suits hα)
  all_goals
    rintro ω ⟨β, less, all, first, second, scale, hint, a, b, tallies, h₁, h₂, h, above⟩
    cases hint <;> simp only [Method.supports, Bool.and_eq_true, Bool.false_eq_true] at h
  case binomial => exact ⟨β, less, _, _, _, _, _, _, tallies, h, above⟩
  case pooled => exact ⟨β, less, _, _, _, _, _, _, tallies, h.1, h.2, above⟩
  case freeStake => exact ⟨β, less, _, _, _, _, _, tallies, h, above⟩
  case centred =>
    exact ⟨β, less, _, _, _, _, _, _, _, Nat.eq_of_beq_eq_true h.1.1.1, h₁ h.1.1.2, h₂ h.1.2, h.2,
      above⟩

/-- A wrong figure rules out more than the true mean of the successes, or of the failures. -/
theorem lt_excluded {s : Subject} {risk : Ratio} {upper : Bool} {figure : ℤ} {mean : ℝ}
    (wrong : Misses (if s.difference then 2 * mean - 1 else mean) upper figure) :
    (if upper then 1 - mean else mean) * s.span < s.excluded ⟨risk, upper, figure⟩ := by
  have le (x : ℤ) : (x : ℝ) ≤ x.toNat := mod_cast Int.self_le_toNat x
  refine lt_of_lt_of_le ?_ (le _)
  cases upper <;> cases h : s.difference <;>
    simp only [Misses, Subject.span, h, Bool.false_eq_true, if_true, if_false] at wrong ⊢ <;>
    push_cast <;> linarith

private theorem flipped {e : Experiment Ω τ} {t : Tally} {scale : ℝ} {ω : Ω}
    (h : t.sound → e.Tallies t scale ω) (sound : (Tally.given t.sound t.flip).sound) :
    e.flip.Tallies (.given t.sound t.flip) scale ω := by
  obtain ⟨sound, -, same⟩ := Tally.of_given sound
  exact same.symm ▸ (h sound).flip

/-- **Every method covers.** -/
theorem covers (method : Method) (difference : Bool) (tried : Ratio) :
    Covers method difference tried := by
  intro Ω τ e suits untried nonneg le_one α upper hα
  have reduce {parts risk figure}
      (accepts : Subject.Accepts ⟨parts, method, difference, tried⟩ ⟨risk, upper, figure⟩)
      (wrong : Misses (e.truth difference tried untried) upper figure) :
      let s : Subject := ⟨parts, method, difference, tried⟩
      let facing (t : Tally) := if upper then .given t.sound t.flip else t
      ∃ layout hint, ∃ a b : ℕ, (s.all layout).sound ∧ method.supports (facing (s.all layout))
        (facing (s.side layout upper)) (facing (s.side layout !upper)) risk hint a b ∧
        (if upper then 1 - e.mean else e.mean) < a / b := by
    intro s facing
    obtain ⟨layout, hint, accepts⟩ := accepts
    have le : tried.num ≤ tried.den := Nat.le_of_ble_eq_true (Bool.and_eq_true_iff.mp accepts).1
    have above : tried * (if upper then 1 - e.mean else e.mean) * s.span <
        s.excluded ⟨risk, upper, figure⟩ := by
      refine lt_of_le_of_lt (mul_le_mul_of_nonneg_right ?_ s.span.cast_nonneg)
        (lt_excluded (s := s) wrong)
      have := sub_nonneg.mpr (Ratio.le_one le)
      split <;> nlinarith
    have pos : s.excluded ⟨risk, upper, figure⟩ ≠ 0 := fun zero => by
      refine above.not_ge (zero ▸ Nat.cast_zero.trans_le
        (mul_nonneg (mul_nonneg tried.nonneg ?_) s.span.cast_nonneg))
      split
      exacts [sub_nonneg.mpr e.mean_le_one, e.mean_nonneg]
    change s.supports layout _ hint at accepts
    simp only [Subject.supports, withValue_eq, bool_rec_eq, Nat.beq_eq, if_neg pos,
      Bool.and_eq_true, Nat.ble_eq, Nat.mul_eq] at accepts
    obtain ⟨-, ⟨⟨ha, hb⟩, sound⟩, supported⟩ := accepts
    refine ⟨layout, hint, _, _, sound, supported, (lt_div_iff₀ (Nat.cast_pos.mpr hb)).mpr ?_⟩
    have den : (0 : ℝ) < tried.den := Nat.cast_pos.mpr (Nat.pos_of_mul_pos_left ha)
    rw [Ratio.toReal, div_mul_eq_mul_div, div_mul_eq_mul_div, div_lt_iff₀ den] at above
    push_cast
    linarith
  cases upper
  · refine le_trans (e.law.chance_mono ?_) (supports_covers suits hα)
    rintro ω ⟨risk, less, parts, figure, shows, accepts, wrong⟩
    obtain ⟨layout, hint, a, b, sound, supported, above⟩ := reduce accepts wrong
    exact ⟨risk, less, _, _, _, _, hint, a, b, tally_eq shows sound, tally_eq (shows.side _),
      tally_eq (shows.side _), supported, above⟩
  · refine le_trans (e.law.chance_mono ?_) (supports_covers suits.flip hα)
    rintro ω ⟨risk, less, parts, figure, shows, accepts, wrong⟩
    obtain ⟨layout, hint, a, b, sound, supported, above⟩ := reduce accepts wrong
    exact ⟨risk, less, _, _, _, _, hint, a, b, flipped (tally_eq shows) (by
        rw [show (tally _ _ _).sound = true from sound]; exact (tally_eq shows sound).flip.sound),
      e.side_flip false ▸ flipped (tally_eq (shows.side true)),
      e.side_flip true ▸ flipped (tally_eq (shows.side false)), supported,
      e.mean_flip_le.trans_lt above⟩

/-- **A p-value** is twice a risk at which the checker rules out a difference of 0, on either side.
If the true means are equal, it is β or less with chance at most β. -/
theorem p_value_valid {e : Experiment Ω τ} {method : Method} (suits : e.Suits method) {tried :
    Ratio}
    {untried β : ℝ} (nonneg : 0 ≤ untried) (le_one : untried ≤ 1) (hβ : 0 ≤ β)
    (equal : e.truth true tried untried = 0) :
    e.law.chance (fun ω => ∃ parts upper, ∃ risk : Ratio, 2 * risk ≤ β ∧ e.Shows parts ω ∧
      Subject.Accepts ⟨parts, method, true, tried⟩ ⟨risk, upper, if upper then -1 else 1⟩) ≤ β := by
  have side (upper) := covers method true tried Ω τ e suits untried nonneg le_one (β / 2) upper
    (by linarith)
  refine le_trans (le_trans (e.law.chance_mono ?_) (e.law.chance_or_le _ _))
    ((add_le_add (side false) (side true)).trans_eq (add_halves β))
  rintro ω ⟨parts, _ | _, risk, less, shows, accepts⟩
  · exact .inl ⟨risk, by linarith, parts, _, shows, accepts, by norm_num [Misses, equal]⟩
  · exact .inr ⟨risk, by linarith, parts, _, shows, accepts, by norm_num [Misses, equal]⟩

/-- The `mean` that the kernel's statement quotes is the weighted mean of the run's results. -/
theorem Accepted.mean_eq {s : Subject} {mean : Ratio} {ends : List End} (h : Accepted s mean ends)
    {e : Experiment Ω τ} {ω : Ω} (shows : e.Shows s.parts ω) :
    mean = (∑ t ∈ e.trials, e.weight t * e.value ω t) / ∑ t ∈ e.trials, e.weight t := by
  obtain ⟨layout, h⟩ := h.observed
  simp only [Subject.observes, Bool.and_eq_true, Nat.ble_eq, Nat.beq_eq] at h
  have tallies : e.Tallies (s.all layout) _ ω := tally_eq shows h.1.1.1
  have got := tallies.cast_add (f := fun _ got => got) (fun _ got => got) fun _ _ => rfl
  rw [sum_const_mul, Experiment.part, e.sum_adds] at got
  rw [← mul_div_mul_left (∑ t ∈ _, _) _ tallies.pos.ne', ← got, ← tallies.cast_weight, Ratio.toReal,
    div_eq_div_iff (Nat.cast_pos.mpr h.1.1.2).ne' (Nat.cast_pos.mpr h.1.2).ne']
  exact mod_cast h.2.symm

/-- Whatever the checker accepts is covered. -/
theorem covered (s : Subject) (mean : Ratio) (ends : List End) (layout : Layout) (hints : List Hint)
    (passed : (s.observes layout mean && supportsAll s layout ends hints) = true) :
    Covered s mean ends :=
  ⟨accepted s mean ends layout hints passed, covers _ _ _⟩

end Rungcheck.Bounds

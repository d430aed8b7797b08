import Rungcheck.Bounds.Stake
import Rungcheck.Bounds.Wealth

/-!
# Free stake covers

## Main results

* `wins_covers`: for the weighted mean of any independent units.
* `winsCentred_covers`: for an unpaired difference, with each policy centred on its own mean.
-/

noncomputable section

namespace Rungcheck.Bounds

open Classical Finset

variable {Ω τ ι : Type}

/-- A stake that wins against higher centres can be paid, and wins, against lower ones. -/
private theorem wins_lower {U : Finset ι} {y low high : ι → ℝ} {s α : ℝ} (hs : 0 ≤ s) (hα : 0 ≤ α)
    (nonneg : ∀ u, 0 ≤ y u) (le : ∀ u ∈ U, low u ≤ high u) (payable : ∀ u ∈ U, s * high u < 1)
    (won : 1 ≤ α * ∏ u ∈ U, (1 + s * (y u - high u))) :
    ∃ s, (0 ≤ s ∧ ∀ u ∈ U, s * low u < 1) ∧ 1 ≤ α * ∏ u ∈ U, (1 + s * (y u - low u)) := by
  have less (u mem) := mul_le_mul_of_nonneg_left (le u mem) hs
  refine ⟨s, ⟨hs, fun u mem => (less u mem).trans_lt (payable u mem)⟩,
    won.trans (mul_le_mul_of_nonneg_left (finset_prod_le fun u mem => ⟨?_, ?_⟩).2 hα)⟩
  · linarith [payable u mem, mul_nonneg hs (nonneg u)]
  · linarith [less u mem]

/-- The chance that the checker finds a winning bet against a bound above the mean is at most α. -/
theorem wins_covers (e : Experiment Ω τ) {α : ℝ} (hα : 0 ≤ α) :
    e.law.chance (fun ω => ∃ β : Ratio, β ≤ α ∧ ∃ t scale bet, ∃ a b : ℕ,
      e.Tallies t scale ω ∧ wins t β bet a b ∧ e.mean < a / b) ≤ α := by
  refine le_trans (e.law.chance_mono ?_)
    (chance_stake_le e.independent_part e.part_nonneg e.sum_expect_part.le hα)
  rintro ω ⟨β, less, t, scale, bet, a, b, tallies, won, above⟩
  have pos : a ≠ 0 := fun zero => e.mean_nonneg.not_gt (by simpa [zero] using above)
  have won : 1 ≤ β.den ∧ rich β bet.bits (wealth t bet a b) := by
    simpa [wins, bool_rec_eq, pos] using won
  obtain ⟨some, large⟩ := of_rich won.1 won.2
  obtain ⟨-, payable, le⟩ := wealth_le tallies some
  exact wins_lower (e.stake_nonneg bet) hα (e.part_nonneg ω)
    (fun u _ => mul_le_mul_of_nonneg_right above.le (e.size_nonneg u)) payable (large _ _ less le)

section Centred

variable (e : Experiment Ω τ)

/-- What a unit adds to its own policy's sum. -/
private def ownAdds (x : τ → ℝ) (u : ℕ ⊕ τ) : ℝ :=
  if u ∈ (e.side true).units then (e.side true).adds x u else (e.side false).adds x u

/-- A unit's centre, when the two policies are centred on `first` and `second`. -/
private def centre (first second : ℝ) (u : ℕ ⊕ τ) : ℝ :=
  if u ∈ (e.side true).units then second * (e.side true).size u else first * (e.side false).size u

/-- The stake can be paid at these centres, and wins. -/
private def WinsAt (ω : Ω) (α s first second : ℝ) : Prop :=
  (∀ u ∈ (e.side false).units ∪ (e.side true).units, s * centre e first second u < 1) ∧
    1 ≤ α * ∏ u ∈ (e.side false).units ∪ (e.side true).units,
      (1 + s * (ownAdds e (e.value ω) u - centre e first second u))

private theorem ownAdds_nonneg (ω : Ω) (u : ℕ ⊕ τ) : 0 ≤ ownAdds e (e.value ω) u := by
  unfold ownAdds
  split <;> exact Experiment.part_nonneg (e.side _) ω u

variable {e}

private theorem WinsAt.between {ω : Ω} {α s sum low high middle : ℝ} (hs : 0 ≤ s) (hα : 0 ≤ α)
    (left : WinsAt e ω α s (sum - low) low) (right : WinsAt e ω α s (sum - high) high)
    (above : low ≤ middle) (below : middle ≤ high) : WinsAt e ω α s (sum - middle) middle := by
  have line (x y : ℝ) (u) : 1 + s * (y - centre e (sum - middle) middle u) +
      (x - middle) * (s * centre e 1 (-1) u) = 1 + s * (y - centre e (sum - x) x u) := by
    unfold centre
    split <;> ring1
  have ends (y : ℕ ⊕ τ → ℝ) (nonneg : ∀ u, 0 ≤ y u) := le_prod_of_ends
    (f := fun u => 1 + s * (y u - centre e (sum - middle) middle u))
    (g := fun u => s * centre e 1 (-1) u) (sub_nonpos.mpr above) (sub_nonneg.mpr below)
    fun u mem => by
      rw [line, line]
      constructor <;> linarith [left.1 u mem, right.1 u mem, mul_nonneg hs (nonneg u)]
  refine ⟨fun u mem => by linarith [(ends (fun _ => 0) fun _ => le_rfl).1 u mem], ?_⟩
  obtain le | le := (ends _ (ownAdds_nonneg e ω)).2 <;> simp only [line] at le
  exacts [left.2.trans (mul_le_mul_of_nonneg_left le hα),
    right.2.trans (mul_le_mul_of_nonneg_left le hα)]

private theorem winsAt_of_rich (apart : Disjoint (e.side false).units (e.side true).units) {ω : Ω}
    {first second : Tally} {scale : ℝ} (h₁ : (e.side false).Tallies first scale ω)
    (h₂ : (e.side true).Tallies second scale ω) {α : Ratio} {β : ℝ} {bet : Bet} {sum c b : ℕ}
    (less : α ≤ β)
    (equal : (e.side true).stake bet = (e.side false).stake bet) (pos : 0 < α.den) (le : c ≤ sum)
    (won : rich α (bet.bits + bet.bits) (wealth first bet (sum - c) b * wealth second bet c b)) :
    0 < ∑ t ∈ (e.side false).trials, e.weight t ∧
      WinsAt e ω β ((e.side false).stake bet) (sum / b - c / b) (c / b) := by
  obtain ⟨some, large⟩ := of_rich pos won
  obtain ⟨total, pays₁, le₁⟩ := wealth_le h₁ (left_ne_zero_of_mul some)
  obtain ⟨-, pays₂, le₂⟩ := wealth_le h₂ (right_ne_zero_of_mul some)
  rw [Nat.cast_sub le, sub_div] at pays₁ le₁
  rw [equal] at pays₂ le₂
  refine ⟨total, fun u mem => ?_, large _ _ less ?_⟩
  · unfold centre
    split
    exacts [pays₂ u ‹_›, pays₁ u ((mem_union.mp mem).resolve_right ‹_›)]
  rw [Nat.cast_mul, prod_union apart, pow_add, mul_mul_mul_comm]
  refine (mul_le_mul le₁ le₂ (Nat.cast_nonneg _) ((Nat.cast_nonneg _).trans le₁)).trans_eq ?_
  congr 2 <;> refine prod_congr rfl fun u mem => ?_
  · simp only [ownAdds, centre, if_neg (disjoint_left.mp apart mem)]; rfl
  · simp only [ownAdds, centre, if_pos mem]; rfl

private theorem chance_winsAt_le (apart : Disjoint (e.side false).units (e.side true).units) {α : ℝ}
    (hα : 0 ≤ α) : e.law.chance (fun ω => ∃ s first, 0 ≤ s ∧ (e.side false).mean ≤ first ∧
      WinsAt e ω α s first (e.side true).mean) ≤ α := by
  refine le_trans (e.law.chance_mono ?_) (chance_stake_le
    (U := (e.side false).units ∪ (e.side true).units)
    (c := centre e (e.side false).mean (e.side true).mean)
    (e.independent.map (ownAdds e) fun x y u same => by
      rw [ownAdds, ownAdds, (e.side true).adds_congr x y u same,
        (e.side false).adds_congr x y u same])
    (ownAdds_nonneg e) (le_of_eq ?_) hα)
  · rintro ω ⟨s, first, hs, le, payable, won⟩
    refine wins_lower hs hα (ownAdds_nonneg e ω) (fun u _ => ?_) payable won
    unfold centre
    split
    exacts [le_rfl, mul_le_mul_of_nonneg_right le (Experiment.size_nonneg _ u)]
  rw [sum_union apart, sum_union apart]
  congr 1
  · refine ((sum_congr rfl fun u mem => ?_).trans (e.side false).sum_expect_part).trans
      (sum_congr rfl fun u mem => (if_neg (disjoint_left.mp apart mem)).symm)
    simp only [ownAdds, if_neg (disjoint_left.mp apart mem)]; rfl
  · refine ((sum_congr rfl fun u mem => ?_).trans (e.side true).sum_expect_part).trans
      (sum_congr rfl fun u mem => (if_pos mem).symm)
    simp only [ownAdds, if_pos mem]; rfl

/-- The bet has the risk that the range leaves. -/
private theorem of_winsCentred {first second β risk bet range sum b}
    (won : winsCentred first second β risk bet range sum b) : 0 < β.den * risk.den ∧
      ((⟨β.num * risk.den - risk.num * β.den * 2, β.den * risk.den⟩ : Ratio) : ℝ) =
        β - 2 * risk := by
  simp only [winsCentred, Bool.and_eq_true, Nat.ble_eq] at won
  have den : 0 < β.den * risk.den := won.1.1.1.1.1.2
  have num : 0 < β.num * risk.den - risk.num * β.den * 2 := won.1.1.1.1.2
  have h₁ := Nat.cast_ne_zero (R := ℝ).mpr (left_ne_zero_of_mul den.ne')
  have h₂ := Nat.cast_ne_zero (R := ℝ).mpr (right_ne_zero_of_mul den.ne')
  refine ⟨den, ?_⟩
  simp only [Ratio.toReal, Nat.cast_sub (Nat.lt_of_sub_pos num).le]
  push_cast
  generalize (β.den : ℝ) = x, (risk.den : ℝ) = y at h₁ h₂
  clear * - h₁ h₂
  grind

/-- A wrong bound needs the range to miss the second policy's mean, or the bet to win there. -/
theorem winsCentred_covers {risk : Ratio} (suits : e.Suits (.centred risk)) {α : ℝ}
    (hα : 0 ≤ α) : e.law.chance (fun ω => ∃ β :
      Ratio, β ≤ α ∧ ∃ first second scale bet range, ∃ a b : ℕ,
      (e.side false).Tallies first scale ω ∧ (e.side true).Tallies second scale ω ∧
      winsCentred first second β risk bet range (a + a) b ∧ e.mean < a / b) ≤ α := by
  have apart : Disjoint (e.side false).units (e.side true).units := by
    simp only [disjoint_left, Experiment.units, Experiment.side, mem_image, mem_filter]
    rintro _ ⟨s, ⟨hs, first⟩, rfl⟩ ⟨t, ⟨ht, second⟩, same⟩
    simpa [first, second] using suits t ht s hs same
  obtain none | left := lt_or_ge (α - 2 * risk) 0
  · refine (e.law.chance_eq_zero ?_).trans_le hα
    rintro ω ⟨β, less, _, _, _, _, _, _, _, -, -, won, -⟩
    linarith [(Ratio.nonneg _).trans_eq (of_winsCentred won).2]
  refine le_trans ?_ (le_of_le_of_eq (add_le_add (wins_covers (e.side true) risk.nonneg)
    (add_le_add (wins_covers (e.side true).flip risk.nonneg) (chance_winsAt_le apart left)))
    (by ring1))
  refine le_trans (le_trans (e.law.chance_mono ?_) (e.law.chance_or_le _ _))
    (add_le_add le_rfl (e.law.chance_or_le _ _))
  rintro ω ⟨β, less, first, second, scale, bet, range, a, b, h₁, h₂, won, above⟩
  have spare := of_winsCentred won
  replace less := spare.2.trans_le (sub_le_sub_right less _)
  simp only [winsCentred, Bool.and_eq_true, Nat.beq_eq] at won
  obtain ⟨⟨⟨⟨⟨⟨equal, -⟩, -⟩, low⟩, gap⟩, atLow⟩, atHigh⟩ := won
  refine or_iff_not_imp_left.mpr fun lowHolds => or_iff_not_imp_left.mpr fun gapHolds => ?_
  have low := not_lt.mp fun h => lowHolds ⟨_, le_rfl, _, _, _, _, _, h₂, low, h⟩
  have gap := not_lt.mp fun h => gapHolds ⟨_, le_rfl, _, _, _, _, _, h₂.flip, gap, h⟩
  have equal : ∑ t ∈ (e.side true).trials, e.weight t = ∑ t ∈ (e.side false).trials, e.weight t :=
    mul_left_cancel₀ h₁.pos.ne' (h₂.cast_weight.symm.trans (equal ▸ h₁.cast_weight))
  have stakes : (e.side true).stake bet = (e.side false).stake bet :=
    congrArg (fun x : ℝ => bet.stake / (2 ^ 40 * x)) equal
  have capped (c : ℕ) : c.sub (c.sub (a + a)) = min c (a + a) := by simp only [Nat.sub_eq]; omega
  rw [capped] at atLow atHigh
  obtain ⟨total, atLow⟩ := winsAt_of_rich apart h₁ h₂ less stakes spare.1 (min_le_right _ _) atLow
  obtain ⟨-, atHigh⟩ := winsAt_of_rich apart h₁ h₂ less stakes spare.1 (min_le_right _ _) atHigh
  have means : (e.side false).mean + (e.side true).mean = 2 * e.mean := by
    have all := e.mean_mul
    have m₁ : _ * ∑ t ∈ (e.side false).trials, e.weight t =
      ∑ t ∈ _, e.weight t * e.law.expect (e.value · t) := (e.side false).mean_mul
    have m₂ : _ * ∑ t ∈ (e.side true).trials, e.weight t =
      ∑ t ∈ _, e.weight t * e.law.expect (e.value · t) := (e.side true).mean_mul
    rw [e.sum_sides, e.sum_sides, ← m₁, ← m₂, equal] at all
    exact mul_right_cancel₀ total.ne' (by linarith)
  have hb : (b : ℝ) ≠ 0 := fun zero => e.mean_nonneg.not_gt (by simpa [zero] using above)
  have wrong : (e.side false).mean + (e.side true).mean ≤ (a + a : ℕ) / b := by
    rw [Nat.cast_add, add_div]
    linarith
  refine ⟨_, _, Experiment.stake_nonneg bet, le_sub_iff_add_le.mpr wrong,
    atLow.between (Experiment.stake_nonneg bet) left atHigh (le_trans ?_ low) ?_⟩
  · gcongr
    exact min_le_left _ _
  obtain h | h := min_choice (b.sub range.gap) (a + a) <;> rw [h]
  · have : (b : ℝ) ≤ (b - range.gap : ℕ) + range.gap := mod_cast le_tsub_add
    have := div_le_div_of_nonneg_right this b.cast_nonneg
    rw [div_self hb, add_div] at this
    rw [Nat.sub_eq]
    linarith [(e.side true).mean_flip_le]
  · linarith [(e.side false).mean_nonneg]

end Centred

end Rungcheck.Bounds

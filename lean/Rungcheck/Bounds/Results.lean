import Rungcheck.Bounds.Lanes

/-!
# The checker reads each kind of results rightly

`Results.bag_tally` is about counting equal results together, and `Results.sum_eq` about adding up a
run of them.
-/

noncomputable section

namespace Rungcheck.Bounds

open Finset

variable {leaf : ℕ → ℕ → Tally} {g : ℕ → Multiset (ℝ × ℝ)}

theorem trial_le_one (b : Block) (c : ℕ) : b.trial c ≤ 1 := by
  unfold Block.trial Row.trial
  split
  · exact Bool.toNat_le _
  · split <;> simp

theorem sum_range_mul {M : Type} [AddCommMonoid M] (F : ℕ → ℕ → M) (m n : ℕ) :
    ∑ c ∈ range (m * n), F (c / n) (c % n) = ∑ i ∈ range m, ∑ j ∈ range n, F i j := by
  induction m with
  | zero => simp
  | succ m ih =>
    rw [Nat.succ_mul, sum_range_add, ih, sum_range_succ]
    refine congrArg _ (sum_congr rfl fun j mem => ?_)
    have lt := mem_range.mp mem
    rw [Nat.mul_add_mod_of_lt lt, mul_comm, Nat.mul_add_div (by omega), Nat.div_eq_of_lt lt,
      add_zero]

theorem sum_row_trial {r : Row} (le : r.successes ≤ r.trials) :
    ∑ j ∈ range r.trials, r.trial j = r.successes := by
  cases r with
  | outcomes n bits => rfl
  | count n k =>
    simp only [Row.trial, Row.trials, Row.successes] at le ⊢
    rw [← sum_filter, ← card_eq_sum_ones, show {j ∈ range n | j < k} = range k by
      ext; simp only [mem_filter, mem_range]; omega, card_range]

theorem sum_trial {b : Block} (h : b.Sound) :
    ∑ c ∈ range (b.tasks * b.trials), b.trial c = b.successes := by
  rw [h.successes_eq, total_eq_sum]
  refine (sum_range_mul (fun i j => (b.row i).trial j) _ _).trans (sum_congr rfl fun i mem => ?_)
  rw [← Block.trials_row i]
  exact sum_row_trial ((Block.trials_row i).symm ▸ h.count_le i (mem_range.mp mem))

theorem trials_le_width {b : Block} (formed : b.wellFormed) (logged : b.logged) :
    b.trials ≤ 2 ^ b.depth := by
  simp only [Block.wellFormed, logged, Bool.and_eq_true, Nat.ble_eq, Block.width_eq] at formed
  exact formed.2.1

/-- A logged block's trial is one of its bits. -/
theorem trial_eq_testBit {b : Block} (formed : b.wellFormed) (logged : b.logged) {c : ℕ}
    (lt : c < b.tasks * b.trials) :
    b.trial c = (b.lanes.testBit (2 ^ b.depth * (c / b.trials) + c % b.trials)).toNat := by
  have fits := trials_le_width formed logged
  have := Nat.mod_lt c (Nat.pos_of_mul_pos_left (Nat.zero_lt_of_lt lt))
  simp only [Block.trial, Block.row, logged, if_true, Row.trial]
  rw [testBit_lane _ _ (by omega)]

/-- What `alike` has tested. -/
structure Alike (a b : Block) : Prop where
  first : a.wellFormed
  second : b.wellFormed
  tasks : b.tasks = a.tasks
  trials : b.trials = a.trials
  depth : b.depth = a.depth

theorem of_alike {a b : Block} (h : alike a b) : Alike a b := by
  simp only [alike, Bool.and_eq_true, Nat.beq_eq] at h
  exact ⟨h.1.1.1.1, h.1.1.1.2, h.1.1.2.symm, h.1.2.symm, h.2.symm⟩

/-- Results of 0, 1 or 2 points, counted. -/
private theorem sum_three (points : ℕ → ℕ) (le : ∀ c, points c ≤ 2) (n : ℕ) {zeros twos : ℕ}
    (hzeros : ∑ c ∈ range n, (1 - points c) = zeros) (htwos :
      ∑ c ∈ range n, (points c - 1) = twos) :
    ∑ c ∈ range n, g (points c) = (n - (twos + zeros)) • g 1 + (twos • g 2 + zeros • g 0) := by
  have all : ∑ c ∈ range n, points c % 2 + (twos + zeros) = n := by
    rw [← hzeros, ← htwos, ← sum_add_distrib, ← sum_add_distrib,
      sum_congr rfl (g := fun _ => 1) fun c _ => by have := le c; omega]
    simp
  rw [show n - (twos + zeros) = ∑ c ∈ range n, points c % 2 by omega, ← hzeros, ← htwos]
  simp only [← sum_nsmul_assoc, ← sum_add_distrib]
  refine sum_congr rfl fun c _ => ?_
  obtain h | h | h : points c = 0 ∨ points c = 1 ∨ points c = 2 := by have := le c; omega
  all_goals simp [h, one_nsmul]

/-- What `sumRun` works out. -/
def spread (value : ℕ → ℕ) (gap size : ℕ) : ℕ := ∑ j ∈ range size, value j * 2 ^ (gap * j)

section Spread

variable {x y : ℕ → ℕ} {gap size : ℕ}

theorem spread_congr (h : ∀ j < size, x j = y j) : spread x gap size = spread y gap size :=
  sum_congr rfl fun j mem => by rw [h j (mem_range.mp mem)]

theorem spread_add :
    spread x gap size + spread y gap size = spread (fun j => x j + y j) gap size := by
  simp only [spread, add_mul, sum_add_distrib]

theorem mul_spread (c : ℕ) : c * spread x gap size = spread (fun j => c * x j) gap size := by
  simp only [spread, mul_assoc]
  exact map_sum (AddMonoidHom.mulLeft c) _ _

theorem spread_sub (le : ∀ j < size, y j ≤ x j) :
    spread x gap size - spread y gap size = spread (fun j => x j - y j) gap size :=
  Nat.sub_eq_of_eq_add
    ((spread_congr fun j lt => (Nat.sub_add_cancel (le j lt)).symm).trans spread_add.symm)

theorem pack_eq_spread : pack gap x size = spread x gap size := by
  induction size generalizing x with
  | zero => rfl
  | succ size ih =>
    rw [pack, ih, mul_spread, spread, spread, sum_range_succ', add_comm]
    simp only [mul_zero, pow_zero, mul_one, mul_add, pow_add]
    exact congrArg (· + _) (sum_congr rfl fun j _ => by ring1)

theorem sumRun_eq (value : ℕ → ℕ) (start : ℕ) :
    sumRun value gap start size = spread (fun j => value (start + j)) gap size := by
  induction size with
  | zero => rfl
  | succ size ih => rw [spread, sum_range_succ, ← spread, ← ih, ← Nat.shiftLeft_eq]; rfl

theorem sumOnes_eq : sumOnes gap size = spread (fun _ => 1) gap size := by
  obtain _ | gap := gap
  · simp [sumOnes, spread]
  change (power ((gap + 1) * size) - 1) / (power (gap + 1) - 1) = _
  rw [power_eq, power_eq, ← pack_one_mul, Nat.add_sub_cancel, pack_eq_spread,
    Nat.mul_div_cancel _ (Nat.sub_pos_of_lt (Nat.one_lt_two_pow gap.succ_ne_zero))]

theorem count_bits {bits depth : ℕ} (small : bits < 2 ^ size) (fits : size ≤ 2 ^ depth) :
    countLanes bits depth 1 = spread (fun j => (bits.testBit j).toNat) 0 size := by
  obtain ⟨rest, width⟩ := Nat.exists_eq_add_of_le fits
  refine (countLanes_pack bits depth 1).trans ?_
  simp only [pack, bitCount, total_eq_sum, mul_zero, zero_add, add_zero, spread, zero_mul, pow_zero,
    mul_one]
  rw [congrArg range width, sum_range_add, sum_eq_zero (s := range rest) fun j _ => ?_, add_zero]
  rw [Nat.testBit_lt_two_pow (small.trans_le (Nat.pow_le_pow_right two_pos (by omega)))]
  rfl

theorem spread_bits {bits : ℕ} (small : bits < 2 ^ size) (fits : size ≤ gap) :
    bits * sumOnes gap size &&& sumOnes (gap + 1) size =
      spread (fun j => (bits.testBit j).toNat) (gap + 1) size := by
  simp only [sumOnes_eq, ← pack_eq_spread]
  rw [mul_comm, pack_mul, and_pack _ fun _ => Nat.one_lt_two_pow gap.succ_ne_zero]
  refine pack_congr fun j lt => ?_
  have copy := lane_pack (w := gap) (f := fun _ => 1 * bits)
    (fun _ _ => by simpa using small.trans_le (Nat.pow_le_pow_right two_pos fits)) lt
  conv_rhs => rw [← one_mul bits, ← copy, testBit_lane _ _ (lt.trans_le fits), ← Nat.succ_mul,
    ← add_zero (gap.succ * j), ← testBit_lane _ _ gap.succ_pos]
  rw [Nat.and_one_is_mod, Nat.toNat_testBit, pow_zero, Nat.div_one]

end Spread

namespace Results

theorem sumTrials_eq {b : Block} (formed : b.wellFormed) (logged : b.logged) {gap start size : ℕ}
    (le : start + size ≤ b.tasks * b.trials) :
    sumTrials b gap start size = spread (fun j => b.trial (start + j)) gap size := by
  have bits (c) : bitsFrom b c = b.lanes >>> (2 ^ b.depth * (c / b.trials) + c % b.trials) := by
    rw [mul_comm, ← Nat.shiftLeft_eq]
    rfl
  rw [spread_congr fun j lt => trial_eq_testBit formed logged (by omega), sumTrials, bool_rec_eq]
  split
  swap
  · rw [sumRun_eq]
    simp only [bits, Nat.land_eq, Nat.toNat_testBit, Nat.shiftRight_eq_div_pow]
    exact spread_congr fun _ _ => Nat.and_one_is_mod _
  rename_i quick
  simp only [Bool.and_eq_true, Bool.or_eq_true, Nat.ble_eq, Nat.beq_eq] at quick
  have within : start % b.trials + size ≤ b.trials := quick.1.2
  have small := Nat.mod_lt (bitsFrom b start) (Nat.two_pow_pos size)
  refine Eq.trans (b := spread (fun j => ((bitsFrom b start % 2 ^ size).testBit j).toNat) gap size)
    ?_ (spread_congr fun j lt => ?_)
  · rw [withValue_eq, power_eq]
    obtain _ | gap := gap
    · exact count_bits small (by have := trials_le_width formed logged; omega)
    · exact spread_bits small (Nat.le_of_succ_le_succ (quick.2.resolve_left gap.succ_ne_zero))
  obtain ⟨task, place⟩ := (Nat.div_mod_unique (by omega : 0 < b.trials)).mpr
    (⟨by have := Nat.div_add_mod start b.trials; omega, by omega⟩ :
      start % b.trials + j + b.trials * (start / b.trials) = start + j ∧ _)
  simp [bits, lt, task, place, add_assoc]

theorem sumCounts_eq {b : Block} (formed : b.wellFormed) {gap start size : ℕ}
    (le : start + size ≤ b.tasks) :
    sumCounts b gap start size = spread (fun j => b.count (start + j)) gap size := by
  refine (sumRun_eq ..).trans (spread_congr fun j lt => ?_)
  rw [← (b.sound_of_wellFormed formed).lane_counts (by omega), lane,
    mul_comm, ← Nat.shiftLeft_eq, ← Nat.shiftRight_eq_div_pow, ← Block.width_eq, ← power_eq]
  rfl

theorem sum_zero (r : Results) (gap start : ℕ) : r.sum gap start 0 = 0 := by
  cases r <;> simp [sum, sumTrials, sumCounts, sumRun_eq, sumOnes_eq, spread, Nat.ble]

variable {r : Results} (formed : r.wellFormed)
include formed

theorem points_le {c : ℕ} (lt : c < r.size) : r.points c ≤ r.outOf := by
  cases r with
  | trials b => exact trial_le_one b c
  | rates b => exact (b.sound_of_wellFormed formed).count_le c lt
  | pairedTrials a b => have := trial_le_one a c; simp only [points, outOf]; omega
  | pairedRates a b =>
    have h := of_alike (Bool.and_eq_true_iff.mp formed).1
    have := (a.sound_of_wellFormed h.first).count_le c lt
    simp only [points, outOf, Nat.add_eq]
    omega

theorem sum_eq (readable : r.readable) {gap start size : ℕ} (le : start + size ≤ r.size) :
    r.sum gap start size = spread (fun j => r.points (start + j)) gap size := by
  cases r with
  | trials b => exact sumTrials_eq formed readable le
  | rates b => exact sumCounts_eq formed le
  | pairedTrials a b =>
    simp only [wellFormed, Bool.and_eq_true] at formed
    have h := of_alike formed.1.1.1
    change sumTrials a gap start size + sumOnes gap size - sumTrials b gap start size = _
    rw [sumTrials_eq h.first formed.1.1.2 le,
      sumTrials_eq h.second formed.1.2 (h.tasks ▸ h.trials ▸ le), sumOnes_eq, spread_add]
    exact spread_sub fun j _ => (trial_le_one b _).trans (Nat.le_add_left _ _)
  | pairedRates a b =>
    have h := of_alike (Bool.and_eq_true_iff.mp formed).1
    have le' : start + size ≤ b.tasks := h.tasks ▸ le
    change sumCounts a gap start size + a.trials * sumOnes gap size - sumCounts b gap start size = _
    rw [sumCounts_eq h.first le, sumCounts_eq h.second le', sumOnes_eq, mul_spread, spread_add,
      mul_one]
    exact spread_sub fun j lt => ((b.sound_of_wellFormed h.second).count_le _ (by omega)).trans
      (h.trials.trans_le (Nat.le_add_left _ _))

theorem bag_tally (hleaf : ∀ n v, (leaf n v).bag = n • g v) {chunk : ℕ}
    (sound : (r.tally leaf chunk).sound) :
    (r.tally leaf chunk).bag = ∑ c ∈ range r.size, g (r.points c) := by
  cases r with
  | trials b =>
    have won := sum_trial (b.sound_of_wellFormed formed)
    have all : ∑ c ∈ range (b.tasks * b.trials), (1 - b.trial c) + b.successes =
        b.tasks * b.trials := by
      simp [← won, ← sum_add_distrib, Nat.sub_add_cancel (trial_le_one b _)]
    refine Eq.trans ?_ (sum_three b.trial (fun c => (trial_le_one b c).trans one_le_two)
      (b.tasks * b.trials) (Nat.eq_sub_of_add_eq all)
      (sum_eq_zero fun c _ => Nat.sub_eq_zero_of_le (trial_le_one b c))).symm
    rw [zero_add, Nat.sub_sub_self (by omega), zero_nsmul, zero_add, ← hleaf, ← hleaf]
    rfl
  | rates b =>
    simp only [tally] at sound ⊢
    exact (bag_tallyLanes hleaf _ _ _ _ _ sound).trans (sum_congr rfl fun i mem =>
      congrArg g ((b.sound_of_wellFormed formed).lane_counts (mem_range.mp mem)))
  | pairedTrials a b =>
    simp only [wellFormed, Bool.and_eq_true] at formed
    obtain ⟨⟨⟨h, first⟩, second⟩, both⟩ := formed
    have h := of_alike h
    have each (c) (mem : c ∈ range (a.tasks * a.trials)) :
        1 - (a.trial c + 1 - b.trial c) + (bothWon a b).trial c = b.trial c ∧
          a.trial c + 1 - b.trial c - 1 + (bothWon a b).trial c = a.trial c := by
      have lt := mem_range.mp mem
      rw [trial_eq_testBit h.first first lt, trial_eq_testBit both rfl lt,
        trial_eq_testBit h.second second (h.tasks ▸ h.trials ▸ lt), h.depth, h.trials]
      simp only [bothWon, Nat.land_eq, Nat.testBit_and]
      cases a.lanes.testBit _ <;> cases b.lanes.testBit _ <;> simp
    have wonA := sum_trial (a.sound_of_wellFormed h.first)
    have wonB := sum_trial (b.sound_of_wellFormed h.second)
    have wonBoth : ∑ c ∈ range (a.tasks * a.trials), (bothWon a b).trial c =
      (bothWon a b).successes :=
      sum_trial (b := bothWon a b) ((bothWon a b).sound_of_wellFormed both)
    rw [h.tasks, h.trials, ← sum_congr rfl fun c mem => (each c mem).1] at wonB
    rw [← sum_congr rfl fun c mem => (each c mem).2] at wonA
    rw [sum_add_distrib, wonBoth] at wonA wonB
    refine Eq.trans ?_ (sum_three (fun c => a.trial c + 1 - b.trial c)
      (fun c => by have := trial_le_one a c; omega) (a.tasks * a.trials) (Nat.eq_sub_of_add_eq wonB)
      (Nat.eq_sub_of_add_eq wonA)).symm
    simp only [← hleaf]
    rfl
  | pairedRates a b =>
    simp only [wellFormed, Bool.and_eq_true, Nat.ble_eq, Nat.add_eq] at formed
    have h := of_alike formed.1
    have first := a.sound_of_wellFormed h.first
    have second := b.sound_of_wellFormed h.second
    have lanes : a.counts + a.ones * a.trials - b.counts =
        pack a.width (fun i => a.count i + a.trials - b.count i) a.tasks := by
      refine Nat.sub_eq_of_eq_add ?_
      rw [first.counts_eq, second.counts_eq, Block.ones_eq, pack_mul, Block.width_eq,
        Block.width_eq, h.depth, h.tasks, pack_add, pack_add]
      exact pack_congr fun i hi => by
        have := second.count_le i (h.tasks ▸ hi)
        have := h.trials
        omega
    simp only [tally] at sound ⊢
    refine (bag_tallyLanes hleaf _ _ _ _ _ sound).trans (sum_congr rfl fun i mem => congrArg g ?_)
    refine (congrArg (lane _ · i) lanes).trans ?_
    rw [← Block.width_eq]
    exact lane_pack (fun j hj => by
      have := first.count_le j hj
      have := a.two_mul_top
      omega) (mem_range.mp mem)

end Results

end Rungcheck.Bounds

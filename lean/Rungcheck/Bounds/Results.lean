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

theorem sum_sub {T : Finset ℕ} {x y : ℕ → ℕ} (le : ∀ j ∈ T, y j ≤ x j) :
    ∑ j ∈ T, (x j - y j) = ∑ j ∈ T, x j - ∑ j ∈ T, y j :=
  Nat.eq_sub_of_add_eq (sum_add_distrib.symm.trans
    (sum_congr rfl fun j mem => Nat.sub_add_cancel (le j mem)))

theorem sumRun_eq (value : ℕ → ℕ) (start size : ℕ) :
    sumRun value start size = ∑ j ∈ range size, value (start + j) := by
  induction size with
  | zero => rfl
  | succ size ih => rw [sum_range_succ, ← ih]; rfl

namespace Results

theorem sumTrials_eq {b : Block} (formed : b.wellFormed) (logged : b.logged) {start size : ℕ}
    (le : start + size ≤ b.tasks * b.trials) :
    sumTrials b start size = ∑ j ∈ range size, b.trial (start + j) := by
  have bits (c) : bitsFrom b c = b.lanes >>> (2 ^ b.depth * (c / b.trials) + c % b.trials) := by
    rw [mul_comm, ← Nat.shiftLeft_eq]
    rfl
  rw [sum_congr rfl fun j mem => trial_eq_testBit formed logged
    (by have := mem_range.mp mem; omega), sumTrials, bool_rec_eq]
  split
  swap
  · rw [sumRun_eq]
    simp only [bits, Nat.land_eq, Nat.toNat_testBit, Nat.shiftRight_eq_div_pow]
    exact sum_congr rfl fun _ _ => Nat.and_one_is_mod _
  rename_i within
  replace within : start % b.trials + size ≤ b.trials := by
    rw [bool_rec_eq] at within
    split at within
    exacts [Bool.noConfusion within, Nat.le_of_ble_eq_true within]
  obtain ⟨rest, width⟩ := Nat.exists_eq_add_of_le
    (show size ≤ 2 ^ b.depth by have := trials_le_width formed logged; omega)
  refine (countLanes_pack (bitsFrom b start % power size) b.depth 1).trans ?_
  simp only [pack, bitCount, total_eq_sum, mul_zero, zero_add, add_zero, power_eq,
    Nat.testBit_mod_two_pow]
  rw [congrArg range width, sum_range_add, sum_eq_zero (s := range rest) (by simp), add_zero]
  refine sum_congr rfl fun j mem => ?_
  have lt := mem_range.mp mem
  obtain ⟨task, place⟩ := (Nat.div_mod_unique (by omega : 0 < b.trials)).mpr
    (⟨by have := Nat.div_add_mod start b.trials; omega, by omega⟩ :
      start % b.trials + j + b.trials * (start / b.trials) = start + j ∧ _)
  simp [bits, lt, task, place, add_assoc]

theorem sumCounts_eq {b : Block} (formed : b.wellFormed) {start size : ℕ}
    (le : start + size ≤ b.tasks) :
      sumCounts b start size = ∑ j ∈ range size, b.count (start + j) := by
  refine (sumRun_eq ..).trans (sum_congr rfl fun j mem => ?_)
  rw [← (b.sound_of_wellFormed formed).lane_counts (by have := mem_range.mp mem; omega), lane,
    mul_comm, ← Nat.shiftLeft_eq, ← Nat.shiftRight_eq_div_pow, ← Block.width_eq, ← power_eq]
  rfl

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

theorem sum_eq (readable : r.readable) {start size : ℕ} (le : start + size ≤ r.size) :
    r.sum start size = ∑ j ∈ range size, r.points (start + j) := by
  have inside (j) (mem : j ∈ range size) : start + j < r.size := by
    have := mem_range.mp mem
    omega
  cases r with
  | trials b => exact sumTrials_eq formed readable le
  | rates b => exact sumCounts_eq formed le
  | pairedTrials a b =>
    simp only [wellFormed, Bool.and_eq_true] at formed
    have h := of_alike formed.1.1.1
    change sumTrials a start size + size - sumTrials b start size = _
    simp only [points]
    rw [sumTrials_eq h.first formed.1.1.2 le,
      sumTrials_eq h.second formed.1.2 (h.tasks ▸ h.trials ▸ le),
      sum_sub fun j _ => (trial_le_one b _).trans (Nat.le_add_left _ _)]
    simp [sum_add_distrib]
  | pairedRates a b =>
    have h := of_alike (Bool.and_eq_true_iff.mp formed).1
    change sumCounts a start size + size * a.trials - sumCounts b start size = _
    simp only [points]
    rw [sumCounts_eq h.first le, sumCounts_eq h.second (h.tasks ▸ le), sum_sub fun j mem =>
      ((b.sound_of_wellFormed h.second).count_le _ (h.tasks ▸ inside j mem)).trans
        (h.trials.trans_le (Nat.le_add_left _ _))]
    simp [sum_add_distrib]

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

import RungcheckCore.Proof.Lanes

/-!
# The checker is right about one block

`Block.count` is a task's number of successes, read off its row. In a well-formed block, `counts`
packs these, `successes` adds them and `reaching` compares them.
-/

namespace Rungcheck

/-- The row's number of trials. -/
def Row.trials : Row → Nat
  | .outcomes n _ | .count n _ => n

/-- The row's number of successes. -/
def Row.successes : Row → Nat
  | .outcomes n bits => total (fun j => (bits.testBit j).toNat) n
  | .count _ k => k

theorem and_two_pow_of_lt {x n : Nat} (h : x < 2 ^ (n + 1)) :
    x &&& 2 ^ n = if 2 ^ n ≤ x then 2 ^ n else 0 := by
  apply Nat.eq_of_testBit_eq fun j => ?_
  split
  next le =>
    have := Nat.testBit_of_two_pow_le_and_two_pow_add_one_gt le h
    grind
  next lt =>
    have := Nat.testBit_lt_two_pow (Nat.lt_of_not_le lt)
    grind

namespace Block

variable {b : Block}

/-- The successes of the block's `i`th task. -/
def count (b : Block) (i : Nat) : Nat := (b.row i).successes

theorem trials_row (i : Nat) : (b.row i).trials = b.trials := by
  unfold row; split <;> rfl

theorem width_eq : b.width = 2 ^ b.depth := power_eq _

theorem counts_def : b.counts = b.logged.rec b.lanes (countLanes b.lanes b.depth b.ones) := rfl

theorem width_pos : 0 < b.width := width_eq ▸ Nat.two_pow_pos _

theorem top_pos : 0 < b.top := by rw [top, power_eq]; exact Nat.two_pow_pos _

theorem two_mul_top : 2 * b.top = 2 ^ b.width := by
  rw [top, power_eq, ← Nat.pow_succ']
  exact congrArg _ (Nat.sub_add_cancel width_pos)

theorem ones_eq : b.ones = pack b.width (fun _ => 1) b.tasks := by
  have := b.two_mul_top
  have := b.top_pos
  show (power (b.width * b.tasks) - 1) / (power b.width - 1) = _
  rw [power_eq, power_eq, ← pack_one_mul, Nat.add_sub_cancel, Nat.mul_div_cancel _ (by omega)]

theorem tops_eq : b.tops = pack b.width (fun _ => b.top) b.tasks := by
  rw [tops, ones_eq, shiftLeft_pack_one, top, power_eq]

theorem of_uses {n : Nat} (le : n ≤ b.width) (h : b.uses n) :
    b.lanes = pack b.width (lane b.width b.lanes) b.tasks ∧
      ∀ i < b.tasks, lane b.width b.lanes i < 2 ^ n := by
  rw [uses, ones_eq, land_lowBits _ le, Nat.beq_eq] at h
  have small (i : Nat) := Nat.mod_lt (lane b.width b.lanes i) (Nat.two_pow_pos n)
  have same {i : Nat} (hi : i < b.tasks) := h ▸ lane_pack (w := b.width)
    (fun i _ => Nat.lt_of_lt_of_le (small i) (Nat.pow_le_pow_right (by omega) le)) hi
  exact ⟨h.symm.trans (pack_congr fun i hi => (same hi).symm), fun i hi => same hi ▸ small i⟩

/-- `reaching k` is the number `pack … f` exactly when `f` marks the counts of at least `k`. -/
theorem reaching_eq_iff {c : Nat → Nat} (packed : b.counts = pack b.width c b.tasks)
    (small : ∀ i < b.tasks, c i < b.top) (k : Nat) {mark : Nat} (le : mark ≤ b.top) :
    b.reaching k = pack b.width (fun _ => mark) b.tasks ↔
      ∀ i < b.tasks, (if k ≤ c i then b.top else 0) = mark := by
  have double := b.two_mul_top
  have pos := b.top_pos
  have marks : b.reaching k = pack b.width (fun i => if k ≤ c i then b.top else 0) b.tasks := by
    show (b.counts + b.ones * (b.top - k)) &&& b.tops = _
    rw [packed, ones_eq, pack_mul, pack_add, tops_eq, and_pack _ fun _ => by omega]
    refine pack_congr fun i hi => ?_
    rw [lane_pack (fun j hj => by have := small j hj; omega) hi]
    have := small i hi
    rw [top, power_eq] at *
    rw [and_two_pow_of_lt (by omega)]
    grind
  rw [marks, pack_inj (by grind) (by grind)]

/-- What `wellFormed` establishes. -/
structure Sound (b : Block) : Prop where
  nonempty : 0 < b.tasks
  room : b.tasks * b.trials < b.top
  counts_eq : b.counts = pack b.width b.count b.tasks
  count_le : ∀ i < b.tasks, b.count i ≤ b.trials

theorem sound_of_wellFormed (h : b.wellFormed) : b.Sound := by
  simp only [wellFormed, Bool.and_eq_true, Nat.ble_eq] at h
  obtain ⟨⟨nonempty, room⟩, h⟩ := h
  cases logged : b.logged <;> simp only [logged, Bool.and_eq_true, Nat.ble_eq, Nat.beq_eq] at h
  · obtain ⟨packed, small⟩ := of_uses (Nat.sub_le _ _) h.1
    have count : b.count = lane b.width b.lanes := by
      funext i; simp [count, row, logged, Row.successes, width_eq]
    have counts : b.counts = pack b.width b.count b.tasks := by
      rw [counts_def, logged, count]; exact packed
    have none := (reaching_eq_iff counts (by rwa [count, top, power_eq]) _ (Nat.zero_le _)).mp
      (h.2.trans pack_zero.symm)
    exact ⟨nonempty, room, counts, fun i hi => by have := none i hi; have := b.top_pos; grind⟩
  · obtain ⟨-, small⟩ := of_uses h.1 h.2
    have count (i : Nat) : b.count i = bitCount (lane b.width b.lanes i) 0 b.trials := by
      simp [count, row, logged, Row.successes, width_eq, bitCount]
    refine ⟨nonempty, room, ?_, fun i _ => count i ▸ bitCount_le ..⟩
    simp only [counts_def, logged, ones_eq]
    rw [width_eq, countLanes_pack, ← width_eq]
    refine pack_congr fun i hi => ?_
    have padding : total (fun j => ((lane b.width b.lanes i).testBit (b.trials + j)).toNat)
        (b.width - b.trials) ≤ (b.width - b.trials) * 0 := total_le fun j _ => by
      rw [Nat.testBit_lt_two_pow
        (Nat.lt_of_lt_of_le (small i hi) (Nat.pow_le_pow_right (by omega) (by omega)))]
      decide
    have split := total_add (f := fun j => ((lane b.width b.lanes i).testBit j).toNat)
      b.trials (b.width - b.trials)
    rw [Nat.add_sub_cancel' h.1, total_congr fun j hj => by rw [testBit_lane _ _ hj]] at split
    simp only [count, bitCount, Nat.zero_add]
    omega

namespace Sound

theorem count_lt (h : b.Sound) (i : Nat) (hi : i < b.tasks) : b.count i < b.top := by
  have := Nat.le_mul_of_pos_left b.trials h.nonempty
  have := h.count_le i hi
  have := h.room
  omega

theorem lane_counts (h : b.Sound) {i : Nat} (hi : i < b.tasks) :
    lane (2 ^ b.depth) b.counts i = b.count i := by
  rw [← width_eq, h.counts_eq]
  exact lane_pack (fun j hj => by have := h.count_lt j hj; have := b.two_mul_top; omega) hi

theorem successes_eq (h : b.Sound) : b.successes = total b.count b.tasks := by
  have := total_le h.count_le
  have := h.room
  have := b.two_mul_top
  show b.counts % (power b.width - 1) = _
  rw [h.counts_eq, power_eq, pack_mod, Nat.mod_eq_of_lt (by omega)]

theorem reaching_eq_tops (h : b.Sound) (k : Nat) :
    b.reaching k = b.tops ↔ ∀ i < b.tasks, k ≤ b.count i := by
  have := b.top_pos
  rw [tops_eq, reaching_eq_iff h.counts_eq h.count_lt k (Nat.le_refl _)]
  exact forall₂_congr fun i _ => by split <;> omega

end Sound

end Block

end Rungcheck

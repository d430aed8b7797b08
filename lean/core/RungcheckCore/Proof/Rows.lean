import RungcheckCore.Proof.Block

/-!
# The checker is right about a list of blocks

Each function of the checker is restated in terms of `rows data`.
-/

namespace Rungcheck

/-- The row's success rate. -/
def Row.rate (r : Row) : Rat := (r.successes : Rat) / (r.trials : Rat)

theorem fold_nil {α β : Type} (step : α → β → β) (base : β) : fold step base [] = base := rfl

theorem fold_cons {α β : Type} (step : α → β → β) (base : β) (x : α) (xs : List α) :
    fold step base (x :: xs) = step x (fold step base xs) := rfl

theorem every_iff {α : Type} {test : α → Bool} {xs : List α} :
    every test xs ↔ ∀ x ∈ xs, test x := by
  induction xs with
  | nil => simp [every]
  | cons x xs ih =>
    show (test x).rec false (every test xs) = true ↔ _
    cases h : test x <;> simp [h, ih]

theorem mkRat_le_mkRat {a c : Int} {b d : Nat} (hb : 0 < b) (hd : 0 < d) :
    mkRat a b ≤ mkRat c d ↔ a * d ≤ c * b := by
  have hb' : (0 : Rat) < b := Rat.natCast_pos.mpr hb
  have hd' : (0 : Rat) < d := Rat.natCast_pos.mpr hd
  rw [Rat.mkRat_eq_div, Rat.mkRat_eq_div, ← Rat.not_lt, Rat.div_lt_iff hd',
    show (a : Rat) / b * d = a * d / b by grind, Rat.lt_div_iff hb', Rat.not_lt,
    ← Rat.intCast_le_intCast]
  simp [Rat.intCast_natCast]

theorem le_div_iff_needed_le (rate : Rat) {k n : Nat} (h : k ≤ n) :
    rate ≤ (k : Rat) / (n : Rat) ↔ needed rate n ≤ k := by
  have guarded : (k : Rat) / (n : Rat) = mkRat k (n - 1 + 1) := by
    cases n with
    | zero => simp [Nat.le_zero.mp h, Rat.div_def]
    | succ n => rw [Rat.mkRat_eq_div]; rfl
  have pos := rate.den_pos
  show _ ↔ (rate.num.toNat * (n - 1 + 1) + (rate.den - 1)) / rate.den ≤ k
  conv => lhs; rw [guarded, ← Rat.mkRat_self rate]
  rw [mkRat_le_mkRat pos (by omega), Nat.div_le_iff_le_mul pos]
  generalize n - 1 + 1 = t
  by_cases sign : 0 ≤ rate.num
  · conv => lhs; rw [← Int.toNat_of_nonneg sign]
    norm_cast
    omega
  · have := Int.mul_nonpos_of_nonpos_of_nonneg (a := rate.num) (b := t) (by omega) (by omega)
    rw [Int.toNat_of_nonpos (by omega), ← Int.natCast_mul]
    omega

@[simp]
theorem atMost_iff {a b : Rat} : atMost a b ↔ a ≤ b := by
  obtain ⟨m | m, below, nonzero, _⟩ := a
  · obtain ⟨n | n, below', nonzero', _⟩ := b
    · refine Nat.ble_eq ▸ Iff.trans ?_ (Rat.le_iff _ _).symm
      exact Int.ofNat_le.symm
    · refine ⟨nofun, fun le => ?_⟩
      have := (Rat.le_iff _ _).mp le
      have := Int.mul_neg_of_neg_of_pos (Int.negSucc_lt_zero n) (show 0 < (below : Int) by omega)
      have := Int.mul_nonneg (Int.natCast_nonneg m) (Int.natCast_nonneg below')
      simp only [Int.ofNat_eq_natCast] at *
      omega
  · exact decide_eq_true_iff

theorem eq_of_sameList {xs ys : List Nat} (h : sameList xs ys) : xs = ys := by
  induction xs generalizing ys with
  | nil => cases ys; rfl; cases h
  | cons x xs ih =>
    obtain _ | ⟨y, ys⟩ := ys
    · cases h
    change (x.beq y).rec false (sameList xs ys) = true at h
    cases same : x.beq y <;> rw [same] at h
    · cases h
    · rw [Nat.eq_of_beq_eq_true same, ih h]

theorem Figures.eq_of_same {F G : Figures} (h : F.same G) : F = G := by
  have bools {a b : Bool} : agree a b ↔ a = b := by cases a <;> cases b <;> simp [agree]
  obtain ⟨_, _, _, _, _, _, _, rung, verdict⟩ := F
  obtain ⟨_, _, _, _, _, _, _, rung', verdict'⟩ := G
  simp only [same, Bool.and_eq_true, Nat.beq_eq, bools, atMost_iff, and_assoc] at h
  obtain ⟨rfl, counts, le, ge, rfl, rfl, rfl, rfl, rungs, verdicts⟩ := h
  obtain rfl : rung = rung' := by cases rung <;> cases rung' <;> simp_all
  obtain rfl : verdict = verdict' := by
    cases verdict <;> cases verdict' <;> first | rfl | cases verdicts
  rw [eq_of_sameList counts, Rat.le_antisymm le ge]

variable {data : List Block}

theorem rows_cons (b : Block) : rows (b :: data) = (List.range b.tasks).map b.row ++ rows data :=
  rfl

theorem forall_mem_rows {p : Row → Prop} :
    (∀ r ∈ rows data, p r) ↔ ∀ b ∈ data, ∀ i < b.tasks, p (b.row i) := by
  simp only [rows, List.forall_mem_flatMap, List.forall_mem_map, List.mem_range]

theorem taskCount_eq : taskCount data = (rows data).length := by
  induction data with
  | nil => rfl
  | cons b data ih => simp [rows_cons, ← ih, taskCount, fold_cons]

theorem commonTrials_pos : 0 < commonTrials data := by
  induction data with
  | nil => exact Nat.one_pos
  | cons b data ih => exact Nat.lcm_pos (Nat.succ_pos _) ih

theorem dvd_commonTrials : ∀ b ∈ data, b.trials - 1 + 1 ∣ commonTrials data := by
  induction data with
  | nil => simp
  | cons a data ih =>
    exact List.forall_mem_cons.mpr
      ⟨Nat.dvd_lcm_left .., fun b hb => Nat.dvd_trans (ih b hb) (Nat.dvd_lcm_right ..)⟩

theorem sum_rate_row (b : Block) (indices : List Nat) :
    ((indices.map b.row).map Row.rate).sum = ((indices.map b.count).sum : Nat) / (b.trials : Rat) := by
  induction indices with
  | nil => simp [Rat.div_def]
  | cons i rest ih =>
    simp only [List.map_cons, List.sum_cons, ih, Row.rate, Block.trials_row, Block.count]
    grind

variable (sound : ∀ b ∈ data, b.Sound)
include sound

theorem scaledRates_eq {common : Nat} (dvd : ∀ b ∈ data, b.trials - 1 + 1 ∣ common) :
    (scaledRates data common : Rat) = ((rows data).map Row.rate).sum * common := by
  induction data with
  | nil => simp [scaledRates, fold_nil, rows]
  | cons b data ih =>
    rw [List.forall_mem_cons] at sound dvd
    have share : ((common / b.trials : Nat) : Rat) = common / b.trials := by
      obtain ⟨c, rfl⟩ := dvd.1
      cases b.trials with
      | zero => simp [Rat.div_def]
      | succ n =>
        have : (0 : Rat) < (n + 1 : Nat) := Rat.natCast_pos.mpr n.succ_pos
        rw [Nat.add_sub_cancel, Nat.mul_div_cancel_left _ n.succ_pos, Rat.natCast_mul]
        grind
    show ((b.successes * (common / b.trials) + scaledRates data common : Nat) : Rat) = _
    rw [Rat.natCast_add, Rat.natCast_mul, ih sound.2 dvd.2, share, rows_cons, List.map_append,
      List.sum_append, sum_rate_row, sound.1.successes_eq, total]
    grind

theorem mean_eq : mean data = ((rows data).map Row.rate).sum / ((rows data).length : Rat) := by
  have : (0 : Rat) < commonTrials data := Rat.natCast_pos.mpr commonTrials_pos
  rw [mean, Rat.mkRat_eq_div, Int.ofNat_eq_natCast, Rat.intCast_natCast,
    scaledRates_eq sound dvd_commonTrials, Nat.mul_eq, Rat.natCast_mul, taskCount_eq]
  grind

theorem trialsMet_iff (least : Nat) : trialsMet data least ↔ ∀ r ∈ rows data, least ≤ r.trials := by
  simp only [trialsMet, every_iff, forall_mem_rows, Block.trials_row, Nat.ble_eq]
  exact forall₂_congr fun b hb => ⟨fun h _ _ => h, fun h => h 0 (sound b hb).nonempty⟩

theorem floorMet_iff (floor : Rat) : floorMet data floor ↔ ∀ r ∈ rows data, floor ≤ r.rate := by
  simp only [floorMet, every_iff, forall_mem_rows, Nat.beq_eq, Row.rate, Block.trials_row]
  refine forall₂_congr fun b hb => ((sound b hb).reaching_eq_tops _).trans ?_
  exact forall₂_congr fun i hi => (le_div_iff_needed_le floor ((sound b hb).count_le i hi)).symm

theorem unpack_counts :
    unpack data (fold (fun b rest => b.counts :: rest) [] data) = (rows data).map Row.successes := by
  induction data with
  | nil => rfl
  | cons b data ih =>
    rw [List.forall_mem_cons] at sound
    rw [rows_cons, List.map_append, ← ih sound.2, List.map_map]
    exact congrArg (· ++ _)
      (List.map_congr_left fun i hi => sound.1.lane_counts (List.mem_range.mp hi))

omit sound in
theorem highestRung_iff (k : Nat) :
    (∃ top ∈ highestRung data, k ≤ top) ↔ 50 ≤ taskCount data ∧ trialsMet data 20 ∧
      floorMet data (mkRat 1 4) ∧ mkRat (10 + k : Nat) 20 ≤ mean data := by
  have twentieths : mkRat (10 + k : Nat) 20 ≤ mean data ↔
      10 + k ≤ (mean data).num.toNat * 20 / (mean data).den := by
    have pos := (mean data).den_pos
    have := Nat.mul_pos (show 0 < 10 + k by omega) pos
    conv => lhs; rw [← Rat.mkRat_self (mean data)]
    rw [mkRat_le_mkRat (by omega) pos, Nat.le_div_iff_mul_le pos, ← Int.natCast_mul]
    omega
  rw [twentieths]
  show (∃ top ∈ (bif _ && Nat.ble 10 ((mean data).num.toNat * 20 / (mean data).den)
    then some ((mean data).num.toNat * 20 / (mean data).den - 10) else none), _) ↔ _
  simp only [Bool.cond_eq_ite, Bool.and_eq_true, Nat.ble_eq, Option.mem_def]
  split <;> simp <;> grind

end Rungcheck

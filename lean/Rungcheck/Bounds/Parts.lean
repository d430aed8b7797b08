import Rungcheck.Bounds.Results

/-!
# The checker weighs results, and gathers clusters, rightly

`bag_tallyAlone` and `bag_tallyClusters` give the checker's units in terms of `readings`.
-/

noncomputable section

namespace Rungcheck.Bounds

open Finset

variable {scale : ℕ}

namespace Part

variable {p : Part} (formed : p.wellFormed scale) {c : ℕ}
include formed

theorem results_formed : p.results.wellFormed := by
  simp only [wellFormed, Bool.and_eq_true] at formed
  exact formed.1.1.1

theorem cast_most : (p.most scale : ℝ) = scale * (p.reading c).weight := by
  simp only [wellFormed, Bool.and_eq_true, Nat.ble_eq, Nat.beq_eq] at formed
  have pos : p.weight.den ≠ 0 := fun zero => by
    simpa [most, step, zero, show ∀ n : ℕ, n.div 0 = 0 from Nat.div_zero] using formed.1.1.2
  rw [reading, Ratio.toReal, ← mul_div_assoc, eq_div_iff (Nat.cast_ne_zero.mpr pos)]
  exact mod_cast formed.1.2

omit formed in
theorem got_eq : p.got scale (p.results.points c) = p.step scale * p.points c := by
  simp only [got, points, bool_rec_eq]
  rfl

theorem cast_got : (p.got scale (p.results.points c) : ℝ) =
    scale * ((p.reading c).weight * (p.reading c).value) := by
  rw [← mul_assoc, ← cast_most formed, got_eq]
  simp only [wellFormed, Bool.and_eq_true, Nat.ble_eq] at formed
  have pos : p.results.outOf ≠ 0 := fun zero => by simpa [most, zero] using formed.1.1.2
  simp only [most, reading, Nat.mul_eq, Nat.cast_mul]
  rw [mul_assoc, mul_div_cancel₀ _ (Nat.cast_ne_zero.mpr pos)]

theorem got_le (lt : c < p.results.size) : p.got scale (p.results.points c) ≤ p.most scale := by
  have := Results.points_le (results_formed formed) lt
  exact got_eq ▸ Nat.mul_le_mul_left _ (by unfold points; split <;> omega)

theorem keys_eq (readable : p.results.readable) (base : ℕ) {gap start size : ℕ}
    (le : start + size ≤ p.results.size) : p.keys scale base gap start size =
      spread (fun j => p.most scale * base + p.got scale (p.results.points (start + j))) gap
        size := by
  have small (j) (lt : j < size) : p.step scale * p.results.points (start + j) ≤ p.most scale :=
    Nat.mul_le_mul_left _ (Results.points_le (results_formed formed) (by omega))
  simp only [keys, got, withValue_eq]
  cases p.second <;> simp only [Nat.mul_eq, Nat.add_eq, Nat.sub_eq, sumOnes_eq, mul_spread, mul_one,
    Results.sum_eq (results_formed formed) readable le, spread_add]
  rw [spread_sub fun j lt => (small j lt).trans (Nat.le_add_left _ _)]
  exact spread_congr fun j lt => (Nat.add_sub_assoc (small j lt) _).trans (by rw [Nat.mul_sub]; rfl)

omit formed in
theorem keys_zero (base gap start : ℕ) : p.keys scale base gap start 0 = 0 := by
  simp only [keys, withValue_eq]
  cases p.second <;> simp [Results.sum_zero, sumOnes_eq, spread]

end Part

/-- Each result, as its part and its place there. -/
def places (parts : List Part) : List (Part × ℕ) :=
  parts.flatMap fun p => (List.range p.results.size).map (p, ·)

theorem sum_places_cons {M : Type} [AddCommMonoid M] (p : Part) (parts : List Part)
    (f : Part × ℕ → M) : ((places (p :: parts)).map f).sum =
      ∑ c ∈ range p.results.size, f (p, c) + ((places parts).map f).sum := by
  simp only [places, List.flatMap_cons, List.map_append, List.sum_append, List.map_map]
  rfl

theorem readings_eq (parts : List Part) :
    readings parts = (places parts).map fun x => x.1.reading x.2 := by
  simp [readings, places, List.map_flatMap, Function.comp_def]

theorem of_mem_places {parts : List Part} {x : Part × ℕ} (mem : x ∈ places parts) :
    x.1 ∈ parts ∧ x.2 < x.1.results.size := by
  simp only [places, List.mem_flatMap, List.mem_map, List.mem_range] at mem
  grind

theorem scatter_eq {sum : ℕ → ℕ → ℕ → ℕ} {value : ℕ → ℕ} {last : ℕ}
    (runs : ∀ gap start size, start + size ≤ last →
      sum gap start size = spread (fun j => value (start + j)) gap size)
    (none : ∀ gap start, sum gap start 0 = 0) (w : ℕ) (clusters : Clusters) (start size : ℕ)
    (le : 0 < size → start + size ≤ last) : scatter sum w clusters start size =
      ∑ j ∈ range size, value (start + j) * 2 ^ (w * clusters.label j) := by
  replace runs (gap start size) (le : 0 < size → start + size ≤ last) :
      sum gap start size = spread (fun j => value (start + j)) gap size :=
    size.eq_zero_or_pos.elim (· ▸ none gap start) fun pos => runs gap start size (le pos)
  induction clusters generalizing start size with
  | zero => exact (runs 0 start size le).trans (by simp [spread, Clusters.label])
  | each => exact runs w start size le
  | plus n rest ih =>
    change scatter sum w rest start size <<< (w * n) = _
    rw [ih _ _ le, Nat.shiftLeft_eq]
    refine (map_sum (AddMonoidHom.mulRight _) _ _).trans (sum_congr rfl fun j _ => ?_)
    simp only [AddMonoidHom.coe_mulRight, Clusters.label, mul_add, pow_add]
    ring1
  | split n left right hl hr =>
    change scatter sum w left start (size - (size - n)) +
      scatter sum w right (start + n) (size - n) = _
    conv_rhs => rw [← Nat.sub_add_cancel (size.sub_le n), sum_range_add]
    rw [hl _ _ (by omega), hr _ _ (by omega)]
    congr 1 <;> refine sum_congr rfl fun j mem => ?_ <;> have := mem_range.mp mem
    · rw [Clusters.label, if_pos (by omega)]
    · rw [show size - (size - n) = n by omega, Clusters.label, if_neg (by omega), add_assoc,
        Nat.add_sub_cancel_left]

theorem pack_single (w x : ℕ) {i m : ℕ} (lt : i < m) :
    pack w (fun j => if i = j then x else 0) m = x * 2 ^ (w * i) := by
  induction m generalizing i with
  | zero => omega
  | succ m ih =>
    cases i with
    | zero => simp [pack, pack_zero]
    | succ i =>
      simp only [pack, Nat.add_right_cancel_iff, ih (Nat.lt_of_succ_lt_succ lt), mul_add, pow_add]
      simp [mul_comm, mul_left_comm]

/-- Numbers that are each shifted to a lane add up lane by lane, unless one overflows. -/
theorem lane_sum {α : Type} (xs : List α) (label : α → Option ℕ) (key : α → ℕ) {w : ℕ}
    (small : ∀ i, (xs.map fun x => if label x = some i then key x else 0).sum < 2 ^ w) (i : ℕ) :
    lane w (xs.map fun x => (label x).elim 0 fun j => key x * 2 ^ (w * j)).sum i =
      (xs.map fun x => if label x = some i then key x else 0).sum := by
  have packed : ∃ least, ∀ m, least ≤ m →
      (xs.map fun x => (label x).elim 0 fun j => key x * 2 ^ (w * j)).sum =
        pack w (fun i => (xs.map fun x => if label x = some i then key x else 0).sum) m := by
    clear small
    induction xs with
    | nil => exact ⟨0, fun _ _ => pack_zero.symm⟩
    | cons x xs ih =>
      obtain ⟨least, ih⟩ := ih
      refine ⟨least + (label x).getD 0 + 1, fun m le => ?_⟩
      simp only [List.map_cons, List.sum_cons, ih m (by omega), ← pack_add]
      cases h : label x with
      | none => simp [pack_zero]
      | some j => simp [pack_single w (key x) (show j < m by grind)]
  obtain ⟨least, packed⟩ := packed
  rw [packed (least + i + 1) (by omega), lane_pack (fun j _ => small j) (by omega)]

variable {parts : List Part} (formed : ∀ p ∈ parts, p.wellFormed scale)
include formed

theorem bag_tallyAlone {chunk : ℕ} (sound : (tallyAlone parts scale chunk).sound) :
    (tallyAlone parts scale chunk).bag = ((readings parts).map fun r : Reading =>
      if r.cluster = none then {(scale * r.weight, scale * (r.weight * r.value))} else 0).sum := by
  rw [readings_eq, List.map_map]
  induction parts with
  | nil => rfl
  | cons p parts ih =>
    obtain ⟨own, formed⟩ := List.forall_mem_cons.mp formed
    rw [sum_places_cons]
    rw [tallyAlone, fold_cons, ← tallyAlone] at sound ⊢
    cases h : p.clusters <;> simp only [h] at sound
    · obtain ⟨left, right⟩ := Tally.sound_both.mp sound
      rw [← ih formed right]
      refine congrArg (· + _) ((Results.bag_tally (Part.results_formed own)
        (g := fun v => {((p.most scale : ℝ), (p.got scale v : ℝ))}) (fun _ _ => rfl) left).trans
        (sum_congr rfl fun c _ => ?_))
      rw [Function.comp_apply, if_pos (by simp [Part.reading, h]), Part.cast_got own,
        Part.cast_most own]
    · rw [← ih formed sound]
      simp [Part.reading, h]

theorem clusterLanes_eq (base w : ℕ) : clusterLanes parts scale base w =
    ((places parts).map fun x => (x.1.reading x.2).cluster.elim 0 fun j =>
      (x.1.most scale * base + x.1.got scale (x.1.results.points x.2)) * 2 ^ (w * j)).sum := by
  induction parts with
  | nil => rfl
  | cons p parts ih =>
    obtain ⟨own, formed⟩ := List.forall_mem_cons.mp formed
    rw [sum_places_cons, ← ih formed, clusterLanes, fold_cons, ← clusterLanes]
    cases h : p.clusters
    · simp [Part.reading, h]
    have readable : p.results.readable := by
      simp only [Part.wellFormed, h, Bool.and_eq_true] at own
      exact own.2
    refine congrArg (· + _) ((scatter_eq (last := p.results.size)
      (value := fun c => p.most scale * base + p.got scale (p.results.points c))
      (fun _ _ _ le => Part.keys_eq own readable base le)
      (Part.keys_zero base) _ _ 0 p.results.size (by simp)).trans (sum_congr rfl fun c _ => ?_))
    simp [Part.reading, h]

omit formed in
theorem le_clusteredWeight (i : ℕ) : ((places parts).map fun x =>
    if (x.1.reading x.2).cluster = some i then x.1.most scale else 0).sum ≤
      clusteredWeight parts scale := by
  induction parts with
  | nil => exact le_rfl
  | cons p parts ih =>
    rw [sum_places_cons, clusteredWeight, fold_cons, ← clusteredWeight]
    cases h : p.clusters
    · simpa [Part.reading, h] using ih
    refine Nat.add_le_add ((sum_le_card_nsmul _ _ (p.most scale) fun c _ => ?_).trans (by simp)) ih
    split <;> simp

/-- The sum of `f` over the results in cluster `i`. -/
def inCluster (parts : List Part) (i : ℕ) (f : Reading → ℝ) : ℝ :=
  ((readings parts).map fun r => if r.cluster = some i then f r else 0).sum

theorem bag_tallyClusters {layout : Layout} (sound : (tallyClusters parts scale layout).sound) :
    ∃ m, (∀ i, m ≤ i → inCluster parts i (scale * ·.weight) = 0) ∧
      (tallyClusters parts scale layout).bag = ∑ i ∈ range m,
        {(inCluster parts i (scale * ·.weight),
          inCluster parts i fun r => scale * (r.weight * r.value))} := by
  let within (f : Part × ℕ → ℕ) (i : ℕ) :=
    ((places parts).map fun x => if (x.1.reading x.2).cluster = some i then f x else 0).sum
  let most := within fun x => x.1.most scale
  let got := within fun x => x.1.got scale (x.1.results.points x.2)
  have cast {f : Part × ℕ → ℕ} {g : Reading → ℝ} (i : ℕ)
      (h : ∀ x : Part × ℕ, x.1.wellFormed scale → f x = g (x.1.reading x.2)) :
      inCluster parts i g = within f i := by
    refine Eq.trans ?_ (map_list_sum (Nat.castAddMonoidHom ℝ) _).symm
    rw [inCluster, readings_eq, List.map_map, List.map_map]
    exact congrArg _ (List.map_congr_left fun x mem => by
      simp [h x (formed _ (of_mem_places mem).1)])
  have castMost (i) : inCluster parts i (scale * ·.weight) = most i :=
    cast i fun x own => Part.cast_most own
  have castGot (i) : inCluster parts i (fun r => scale * (r.weight * r.value)) = got i :=
    cast i fun x own => Part.cast_got own
  have light (i) : most i ≤ clusteredWeight parts scale := le_clusteredWeight i
  have less (i) : got i ≤ most i := List.sum_le_sum fun x mem => by
    have := Part.got_le (formed _ (of_mem_places mem).1) (of_mem_places mem).2
    split <;> simp [this]
  simp only [castMost, castGot, Nat.cast_eq_zero]
  simp only [tallyClusters, bool_rec_eq, withValue_eq, Nat.beq_eq] at sound ⊢
  split_ifs at sound ⊢ with none
  · exact ⟨0, fun i _ => Nat.le_zero.mp ((light i).trans_eq none), rfl⟩
  obtain ⟨tests, sound, same⟩ := Tally.of_given sound
  rw [same, bag_tallyLanes (g := fun key => {(((key / (clusteredWeight parts scale).succ : ℕ) : ℝ),
    ((key % (clusteredWeight parts scale).succ : ℕ) : ℝ))}) (fun _ _ => rfl) _ _ _ _ _ sound]
  clear same sound
  replace light (i) := Nat.lt_succ_of_le (light i)
  generalize (clusteredWeight parts scale).succ = base at *
  simp only [Bool.and_eq_true, Nat.ble_eq, Nat.beq_eq, power_eq, Nat.mul_eq] at tests ⊢
  have key (i) : within (fun x => x.1.most scale * base +
      x.1.got scale (x.1.results.points x.2)) i = most i * base + got i := by
    simp only [most, got, within]
    induction places parts with
    | nil => simp
    | cons x xs ih => simp only [List.map_cons, List.sum_cons, ih]; split <;> ring1
  have lanes (i) : lane (2 ^ layout.depth) (clusterLanes parts scale base (2 ^ layout.depth)) i =
      most i * base + got i := by
    rw [clusterLanes_eq formed, ← key]
    refine lane_sum _ _ _ (fun j => (key j).trans_lt (lt_of_lt_of_le ?_ tests.1)) i
    exact (Nat.add_lt_add_left ((less j).trans_lt (light j)) _).trans_le
      (Nat.succ_mul .. ▸ Nat.mul_le_mul_right base (light j))
  refine ⟨layout.clusters, fun i past => ?_, sum_congr rfl fun i _ => ?_⟩
  · have empty := lanes i
    obtain ⟨rest, rfl⟩ := Nat.exists_eq_add_of_le past
    rw [lane, mul_add, pow_add, ← Nat.div_div_eq_div_mul,
      ← Nat.shiftRight_eq_div_pow _ (_ * layout.clusters),
      show _ >>> _ = 0 from tests.2, Nat.zero_div, Nat.zero_mod] at empty
    exact (Nat.mul_eq_zero.mp (Nat.eq_zero_of_add_eq_zero_right empty.symm)).resolve_right
      (Nat.ne_zero_of_lt (light 0))
  · have lt := (less i).trans_lt (light i)
    rw [lanes, Nat.mul_add_mod_of_lt lt, mul_comm, Nat.mul_add_div (by omega), Nat.div_eq_of_lt lt,
      add_zero]

end Rungcheck.Bounds

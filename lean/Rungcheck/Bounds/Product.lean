import Rungcheck.Bounds.Wealth

/-!
# Bounds on a weighted mean cover

At the true mean, the product has expectation at most 1, by the inequality of the arithmetic and
geometric means. Markov's inequality does the rest.

## Main results

* `product_covers`: the checker's lower bounds cover the weighted mean of independent units.
* `product_interval`: so do its two-sided intervals.
-/

noncomputable section

namespace Rungcheck.Bounds

variable {ι β : Type}

/-- Bernoulli's inequality, in the form that adds one number to a mean. -/
private theorem pow_mul_le {m M : ℝ} (hm : 0 ≤ m) (hM : 0 ≤ M) (n : ℕ) :
    m ^ n * ((n + 1) * M - n * m) ≤ M ^ (n + 1) := by
  induction n with
  | zero => simp
  | succ n ih =>
    have square : 0 ≤ m ^ n * (n + 1) * ((M - m) * (M - m)) :=
      mul_nonneg (by positivity) (mul_self_nonneg _)
    have := mul_le_mul_of_nonneg_right ih hM
    simp only [pow_succ, Nat.cast_succ] at this ⊢
    linarith

/-- The inequality of the arithmetic and geometric means. -/
private theorem prod_le_pow (xs : List ℝ) (nonneg : ∀ x ∈ xs, 0 ≤ x) {M : ℝ} (hM : 0 ≤ M)
    (mean : xs.sum = xs.length * M) : xs.prod ≤ M ^ xs.length := by
  induction xs generalizing M with
  | nil => simp
  | cons x xs ih =>
    obtain ⟨hx, hxs⟩ := List.forall_mem_cons.mp nonneg
    obtain ⟨m, hm, rest⟩ : ∃ m : ℝ, 0 ≤ m ∧ xs.sum = xs.length * m := by
      refine ⟨xs.sum / xs.length, div_nonneg (List.sum_nonneg hxs) (Nat.cast_nonneg _), ?_⟩
      cases xs
      · simp
      · exact (mul_div_cancel₀ _ (Nat.cast_ne_zero.mpr (Nat.succ_ne_zero _))).symm
    simp only [List.sum_cons, List.length_cons, List.prod_cons, Nat.cast_succ, rest] at mean ⊢
    refine (mul_le_mul_of_nonneg_left (ih hxs hm rest) hx).trans
      (le_of_eq_of_le ?_ (pow_mul_le hm hM _))
    rw [← mean]
    ring1

private theorem prod_le_prod (xs : List ι) {f g : ι → ℝ} (h : ∀ x ∈ xs, 0 ≤ f x ∧ f x ≤ g x) :
    0 ≤ (xs.map f).prod ∧ (xs.map f).prod ≤ (xs.map g).prod := by
  induction xs with
  | nil => simp
  | cons x xs ih =>
    obtain ⟨⟨nonneg, le⟩, rest⟩ := List.forall_mem_cons.mp h
    exact ⟨mul_nonneg nonneg (ih rest).1, mul_le_mul le (ih rest).2 (ih rest).1 (nonneg.trans le)⟩

/-- `truth` is the weighted mean of the units' expected values. Weights and values lie in [0, 1]. -/
structure IsMean (law : ι → Law β) (units : List ι) (weight : ι → ℝ) (value : ι → β → ℝ)
    (truth : ℝ) : Prop where
  weights : ∀ i, 0 ≤ weight i ∧ weight i ≤ 1
  values : ∀ i x, 0 ≤ value i x ∧ value i x ≤ 1
  total : 0 < (units.map weight).sum
  mean : (units.map fun i => weight i * (law i).expect (value i)).sum =
    truth * (units.map weight).sum

variable {law : ι → Law β} {units : List ι} {weight : ι → ℝ} {value : ι → β → ℝ} {truth : ℝ}

theorem IsMean.nonneg (h : IsMean law units weight value truth) : 0 ≤ truth := by
  refine nonneg_of_mul_nonneg_left (h.mean ▸ List.sum_nonneg (List.forall_mem_map.mpr ?_)) h.total
  exact fun i _ => mul_nonneg (h.weights i).1 ((law i).expect_nonneg fun x => (h.values i x).1)

theorem IsMean.flip (h : IsMean law units weight value truth) :
    IsMean law units weight (fun i x => 1 - value i x) (1 - truth) := by
  refine ⟨h.weights, fun i x => by simpa [and_comm] using h.values i x, h.total, ?_⟩
  rw [sub_mul, one_mul, ← h.mean, eq_sub_iff_add_eq, ← List.sum_map_add]
  simp [← mul_add, ← Law.expect_add]

/-- At the true mean, the product has expectation at most 1. -/
theorem IsMean.expect_product_le (h : IsMean law units weight value truth) {stake : ℝ}
    (valid : 0 ≤ stake ∧ stake ≤ 1) :
    (independent law units).expect (fun sample =>
      product stake truth (sample.map fun d => (weight d.1, value d.1 d.2))) ≤ 1 := by
  simp only [product, List.map_map, Function.comp_def]
  rw [expect_prod law units fun i x => 1 + stake * weight i * (value i x - truth)]
  refine (prod_le_pow _ (List.forall_mem_map.mpr fun i _ => ?_) zero_le_one ?_).trans (by simp)
  · exact (law i).expect_nonneg fun x =>
      factor_nonneg valid (h.weights i) (h.values i x).1 (sub_nonneg.mp h.flip.nonneg)
  have each (i : ι) : (law i).expect (fun x => 1 + stake * weight i * (value i x - truth)) =
      1 + stake * (weight i * (law i).expect (value i) + -truth * weight i) := by
    simp only [sub_eq_add_neg, Law.expect_add, Law.expect_mul, Law.expect_const]
    ring1
  simp only [each, List.sum_map_add, sum_map_mul, h.mean]
  simp

/-- **A weighted mean.** For independent units with any laws, the chance that the checker accepts a
bound above the weighted mean of their expected values is at most α. -/
theorem product_covers (h : IsMean law units weight value truth) :
    Covers (independent law units) (Tallies weight value) truth := by
  intro α
  have valid := And.intro (stake_nonneg α (units.map weight)) (stake_le_one α (units.map weight))
  refine le_trans ?_ (mul_le_of_le_one_right α.nonneg (h.expect_product_le valid))
  rw [chance_units, ← Law.expect_mul]
  refine Law.chance_le_expect _ (fun sample => mul_nonneg α.nonneg ?_) ?_
  · refine (prod_le_prod _ (List.forall_mem_map.mpr fun d _ => ⟨?_, le_rfl⟩)).1
    exact factor_nonneg valid (h.weights _) (h.values _ _).1 (sub_nonneg.mp h.flip.nonneg)
  rintro sample ⟨rfl, _, lower, ⟨tally, lift, root, bits, rfl, perm⟩, supported, above⟩
  obtain ⟨small, -, le, rich⟩ := Evidence.of_supports (h.nonneg.trans_lt above) supported
  have large := one_le_of_richProduct small le (fun u mem => by
    obtain ⟨d, -, rfl⟩ := List.mem_map.mp (perm.subset mem)
    exact ⟨h.weights _, (h.values _ _).1⟩) rich
  rw [stake_perm α (perm.map _), product, (perm.map _).prod_eq] at large
  simp only [product, List.map_map, Function.comp_def] at large valid ⊢
  refine large.trans (mul_le_mul_of_nonneg_left (prod_le_prod _ fun d _ => ⟨?_, ?_⟩).2 α.nonneg)
  · exact factor_nonneg valid (h.weights _) (h.values _ _).1 (Ratio.le_one le)
  · linarith [mul_le_mul_of_nonneg_left above.le (mul_nonneg valid.1 (h.weights d.1).1)]

/-- A lower bound from the values and an upper bound from their complements, each at α, miss the
mean with chance at most 2α. -/
theorem product_interval (h : IsMean law units weight value truth) :
    Brackets (independent law units) (Tallies weight value)
      (Tallies weight fun i x => 1 - value i x) truth :=
  (product_covers h).two_sided (product_covers h.flip)

end Rungcheck.Bounds

import Rungcheck.Bounds.Product

/-!
# The means that rungcheck bounds

Each result here gives an `IsMean`, so `product_covers` and `product_interval` apply to it.
`scale` is any number that keeps the weights at most 1; rungcheck makes the largest exactly 1.

## Main results

* `isMean_trials`: independent trials, and the mean over tasks with any shares.
* `isMean_parts`: clusters of trials, whole tasks, or any other independent parts of a mean.
* `isMean_difference`: the difference of two means, paired, unpaired or clustered.
-/

noncomputable section

namespace Rungcheck.Bounds

variable {ι β : Type} {scale : ℝ}

/-- **Independent trials.** `trials` lists each trial's task. A trial's weight is its task's share
over its task's trials, and the mean is over tasks, never pooled over trials. -/
theorem isMean_trials [DecidableEq ι] (trials : List ι) (share p : ι → ℝ)
    (valid : ∀ t, 0 ≤ p t ∧ p t ≤ 1) (shares : ∑ t ∈ trials.toFinset, share t = 1)
    (pos : 0 < scale) (scaled : ∀ t,
      0 ≤ scale * (share t / trials.count t) ∧ scale * (share t / trials.count t) ≤ 1) :
    IsMean (fun t => coin (p t) (valid t)) trials (fun t => scale * (share t / trials.count t))
      (fun _ x => if x then 1 else 0) (∑ t ∈ trials.toFinset, share t * p t) := by
  have byTask (f : ι → ℝ) : (trials.map fun t => share t / trials.count t * f t).sum =
      ∑ t ∈ trials.toFinset, share t * f t := by
    rw [Finset.sum_list_map_count]
    refine Finset.sum_congr rfl fun t mem => ?_
    have : (trials.count t : ℝ) ≠ 0 :=
      Nat.cast_ne_zero.mpr (List.count_pos_iff.mpr (List.mem_toFinset.mp mem)).ne'
    rw [nsmul_eq_mul, ← mul_assoc, mul_div_cancel₀ _ this]
  have total : (trials.map fun t => scale * (share t / trials.count t)).sum = scale := by
    have := byTask fun _ => 1
    simp only [mul_one, shares] at this
    rw [sum_map_mul, this, mul_one]
  refine ⟨scaled, fun _ x => by cases x <;> simp, total.symm ▸ pos, ?_⟩
  rw [total, ← byTask, mul_comm, ← sum_map_mul]
  simp [mul_assoc]

/-- **Clusters.** An observed mean is the sum of independent parts, where unit `i` adds at most
`size i`. What happens within a unit may depend on itself in any way. The truth is the expectation
of the observed mean. -/
theorem isMean_parts (law : ι → Law β) (units : List ι) (size : ι → ℝ) (part : ι → β → ℝ)
    (within : ∀ i x, 0 ≤ part i x ∧ part i x ≤ size i) (sizes : (units.map size).sum = 1)
    (pos : 0 < scale) (scaled : ∀ i, 0 ≤ scale * size i ∧ scale * size i ≤ 1) :
    IsMean law units (fun i => scale * size i) (fun i x => part i x / size i)
      (units.map fun i => (law i).expect (part i)).sum := by
  have total : (units.map fun i => scale * size i).sum = scale := by
    rw [sum_map_mul, sizes, mul_one]
  refine ⟨scaled, fun i x => ?_, total.symm ▸ pos, ?_⟩
  · have ⟨nonneg, le⟩ := within i x
    exact ⟨div_nonneg nonneg (nonneg.trans le), div_le_one_of_le₀ le (nonneg.trans le)⟩
  have cancel (i : ι) (x : β) : size i * (part i x / size i) = part i x := by
    by_cases zero : size i = 0
    · rw [zero, zero_mul]
      exact le_antisymm (within i x).1 (zero ▸ (within i x).2)
    · exact mul_div_cancel₀ _ zero
  rw [total, mul_comm, ← sum_map_mul]
  simp only [mul_assoc, ← Law.expect_mul (law _) (size _), cancel]

/-- **A difference.** Unit `i` adds `a i`, at most `sizeA i`, to one observed mean, and `b i`, at
most `sizeB i`, to another. A matched pair adds to both, an unmatched trial to one, and a cluster to
either or both. A bound `L` on this mean is the bound `2 L - 1` on the difference. -/
theorem isMean_difference (law : ι → Law β) (units : List ι) (sizeA sizeB : ι → ℝ)
    (a b : ι → β → ℝ) (withinA : ∀ i x, 0 ≤ a i x ∧ a i x ≤ sizeA i)
    (withinB : ∀ i x, 0 ≤ b i x ∧ b i x ≤ sizeB i)
    (sizesA : (units.map sizeA).sum = 1) (sizesB : (units.map sizeB).sum = 1) (pos : 0 < scale)
    (scaled : ∀ i, 0 ≤ scale * ((sizeA i + sizeB i) / 2) ∧ scale * ((sizeA i + sizeB i) / 2) ≤ 1) :
    IsMean law units (fun i => scale * ((sizeA i + sizeB i) / 2))
      (fun i x => (a i x + (sizeB i - b i x)) / 2 / ((sizeA i + sizeB i) / 2))
      ((1 + ((units.map fun i => (law i).expect (a i)).sum -
        (units.map fun i => (law i).expect (b i)).sum)) / 2) := by
  have h := isMean_parts law units (fun i => (sizeA i + sizeB i) / 2)
    (fun i x => (a i x + (sizeB i - b i x)) / 2)
    (fun i x => by constructor <;> linarith [withinA i x, withinB i x])
    (by simp only [div_eq_inv_mul, sum_map_mul, List.sum_map_add, sizesA, sizesB]; norm_num)
    pos scaled
  convert h using 1
  have minus (x y : ℝ) : x - y = x + -1 * y := by ring1
  simp only [div_eq_inv_mul, minus, Law.expect_mul, Law.expect_add, Law.expect_const, sum_map_mul,
    List.sum_map_add, sizesB]
  ring1

end Rungcheck.Bounds

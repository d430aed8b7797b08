import OpenSpur.Problems.GeneralistRobotManipulation
import Rungcheck.Bounds.Binomial
import Rungcheck.Bounds.Designs
import RungcheckCore.Proof.Rows

/-!
# The confident rung covers

A rung is wrong only if one of its parts is. If some task is below the floor, a wrong rung needs
that one task's test to err; otherwise it needs the mean's test to err. So every part may be tested
at α, with no correction for the number of tasks or of rungs: an intersection–union test.

## Main results

* `rung_covers`: for any tests of the mean and of the floors that cover, however they depend on
  one another.
* `rung_covers_trials`: for independent trials.
-/

noncomputable section

namespace Rungcheck.Bounds

open OpenSpur.Problems.GeneralistRobotManipulation

variable {Ω τ : Type}

/-- The chance that the checker accepts any rung whose bars the true `mean` and `rate`s miss is at
most α. Each task's floor has some evidence in the list, and tasks may share it. -/
def RungCovers (law : Law Ω) (showsMean : Ω → Evidence → Prop)
    (showsRate : τ → Ω → Evidence → Prop) (mean : ℝ) (rate : τ → ℝ) (tasks fewest : ℕ) : Prop :=
  ∀ α : Ratio, law.chance (fun ω => ∃ k lower evidence floors,
    showsMean ω evidence ∧ (∀ t, ∃ floor ∈ floors, showsRate t ω floor) ∧
    (Check.rung α lower k tasks fewest evidence floors).passes = true ∧
    ¬((Rung k).minTasks ≤ tasks ∧ (Rung k).minTrials ≤ fewest ∧
      (∀ t, (Rung k).minPerTaskRate ≤ rate t) ∧ (Rung k).minMeanRate ≤ mean)) ≤ α

/-- What the checker has tested when it accepts a rung. -/
theorem Check.of_rung_passes {α lower : Ratio} {k tasks fewest : ℕ} {mean : Evidence}
    {floors : List Evidence} (h : (Check.rung α lower k tasks fewest mean floors).passes = true) :
    50 ≤ tasks ∧ 20 ≤ fewest ∧ (Rung k).minMeanRate ≤ lower ∧ mean.supports α lower = true ∧
      ∀ floor ∈ floors, floor.supports α ⟨1, 4⟩ = true := by
  simp only [Check.passes, Bool.and_eq_true, Nat.ble_eq, every_iff] at h
  obtain ⟨⟨⟨⟨⟨enough, often⟩, pos⟩, bar⟩, supported⟩, each⟩ := h
  refine ⟨enough, often, (le_div_iff₀ (Nat.cast_pos.mpr pos)).mpr ?_, supported, each⟩
  have bar : ((k : ℝ) + 10) * lower.den ≤ lower.num * 20 := mod_cast bar
  norm_num [Rung]
  linarith

/-- **The confident rung**, as an intersection–union test. -/
theorem rung_covers {law : Law Ω} {showsMean : Ω → Evidence → Prop}
    {showsRate : τ → Ω → Evidence → Prop} {mean : ℝ} {rate : τ → ℝ}
    (meanCovers : Covers law showsMean mean) (rateCovers : ∀ t, Covers law (showsRate t) (rate t))
    (tasks fewest : ℕ) : RungCovers law showsMean showsRate mean rate tasks fewest := by
  intro α
  by_cases low : ∃ t, rate t < 1 / 4
  · obtain ⟨t, low⟩ := low
    refine (law.chance_mono ?_).trans (rateCovers t α)
    rintro ω ⟨k, lower, evidence, floors, -, shown, passes, -⟩
    obtain ⟨floor, mem, shown⟩ := shown t
    exact ⟨floor, ⟨1, 4⟩, shown, (Check.of_rung_passes passes).2.2.2.2 floor mem,
      by simpa [Ratio.toReal] using low⟩
  refine (law.chance_mono ?_).trans (meanCovers α)
  rintro ω ⟨k, lower, evidence, floors, shown, -, passes, wrong⟩
  obtain ⟨enough, often, bar, supported, -⟩ := Check.of_rung_passes passes
  refine ⟨evidence, lower, shown, supported, not_le.mp fun right => wrong ?_⟩
  refine ⟨enough, often, fun t => le_trans ?_ (not_lt.mp fun h => low ⟨t, h⟩), bar.trans right⟩
  norm_num [Rung]

/-- The confident rung for independent trials, where `trials` lists each trial's task. The mean is
bounded by the product, as in `isMean_trials`, and each floor by Clopper–Pearson. -/
theorem rung_covers_trials [DecidableEq τ] {trials : List τ} {weight p : τ → ℝ} {mean : ℝ}
    {valid : ∀ t, 0 ≤ p t ∧ p t ≤ 1}
    (h : IsMean (fun t => coin (p t) (valid t)) trials weight (fun _ x => if x then 1 else 0) mean)
    (tasks fewest : ℕ) :
    RungCovers (independent (fun t => coin (p t) (valid t)) trials)
      (Tallies weight fun _ x => if x then 1 else 0)
      (fun t sample => Counts (fun _ x => x) (sample.filter fun d => d.1 = t))
      mean p tasks fewest := by
  refine rung_covers (product_covers h) (fun t => ?_) tasks fewest
  refine Covers.filter (keep := fun s => s = t) (binomial_covers (valid t).1 fun s mem => ?_)
  obtain rfl : s = t := by simpa using (List.mem_filter.mp mem).2
  simp [Law.chance]

end Rungcheck.Bounds

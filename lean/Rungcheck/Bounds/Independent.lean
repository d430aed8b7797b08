import OpenSpur.Problems.GeneralistRobotManipulation
import Rungcheck.Bounds.Law

/-!
# Independent trials, and independent clusters of trials

## Main definitions

* `Independent`: the results of each unit have nothing to do with those of the others.
* `TrueRates`: every trial of an evaluation is independent, and has its task's true rate.
-/

noncomputable section

namespace Rungcheck.Bounds

open OpenSpur.Problems.GeneralistRobotManipulation

variable {Ω τ ι β : Type}

open Classical in
/-- In the run `ω` trial `t` has the result `X ω t`, and it belongs to the unit `unit t`. The units
are independent if taking one unit's results from one run, and the rest from another, changes no
expectation. Trials of one unit may depend on one another in any way. -/
def Independent (law : Law Ω) (X : Ω → τ → β) (unit : τ → ι) : Prop :=
  ∀ (u : ι) (f : (τ → β) → ℝ), law.expect (fun ω => f (X ω)) =
    law.expect fun ω => law.expect fun ω' => f fun t => if unit t = u then X ω t else X ω' t

variable {n : ℕ} {trials : Fin n → ℕ}

/-- A trial of an evaluation whose task `i` is run `trials i` times. -/
abbrev Trial (trials : Fin n → ℕ) := (i : Fin n) × Fin (trials i)

instance : Fintype (Trial trials) := ⟨Finset.univ.sigma fun _ => Finset.univ, by simp⟩

/-- The evaluation with these outcomes. No bound depends on its attestations. -/
def evaluation (outcome : Trial trials → Bool) : Evaluation n :=
  ⟨fun i => ⟨trials i, fun j => outcome ⟨i, j⟩⟩, True, True, True⟩

/-- The trials are independent, and each trial of task `i` succeeds with chance `rate i`. -/
structure TrueRates (law : Law (Trial trials → Bool)) (rate : Fin n → ℝ) : Prop where
  independent : Independent law id id
  chance : ∀ t, law.chance (fun outcome => outcome t) = rate t.1

/-- Figures that each depend on one unit's results are independent. -/
theorem Independent.map {γ : Type} {law : Law Ω} {X : Ω → τ → β} {unit : τ → ι}
    (h : Independent law X unit) (figure : (τ → β) → ι → γ)
    (own : ∀ x y u, (∀ t, unit t = u → x t = y t) → figure x u = figure y u) :
    Independent law (fun ω => figure (X ω)) id := by
  intro u f
  refine (h u fun x => f (figure x)).trans <|
    congrArg _ (funext fun ω => congrArg _ (funext fun ω' => congrArg f (funext fun v => ?_)))
  split <;> exact own _ _ _ fun t same => by simp_all

/-- Independent results are as if each came from a run of its own. -/
theorem Independent.expect_eq {law : Law Ω} {X : Ω → τ → β} (h : Independent law X id)
    {units : List τ} (nodup : units.Nodup) (f : List (τ × β) → ℝ) :
    law.expect (fun ω => f (units.map fun t => (t, X ω t))) =
      (independent (fun _ => law) units).expect fun sample =>
        f (sample.map fun d => (d.1, X d.2 d.1)) := by
  induction units generalizing f with
  | nil => simp
  | cons u units ih =>
    obtain ⟨fresh, nodup⟩ := List.nodup_cons.mp nodup
    rw [h u fun x => f ((u :: units).map fun t => (t, x t)), expect_independent_cons]
    refine congrArg _ (funext fun ω => Eq.trans ?_ (ih nodup fun rest => f ((u, X ω u) :: rest)))
    refine congrArg _ (funext fun ω' => congrArg f ?_)
    simp only [List.map_cons, id, if_true, List.cons.injEq, true_and]
    exact List.map_congr_left fun t mem => by rw [if_neg (ne_of_mem_of_not_mem mem fresh)]

/-- The number of successes among independent results, as `independent` has it. -/
theorem Independent.expect_count {law : Law Ω} {X : Ω → τ → β} (h : Independent law X id)
    (units : Finset τ) (success : τ → β → Bool) (f : ℕ → ℝ) :
    law.expect (fun ω => f (units.filter fun t => success t (X ω t)).card) =
      (independent (fun _ => law) units.toList).expect fun sample =>
        f (sample.countP fun d => success d.1 (X d.2 d.1)) := by
  have := h.expect_eq units.nodup_toList fun sample => f (sample.countP fun d => success d.1 d.2)
  simp only [List.countP_map, Function.comp_def] at this
  refine Eq.trans (congrArg _ (funext fun ω => congrArg f ?_)) this
  rw [Finset.card_def, Finset.filter_val, ← Multiset.countP_eq_card_filter, ← units.coe_toList,
    Multiset.coe_countP]
  simp

/-- The successes of all the tasks together. -/
theorem sum_successCount (outcome : Trial trials → Bool) :
    ∑ i, successCount ((evaluation outcome).task i) =
      (Finset.univ.filter fun t => outcome t).card := by
  simp only [successCount, Finset.card_eq_sum_ones, Finset.sum_filter]
  exact Finset.sum_sigma' _ _ _

end Rungcheck.Bounds

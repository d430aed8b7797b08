import RungcheckCore.Proof.Rows
import RungcheckCore.Statement

/-!
# The checker decides `Solved`

## Main results

* `certified`: whatever the checker accepts is true. Every certificate is an instance of it.
* `solved_iff_barsMet`: on well-formed data, the checker's answer is `Solved`, both ways.
-/

namespace Rungcheck.Core

theorem successCount_mk (n : Nat) (f : Nat → Bool) :
    successCount ⟨n, fun j => f j⟩ = total (fun j => (f j).toNat) n := by
  induction n generalizing f with
  | zero => rfl
  | succ n ih =>
    rw [total_succ, ← ih]
    cases h : f 0 <;>
      simp [successCount, List.finRange_succ, h, List.filter_map, Function.comp_def, Nat.add_comm]

theorem tally_of_fits {t : TaskResult} {r : Row} (h : r.Fits t.success (successCount t)) :
    t.trials = r.trials ∧ successCount t = r.successes := by
  cases r with
  | count => exact h
  | outcomes n bits =>
    obtain ⟨trials, success⟩ := t
    obtain ⟨rfl, h⟩ := h
    obtain rfl : success = fun j => bits.testBit j.val := funext h
    exact ⟨rfl, successCount_mk ..⟩

theorem exists_fits {r : Row} (h : r.successes ≤ r.trials) :
    ∃ t : TaskResult, r.Fits t.success (successCount t) := by
  cases r with
  | outcomes n bits => exact ⟨⟨n, fun j => bits.testBit j⟩, rfl, fun _ => rfl⟩
  | count n k =>
    obtain ⟨rest, rfl⟩ : ∃ rest, n = k + rest := Nat.exists_eq_add_of_le h
    refine ⟨⟨k + rest, fun j => j < k⟩, rfl, (successCount_mk _ (· < k)).trans ?_⟩
    rw [total_add, total_congr (g := fun _ => 1) (by grind),
      total_congr (m := rest) (g := fun _ => 0) (by grind)]
    simp [total, List.map_const']

theorem verdict_means (A : Testimony) (met : Bool) {p q r : Prop} (h : A.Truthful p q r) :
    (A.verdict met).Means ((p ∧ q ∧ r) ∧ met) (p ∧ q ∧ r) := by
  obtain ⟨_ | _ | _, _ | _ | _, _ | _ | _⟩ := A <;> cases met <;>
    simp_all [Testimony.Truthful, Testimony.verdict, Verdict.Means]

variable {T : Thresholds} {A : Testimony} {data : List Block} {F : Figures}

theorem describes (sound : ∀ b ∈ data, b.Sound) {n : Nat} (E : Evaluation n)
    (records : Records data E) : Describes T A data (figures T A data) E := by
  obtain ⟨rfl, fits⟩ := records
  have trials (i) := (tally_of_fits (fits i)).1
  have count (i) := (tally_of_fits (fits i)).2
  have rate (i) : successRate (E.task i) = (rows data)[i.val].rate := by
    rw [successRate, trials, count, Row.rate]
  have all (p : Row → Prop) : (∀ i : Fin (rows data).length, p (rows data)[i.val]) ↔
      ∀ r ∈ rows data, p r := by
    simp [List.forall_mem_iff_forall_getElem, Fin.forall_iff]
  have listed {α : Type} (f : Row → α) :
      (List.ofFn fun i : Fin (rows data).length => f (rows data)[i.val]) = (rows data).map f :=
    List.ext_getElem (by simp) (by simp)
  have hmean : meanSuccessRate E = mean data := by
    simp only [meanSuccessRate, rate, listed, mean_eq sound]
  have htrials (least) : (∀ i, least ≤ (E.task i).trials) ↔ trialsMet data least := by
    simp only [trials, trialsMet_iff sound, ← all]
  have hfloor (floor) : (∀ i, floor ≤ successRate (E.task i)) ↔ floorMet data floor := by
    simp only [rate, floorMet_iff sound, ← all]
  have solved : Solved T E ↔ Facts E ∧ (figures T A data).barsMet := by
    simp [Solved, Facts, Figures.barsMet, figures, htrials, hfloor, hmean, taskCount_eq, and_assoc]
  exact {
    tasks := taskCount_eq.symm
    counts := by simp only [count, listed]; exact (unpack_counts sound).symm
    mean := hmean
    tasksMet := by simp [figures, taskCount_eq]
    trialsMet := htrials _
    floorMet := hfloor _
    meanMet := by simp [figures, hmean]
    solved
    rungs := fun k => by
      simp only [figures, highestRung_iff, Solved, Facts, Rung, htrials, hfloor, hmean,
        taskCount_eq, and_assoc]
    verdict := fun truthful => propext solved ▸ verdict_means A _ truthful }

/-- On well-formed data, `Solved` holds exactly when the attestations do and the checker finds
every bar met. -/
theorem solved_iff_barsMet (formed : every Block.wellFormed data) {n : Nat} (E : Evaluation n)
    (records : Records data E) : Solved T E ↔ Facts E ∧ (figures T A data).barsMet :=
  (describes (fun b hb => b.sound_of_wellFormed (every_iff.mp formed b hb)) E records).solved

/-- Whatever the checker accepts is true. -/
theorem certified (T : Thresholds) (A : Testimony) (data : List Block) (F : Figures)
    (accepted : check T A data F = true) : Certified T A data F := by
  simp only [check, Bool.and_eq_true, every_iff] at accepted
  obtain ⟨formed, same⟩ := accepted
  obtain rfl := Figures.eq_of_same same
  have sound (b) (hb : b ∈ data) := b.sound_of_wellFormed (formed b hb)
  have possible : ∀ r ∈ rows data, r.successes ≤ r.trials :=
    forall_mem_rows.mpr fun b hb i hi => Block.trials_row i ▸ (sound b hb).count_le i hi
  have task (i : Fin (rows data).length) := exists_fits (possible _ (List.getElem_mem i.isLt))
  exact ⟨fun _ _ _ => ⟨_, fun i => (task i).choose, rfl, fun i => (task i).choose_spec⟩,
    describes sound⟩

end Rungcheck.Core

import Rungcheck.Bounds.Rung

/-!
# What a check of confidence bounds states at level `spec`

The kernel proves `Covered`: it accepts each bound, and the rule that accepted it covers in every
experiment that could have given its evidence. Lean cannot know that real trials are independent.
-/

namespace Rungcheck.Bounds

/-- Bounds from this kind of evidence cover, in every experiment of its design. -/
def Evidence.Sound : Evidence → Prop
  | .binomial trials .. =>
    ∀ (ι β : Type) (law : ι → Law β) (units : List ι) (success : ι → β → Bool) (p : ℝ),
      units.length = trials → 0 ≤ p → (∀ i ∈ units, (law i).chance (success i ·) = p) →
        Covers (independent law units) (Counts success) p
  | .product tally .. =>
    ∀ (ι β : Type) (law : ι → Law β) (units : List ι) weight value truth,
      (units.map weight).Perm (tally.toList.map Prod.fst) → IsMean law units weight value truth →
        Covers (independent law units) (Tallies weight value) truth

/-- The check's evidence is sound, and a rung covers whenever its parts do. -/
def Check.Sound : Check → Prop
  | .bound _ _ evidence => evidence.Sound
  | .rung _ _ _ tasks fewest mean floors =>
    mean.Sound ∧ (∀ floor ∈ floors, floor.Sound) ∧
      ∀ (Ω τ : Type) (law : Law Ω) showsMean (showsRate : τ → Ω → Evidence → Prop) truth rate,
        Covers law showsMean truth → (∀ t, Covers law (showsRate t) (rate t)) →
          RungCovers law showsMean showsRate truth rate tasks fewest

/-- Every check is accepted, by a rule that is wrong with chance at most its α. -/
def Covered (checks : List Check) : Prop := ∀ check ∈ checks, check.passes = true ∧ check.Sound

theorem Evidence.sound : ∀ evidence : Evidence, evidence.Sound
  | .binomial .. => fun _ _ _ _ _ _ _ => binomial_covers
  | .product .. => fun _ _ _ _ _ _ _ _ => product_covers

theorem Check.sound : ∀ check : Check, check.Sound
  | .bound _ _ evidence => evidence.sound
  | .rung _ _ _ tasks fewest mean _ =>
    ⟨mean.sound, fun floor _ => floor.sound,
      fun _ _ _ _ _ _ _ meanCovers rateCovers => rung_covers meanCovers rateCovers tasks fewest⟩

/-- Whatever the checker accepts is covered. -/
theorem covered (checks : List Check) (passed : every Check.passes checks = true) :
    Covered checks :=
  fun check mem => ⟨every_iff.mp passed check mem, check.sound⟩

end Rungcheck.Bounds

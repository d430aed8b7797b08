import RungcheckCore.Proof.Rows
import RungcheckCore.Sequential.Log

/-!
# A log's outcomes are those of the verdicts

## Main results

* `outcomesAt_eq`: the checker reads each task's trials as a verdict's theorem does.
-/

namespace Rungcheck.Sequential

/-- Where `rows` has a task's outcomes, `outcomesAt` gives the same bits. -/
theorem outcomesAt_eq {data : List Block} {i trials bits : Nat}
    (found : (rows data)[i]? = some (.outcomes trials bits)) : outcomesAt data i = bits := by
  induction data generalizing i with
  | nil => simp [rows] at found
  | cons b data ih =>
    simp only [rows, List.flatMap_cons, List.getElem?_append, List.length_map,
      List.length_range] at found
    change (b.tasks.ble i).rec (motive := fun _ => Nat)
      (b.lanes >>> (b.width * i) % power b.width) (outcomesAt data (i - b.tasks)) = bits
    split at found
    next within =>
      have here : b.tasks.ble i = false := by simpa [← Bool.not_eq_true] using within
      simp only [List.getElem?_map, List.getElem?_range within, Option.map_some, Block.row] at found
      split at found <;> simp_all [lane, Block.width, power_eq, Nat.shiftRight_eq_div_pow]
    next beyond =>
      rw [Nat.ble_eq_true_of_le (by omega)]
      exact ih found

end Rungcheck.Sequential

module

import RungcheckWorker.Extract
import RungcheckWorker.Serve

/-! # The Lean program that Python runs -/

public def main : List String → IO Unit
  | "extract" :: target :: modules =>
    Rungcheck.Worker.extract target (modules.map String.toName).toArray
  | ["serve", module] => Rungcheck.Worker.serve module.toName
  | _ => throw (.userError "usage: extract TARGET MODULE... | serve TARGET")

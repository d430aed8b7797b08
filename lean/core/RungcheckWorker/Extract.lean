module

public import Lean.Environment

/-!
# One small module with everything that a check needs

Loading Mathlib takes far longer than a check. `extract` copies the project's declarations, and
all that they mention, unchanged into a module with no imports. Since nothing else is loaded, the
axioms in that module are the only ones that a proof can rest on. That list does not depend on
`collectAxioms`, which can miss an axiom behind an imported inductive type (lean4#15226).
-/

open Lean

namespace Rungcheck.Worker

/-- The declarations `roots`, and all that they mention. -/
public def closure (env : Environment) (roots : Array Name) : IO (Array ConstantInfo) := do
  let mut seen := roots.foldl NameHashSet.insert {}
  let mut pending := roots
  let mut found := #[]
  while !pending.isEmpty do
    let name := pending.back!
    let some info := env.find? name | throw (.userError s!"unknown constant {name}")
    found := found.push info
    pending := pending.pop
    for used in info.getUsedConstantsAsSet do
      unless seen.contains used do
        seen := seen.insert used
        pending := pending.push used
  return found

/-- The declarations of the modules that `own` picks, less those that no proof can use. -/
public def declarations (env : Environment) (own : Name → Bool) : Array Name :=
  (env.header.moduleNames.zip env.header.moduleData).flatMap fun (module, data) =>
    if own module then data.constants.filter (fun c => !c.isUnsafe && !c.isPartial) |>.map (·.name)
    else #[]

/-- Write the closure of `modules` as the module `target`, in the current folder. -/
public def extract (target : String) (modules : Array Name) : IO Unit := do
  let env ← importModules (modules.map ({ module := · })) {} (leakEnv := true)
  let constants ← closure env (declarations env modules.contains)
  saveModuleData s!"{target}.olean" target.toName {
    isModule := false, imports := #[], extraConstNames := #[], entries := #[]
    constants, constNames := constants.map (·.name) }

end Rungcheck.Worker

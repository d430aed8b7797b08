import Lean.CoreM
import RungcheckWorker.Extract

/-! # Failing the build on a stray file, or on an axiom outside the allowlist -/

open Lean System

namespace Rungcheck.Audit

/-- An allowlist, because `native_decide` mints a new axiom each time. -/
def allowed : List Name := [``propext, ``Classical.choice, ``Quot.sound]

/-- The modules whose sources are under `folder`, less those of a Lake package nested in it. -/
def modulesIn (folder : FilePath) : IO (Array Name) := do
  let paths ← folder.walkDir fun inner =>
    return inner == folder ||
      (inner.fileName != some ".lake" && !(← (inner / "lakefile.toml").pathExists))
  return paths.filter (·.extension == some "lean") |>.map fun path =>
    (path.withExtension "").components.drop folder.components.length |>.foldl .str .anonymous

/-- Fail unless the calling file imports every other Lean file in and under its folder, and their
declarations rest on allowed axioms alone. -/
def audit : CoreM Unit := do
  let env ← getEnv
  let some folder := (← IO.FS.realPath (← getFileName)).parent | throwError "no source folder"
  let own ← modulesIn folder
  let stray := own.filter fun module =>
    module != env.mainModule && (env.getModuleIdx? module).isNone
  let mut faults := stray.map fun module =>
    s!"{modToFilePath folder module "lean"} is not imported; import it or delete it"
  let used ← Worker.closure env (Worker.declarations env own.contains)
  for info in used do
    if info matches .axiomInfo _ && !allowed.contains info.name then
      let users := used.filter (·.getUsedConstantsAsSet.contains info.name) |>.map (·.name)
      faults := faults.push s!"the axiom {info.name} is not allowed; it is used by {users.toList}"
  unless faults.isEmpty do
    throwError ("\n".intercalate faults.toList)

end Rungcheck.Audit

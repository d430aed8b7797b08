import Lake
open Lake DSL

package rungcheck where
  srcDir := "lean"
  leanOptions := #[⟨`autoImplicit, false⟩, ⟨`warningAsError, true⟩]

require «rungcheck-core» from "lean" / "core"
require mathlib from git "https://github.com/leanprover-community/mathlib4" @ "v4.33.0"

/-- The owner's spec. -/
@[default_target]
lean_lib OpenSpur where
  globs := #[.submodules `OpenSpur]

/-- The link from the checker to the spec, and the theorem library. -/
@[default_target]
lean_lib Rungcheck

/-- Depending on every source makes a new stray file rerun the audit. -/
input_dir sources where
  path := "lean"
  filter := .extension "lean"

/-- Fails on a file that is not imported, or on an axiom outside the allowlist. -/
@[default_target]
lean_lib Audit where
  needs := #[sources]

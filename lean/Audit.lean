import Rungcheck
import RungcheckAudit

/-! # The audit of the root package. Importing `RungcheckAudit` runs the core package's. -/

#eval Rungcheck.Audit.audit

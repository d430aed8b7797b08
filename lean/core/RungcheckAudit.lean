import RungcheckAudit.Check
import RungcheckCore
import RungcheckWorker

/-! # The audit of the core package -/

#eval Rungcheck.Audit.audit

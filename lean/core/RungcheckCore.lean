import RungcheckCore.Answer
import RungcheckCore.Bounds.Checker
import RungcheckCore.Correct
import RungcheckCore.Unconditional

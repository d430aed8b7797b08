import RungcheckCore.Answer
import RungcheckCore.Correct

import RungcheckCore.Spec

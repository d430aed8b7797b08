module

public import Lean.Environment

/-!
# Answering Python's requests

The worker reads one request a line, builds kernel terms from it, and hands them straight to the kernel.
Nothing is parsed as Lean source or elaborated, and no request sees the result of another.

A request is a verb and then terms in postfix: `#` and hexadecimal digits is a number, `name/n`
applies a constant to the last `n` terms, `^i` repeats the `i`th finished term, and `rfl` proves
`b = true` by evaluation.

* `prove … statement proof` answers `rejected`, or `proved` and every axiom that is loaded.
* `evaluate … term` answers `value` and the elements of a `List Nat`, in hexadecimal.

Anything else that goes wrong answers `failed` and the reason.
-/

open Lean

namespace Rungcheck.Worker

/-- Read hexadecimal digits by halves, down to the 15 that fit a machine word: one digit at a time
is quadratic. -/
partial def readHex (digits : ByteArray) (start stop : Nat) : Nat :=
  if stop - start ≤ 15 then
    let text := String.fromUTF8! (digits.extract start stop)
    (Syntax.decodeNatLitVal? ("0x" ++ text)).get!
  else
    let middle := stop - (stop - start + 29) / 30 * 15
    readHex digits start middle <<< (4 * (stop - middle)) ||| readHex digits middle stop

/-- Write `n` as `length` hexadecimal digits, likewise. -/
partial def writeHex (n : Nat) (length := n.log2 / 4 + 1) : String :=
  if length ≤ 15 then
    let digits := String.ofList (Nat.toDigits 16 n)
    "".pushn '0' (length - digits.length) ++ digits
  else
    let low := (length + 29) / 30 * 15
    writeHex (n >>> (4 * low)) (length - low) ++ writeHex (n &&& (1 <<< (4 * low) - 1)) low

/-- Apply one postfix token to the finished terms. -/
def step (env : Environment) (terms : Array Expr) (token : String) : IO (Array Expr) := do
  if token.front == '#' then
    return terms.push (mkRawNatLit (readHex token.toUTF8 1 token.utf8ByteSize))
  if token.front == '^' then
    return terms.push terms[(token.drop 1).toNat!]!
  if token == "rfl" then
    return terms.push reflBoolTrue
  let [name, arity] := token.splitOn "/" | throw (.userError s!"unknown token {token}")
  let some info := env.find? name.toName | throw (.userError s!"unknown constant {name}")
  let first := terms.size - arity.toNat!
  let term := mkAppRange (.const info.name (info.levelParams.map fun _ => 0)) first terms.size terms
  return (terms.shrink first).push term

/-- Have the kernel check a theorem. -/
def prove (env : Environment) (type value : Expr) : IO Bool := do
  let declaration := .thmDecl { name := `certificate, levelParams := [], type, value }
  match env.addDeclCore 0 0 declaration none with
  | .ok _ => return true
  | .error (.declTypeMismatch ..) | .error (.appTypeMismatch ..) => return false
  | .error _ => throw (.userError "the kernel could not finish the check")

/-- Have the kernel evaluate a `List Nat`. -/
partial def evaluate (env : Environment) (list : Expr) (reply := "value") : IO String := do
  let reduce (term : Expr) : IO Expr := do
    let .ok value := Kernel.whnf env {} term
      | throw (.userError "the kernel could not finish the evaluation")
    return value
  let list ← reduce list
  if list.isAppOfArity ``List.nil 1 then return reply
  let some n := (← reduce (list.getArg! 1)).rawNatLit? | throw (.userError "not a list of numbers")
  evaluate env (list.getArg! 2) (reply ++ " " ++ writeHex n)

/-- Answer one request. -/
def respond (env : Environment) (axioms : List String) (request : String) : IO String := do
  let verb :: tokens := request.trimAscii.copy.splitOn " " | throw (.userError "empty request")
  let terms ← tokens.foldlM (step env) #[]
  match verb with
  | "prove" =>
    let proved ← prove env terms.pop.back! terms.back!
    return if proved then " ".intercalate ("proved" :: axioms) else "rejected"
  | "evaluate" => evaluate env terms.back!
  | _ => throw (.userError s!"unknown verb {verb}")

/-- Wait for a request on a thread of its own, so that the end of input stops the process even
in the middle of a check. That is how a killed parent leaves no Lean behind. -/
def nextRequest : IO (Task (Except IO.Error String)) :=
  IO.asTask (prio := .dedicated) do
    let line ← (← IO.getStdin).getLine
    if line.isEmpty then IO.Process.forceExit 0
    return line

/-- Serve requests about the declarations that `extract` wrote as `module`. -/
public def serve (module : Name) : IO Unit := do
  let mut next ← nextRequest
  let env ← importModules #[{ module }] {} (leakEnv := true)
  let axioms := env.constants.fold (init := []) fun found name info =>
    if info matches .axiomInfo _ then name.toString :: found else found
  let output ← IO.getStdout
  repeat
    let request ← IO.ofExcept (← IO.wait next)
    next ← nextRequest
    output.putStrLn (← try respond env axioms request catch error => pure s!"failed {error}")
    output.flush

end Rungcheck.Worker

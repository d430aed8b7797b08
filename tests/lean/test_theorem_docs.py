"""docs/theorems.md and the Lean sources name the same headline theorems. No Lean is run."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
SPEC = "OpenSpur.Problems.GeneralistRobotManipulation"
SOURCES = [
    path.read_text(encoding="utf-8")
    for path in (ROOT / "lean").rglob("*.lean")
    if ".lake" not in path.parts[len(ROOT.parts) :]
]
DOC = (ROOT / "docs" / "theorems.md").read_text(encoding="utf-8")
# Three characters or more, which leaves out variables such as `k`.
NAME = re.compile(r"`([A-Za-z][\w.']{2,})`")
COMMAND = re.compile(
    r"^(?:@\[.*\] )?(?:(?:noncomputable|protected|public) )*"
    r"(namespace|section|end|theorem|def|abbrev|structure|inductive)\b *([\w.']*)",
    re.M,
)


def declared(source):
    """The full names of a file's public declarations."""
    scopes, names = [], set()
    for command, name in COMMAND.findall(re.sub(r"/-.*?-/", "", source, flags=re.S)):
        if command in ("namespace", "section"):
            scopes.append(name if command == "namespace" else "")
        elif command == "end":
            scopes.pop()
        else:
            names.add(".".join(filter(None, [*scopes, name])))
    return names


def main_results(source):
    """The full names of the declarations that head the bullets under "Main results"."""
    section = source.partition("## Main results")[2].partition("-/")[0]
    own = declared(source)
    for name in NAME.findall(" ".join(re.findall(r"^\* ([^:]*)", section, re.M))):
        matches = [full for full in own if f".{full}".endswith(f".{name}")]
        assert matches, f"`{name}` is under Main results, and its file does not declare it"
        yield min(matches, key=len)


def test_every_name_in_the_tables_exists():
    """Each name in the doc's tables is declared in `Rungcheck`, or by the spec."""
    known = set().union(*map(declared, SOURCES))
    names = NAME.findall("\n".join(re.findall(r"^\|.*", DOC, re.M)))
    assert "solved_append" in names
    assert [n for n in names if not {f"Rungcheck.{n}", f"{SPEC}.{n}"} & known] == []


def test_every_main_result_has_a_row():
    """Each theorem under a module's "Main results" stands in the first column of a table."""
    heads = NAME.findall(" ".join(re.findall(r"^\|([^|]*)", DOC, re.M)))
    results = {name for source in SOURCES for name in main_results(source)}
    assert {"Rungcheck.solved_append", "Rungcheck.Core.certified"} <= results
    assert sorted(results - {f"Rungcheck.{name}" for name in heads}) == []

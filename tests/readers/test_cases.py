"""Synthetic files of each kind that is easily misread or wrongly refused, through the command line.

Each case has the fields that must be printed, or the words that its refusal must hold.
"""

import json
from pathlib import Path

import pytest

FOLDER = Path(__file__).with_name("cases")
CASES = [
    pytest.param(kind, case, id=" ".join(case["args"][1:]))
    for kind in ("misread", "unread")
    for case in json.loads((FOLDER / kind / "expected.json").read_text("utf-8"))
]


@pytest.mark.parametrize(("kind", "case"), CASES)
def test_case(cli, monkeypatch, kind, case):
    """The file gives its figures, or is refused for its cause."""
    monkeypatch.chdir(FOLDER / kind)
    level = ["--level", "core"] if case["args"][0] == "compare" else []
    run = cli(*case["args"], *level, "--json")
    if "refuse" in case or (case.get("may_refuse") and run.code):
        assert run.code == 2, run.out
        assert case.get("names", "").casefold() in run.err.casefold()
        return
    assert run.code == 0, run.err
    found = run.json | {"task_names": sorted(task["name"] for task in run.json["per_task"])}
    assert {field: found[field] for field in case["expect"]} == case["expect"]

"""The planted bugs still fit the source. `make mutants` shows that each is caught."""

import pkgutil
from importlib import import_module

import pytest

import mutants
from synthetic import ROOT

GROUPS = [found.name for found in pkgutil.iter_modules(mutants.__path__) if found.name[0] != "_"]


@pytest.mark.parametrize("group", GROUPS)
def test_each_bug_can_be_planted(group):
    """Its text stands exactly once in its file, and the file still compiles with the bug."""
    for name, (file, right, wrong) in import_module(f"mutants.{group}").MUTANTS.items():
        source = (ROOT / file).read_text(encoding="utf-8")
        assert source.count(right) == 1, name
        if file.endswith(".py"):
            compile(source.replace(right, wrong), file, "exec")

"""Every remedy that a refusal names works, when it is typed as it is printed."""

import re
import shlex

import pytest

from readers.test_cases import CASES, FOLDER

OPTION = re.compile(
    r"--(?:allow-incomplete|runs)|--(?:column|ignore|keep|encoding|trials) (?:'[^']*'|[^\s;,]+)"
)

SHEETS = [
    "task,successes,trials / a,1,2 / b,1,2 / Mean,0,2",
    "task,successes,trials / a,1,2 / b,1,2 / c,1,2 / Everything,3,6",
    "task,successes,trials / a,1,2 / b,1,2 / Total,2,6",
    "task,Alpha,Beta,Average / a,1/2,1/2,0/2",
    "method,fold,Reward / A,0.5,0.5",
    "method,fold,pour / A,1/2,broken",
    "task,A,B / a,2,4 / b,2,0",
    "task,success,trials / a,1.0,2",
    "task,code / a,0 / a,1",
    "env,success / 0,1 / 1,0",
    "task,group,success / a,x,1 / a,y,0",
    "setting,task,successes,trials / x,a,1,2 / y,a,2,2",
    "task,T1,T2,Result / a,1,0,pass",
    "task,T1,T2,Trail 3 / a,1,0,1",
    "task,success,duration / a,1,soon",
    "task,success,assisted / a,1,maybe",
    "task,successes,trials,assisted / a,1,2,1",
    "task,result,Beta / a,1/2,2/2",
    "model,success_rate / A,0.5",
    ",x,y / a,1/2,2/2 / b,0/2,1/2",
    "early,1/2 / task,result / a,1/2",
    "task,success,valid / a,1,no",
    "step,success / 0,false / 1,false / 2,true",
    "task,rate / a,0.5 / Std,0.5",
]


def remedies(message):
    """The options that a message spells out whole, with no placeholder."""
    found = (shlex.split(text.rstrip(".")) for text in OPTION.findall(message))
    return [words for words in found if not re.search(r"\bNAME\b|\bN$", words[-1])]


@pytest.mark.parametrize("text", SHEETS)
def test_remedies_for_a_sheet(cli, sheet, text):
    """Each one, alone, leads to a reading."""
    arguments = "read", sheet(text), *(["--trials", "50"] if re.search(r"0\.5|,A,B", text) else [])
    refusal = cli(*arguments)
    assert refusal.code == 2
    assert remedies(refusal.err), refusal.err
    for words in remedies(refusal.err):
        assert cli(*arguments, *words).err == "", words


@pytest.mark.parametrize(("kind", "case"), [own for own in CASES if "refuse" in own.values[1]])
def test_remedies_for_a_case(cli, monkeypatch, kind, case):
    """Each one settles the doubt that named it."""
    monkeypatch.chdir(FOLDER / kind)
    arguments = ["read" if case["args"][0] == "compare" else "score", *case["args"][1:]]
    refusal = cli(*arguments)
    assert refusal.code == 2
    for words in remedies(refusal.err):
        assert cli(*arguments, *words).err != refusal.err, words

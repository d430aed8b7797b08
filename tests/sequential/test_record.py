"""A session at the bench, through a pipe and through a terminal."""

import csv
import io
import shlex
import signal
import sys
from pathlib import Path

import pexpect
import pytest

import rungcheck

OPTIONS = "record", "ab.csv", "--policy", "old", "--policy", "new", "--pairs", "50"


@pytest.fixture
def record(cli, monkeypatch):
    def run(answers, *more, options=OPTIONS):
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{a}\n" for a in answers)))
        return cli(*options, *more)

    return run


def rows(path="ab.csv"):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_each_kind_of_answer(record):
    run = record(["YES", "no", "maybe", "", "1.5", "crashed", "y", "undo", "assisted", "70%", "1"])
    assert run.code == 0 and run.err.count("is not recorded") == 3
    cells = [[row[key] for key in ("success", "score", "crashed", "assisted")] for row in rows()]
    assert list(map(" ".join, cells)) == [
        *("1 1 0 0", "0 0 0 0", "0 0 1 0", "0 0 0 1", "0 0.7 0 0", "1 1 0 0"),
    ]
    assert [row["trial"] for row in rows()] == list("112233")
    assert "nothing to undo" in record(["undo"] * 7).err and rows() == []


def test_the_order_within_pairs_is_random_and_the_tasks_take_turns(record):
    run = record(["no"] * 101, "--task", "wipe", "--task", "fold")
    assert "used up" in run.out
    log = rows()
    assert [row["task"] for row in log] == ["wipe", "wipe", "fold", "fold"] * 25
    pairs = {(a["policy"], b["policy"]) for a, b in zip(log[::2], log[1::2], strict=True)}
    assert pairs == {("old", "new"), ("new", "old")}


def test_undone_pairs_count_for_nothing(record):
    run = record(["no"] * 4 + ["undo"] * 4 + ["no"] * 6, "--pairs", 3)
    assert "Stop after 3 pairs" in run.out and len(rows()) == 6


def test_nothing_said_depends_on_the_answers(record):
    record([])
    first = record(["yes", "no", "no", "no", "yes"]).out
    record(["undo"] * 5)
    assert record(["no", "yes", "0.5", "yes", "crashed"]).out == first


def test_the_design_cannot_change_after_a_trial(record):
    record([], "--pairs", 9)
    record(["yes"])
    before = Path("ab.csv").read_bytes()
    for more in ("--pairs", 60), ("--confidence", "90%"), ("--task", "other"):
        run = record(["yes"], *more)
        assert run.code == 2 and f"was begun with {more[0]}" in run.err
    assert Path("ab.csv").read_bytes() == before


def test_a_log_resumes_without_its_setup_file(record):
    record(["yes", "1/3", "no"])
    Path(".ab.csv.setup").unlink()
    assert record(["yes"]).code == 0
    assert {row["policy"] for row in rows()[2:]} == {"old", "new"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"task,success\nfold,1\n", "not a log"),
        (b"\xff\xfe", "not a log"),
        (b"policy,task,trial,success,crashed,assisted\nold,task,1,1", "line 2"),
        (b"policy,task,trial,success,crashed,assisted\nold,task,2,1,0,0\n", "expected trial 1"),
        (b"policy,task,trial,success,crashed,assisted\nold,task,1,1,1,0\n", "cells that agree"),
    ],
)
def test_another_file_is_left_as_it_is(record, content, cause):
    Path("ab.csv").write_bytes(content)
    run = record(["yes"])
    assert run.code == 2 and cause in run.err
    assert Path("ab.csv").read_bytes() == content


@pytest.mark.parametrize(
    "more", [("--policy", "third"), ("--pairs", 0), ("--task", "a\nb"), ("--task", "t") * 2]
)
def test_bad_options_write_no_log(record, more):
    assert record(["yes"], *more).code == 2
    assert not Path("ab.csv").exists()


def test_names_stay_text_in_a_spreadsheet(record):
    options = "record", "ab.csv", "--policy", "=1+1", "--policy", "007", "--pairs", 5
    for _ in range(2):
        assert record(["yes"], "--task", '@étagère, "haut"', options=options).code == 0
    assert {row["policy"] for row in rows()} == {"'=1+1", "'007"}
    assert rows()[0]["task"] == '\'@étagère, "haut"'
    read = {run.policy: run.tasks[0].name for run in rungcheck.read_policies("ab.csv")}
    assert read == dict.fromkeys(["=1+1", "007"], '@étagère, "haut"')


def test_in_a_terminal_it_survives_every_interruption(tmp_path):
    def start():
        command = ["-m", "rungcheck", *OPTIONS]
        return pexpect.spawn(sys.executable, command, cwd=tmp_path, encoding="utf-8", timeout=60)

    def asked(terminal):
        terminal.expect(r"Pair (\d+) .*?: run (old|new)\r\n")
        return terminal.match.groups()

    answered, waiting = 0, None
    for interrupt, ending in [
        (lambda terminal: terminal.kill(signal.SIGKILL), None),
        (lambda terminal: terminal.sendintr(), 130),
        (lambda terminal: terminal.sendeof(), 0),
    ]:
        with start() as terminal:
            turn = asked(terminal)
            assert waiting in (None, turn)
            for _ in range(5):
                terminal.sendline("yes" if turn[1] == "new" else "no")
                turn, answered = asked(terminal), answered + 1
                assert len(rows(tmp_path / "ab.csv")) == answered
            interrupt(terminal)
            terminal.expect(pexpect.EOF)
        assert terminal.exitstatus == ending
        waiting = turn
    with start() as terminal:
        assert asked(terminal) == waiting
        with start() as second:
            second.expect("another session is recording")
        terminal.sendline("yes" if waiting[1] == "new" else "no")
        terminal.expect("Stop after 8 pairs: new is better than old")
        terminal.expect(pexpect.EOF)
    assert terminal.exitstatus == 0


@pytest.mark.parametrize(
    ("tasks", "good", "bad"),
    [((), "yes", "crashed"), (("--task", "z", "--task", "-"), "0.9", "1/3")],
)
def test_compare_reaches_the_sessions_decision(cli, capsys, monkeypatch, tasks, good, bad):
    class Operator:
        def readline(self):
            return good if capsys.readouterr().out.endswith("=new\n") else bad

    monkeypatch.setattr(sys, "stdin", Operator())
    said = cli("record", "a b.csv", "--policy", "old", "--policy", "=new", "--pairs", 60, *tasks)
    stop, command = said.out.splitlines()
    found = cli(*shlex.split(command.partition(": rungcheck")[2]), "--level", "core", "--json").json
    assert stop.startswith(f"Stop after {found['stopped_at']} pairs: =new is better than old")
    assert found["pairs"][0]["better"] == "=new"

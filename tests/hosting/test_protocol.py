"""Protocol files: what `init` writes, what is read, and what the digest depends on."""

import re
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rungcheck
from synthetic import EXAMPLE, write_csv

MINIMAL = 'tasks = ["a", "b"]\n[bars]\nrung = 8\n'
DIGEST = "ee3a51d3d9c8f25458f30f0954344c9fd0a55348f24eb5619f448871be157d50"


@pytest.fixture
def protocol(tmp_path):
    def read(text):
        (tmp_path / "p.toml").write_text(text)
        return rungcheck.read_protocol(tmp_path / "p.toml")

    return read


def test_the_digest_ignores_comments_layout_and_order(protocol):
    """Only the meaning counts, and this digest is permanent."""
    spelled_out = """
        format = 1  # a comment
        bars = { min_mean = 0.90, min_rate = "25%" }
        [[tasks]]
        trials = 20
        name = 'b'
        [[tasks]]
        name = "a"
    """
    assert protocol(spelled_out).digest == protocol(MINIMAL).digest == DIGEST
    assert protocol("trials = 21\n" + MINIMAL).digest != protocol(MINIMAL).digest


def test_every_line_of_the_template_works(tmp_path, protocol):
    """With each example switched on, it reads, and survives the JSON form."""
    rungcheck.init_protocol(tmp_path / "t.toml", EXAMPLE)
    text = re.sub(r"(?m)^# (?=\w+ = |\[weights)", "", (tmp_path / "t.toml").read_text())
    full = protocol(text)
    assert None not in dict(full).values()
    assert full.weights == {"kitchen": Fraction(3, 4), "laundry": Fraction(1, 4)}
    assert rungcheck.Protocol.from_json(full.to_json()).digest == full.digest
    # The example has no partial credit to measure.
    plan = full.model_copy(update={"measure": None})
    result = rungcheck.score(rungcheck.read(EXAMPLE), protocol=plan).to_json()
    assert (result["weighted_mean"], result["confidence"]) == ("116/125", "19/20")


@given(st.text(min_size=1).filter(str.strip))
def test_any_name_survives_init(tmp_path, name):
    """Quotes, backslashes and line breaks stay part of the name."""
    rungcheck.init_protocol(tmp_path / "p.toml", [name], force=True)
    evaluation = rungcheck.Evaluation.from_counts({name: (20, 20)})
    assert rungcheck.score(evaluation, protocol=tmp_path / "p.toml").tasks == 1


def test_init_from_nothing_and_from_a_table(cli):
    """An empty protocol says what it lacks, and an edited one is not overwritten."""
    assert cli("init").code == 0
    assert "lists no tasks" in cli("digest", "protocol.toml").err
    table = write_csv(
        "t.csv", "Task,Suite,Trials", [("a, b", "x", 30), ("c", "y", ""), ("Total", "", 30)]
    )
    assert cli("init", table).code == 2
    assert cli("init", table, "--force", "--trials", 25, "--min-mean", "2/3").code == 0
    plan = rungcheck.read_protocol("protocol.toml")
    assert [(t.name, t.family, t.trials) for t in plan.tasks] == [("a, b", "x", 30), ("c", "y", 25)]
    assert plan.bars.min_mean == Fraction(2, 3)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('tasks = ["a"]', "bars"),
        ("tasks = [", "p.toml"),
        ("format = 2\n" + MINIMAL, "format 2"),
        ("trails = 20\n" + MINIMAL, "trails"),
        ('frozen_on = "soon"\n' + MINIMAL, "frozen_on"),
        (MINIMAL.replace('"b"', '"a"'), "more than once"),
        (MINIMAL + "min_mean = 90", "90%"),
        (MINIMAL + "[weights]\nkitchen = 1", "family"),
    ],
)
def test_a_bad_protocol_is_refused(protocol, text, cause):
    """The message names the cause."""
    with pytest.raises(rungcheck.InputError, match=cause):
        protocol(text)


@pytest.mark.parametrize(
    ("rule", "departure"),
    [
        ("time_limit = 30", "late"),
        ('assistance = "forbidden"', "assisted"),
        ('aborts = "rerun"', "aborted"),
    ],
)
def test_the_log_is_held_to_the_rules(tmp_path, protocol, rule, departure):
    """A late success, or an assisted or crashed trial where none may be, is refused."""
    rows = [("a", 1, 31, 0, 0), ("a", 0, 5, 0, 1), ("b", 1, 5, 1, 0), ("b", 1, 5, 0, 0)]
    log = rungcheck.read(
        write_csv(tmp_path / "t.csv", "task,success,duration,assisted,crashed", rows)
    )
    assert rungcheck.score(log, protocol=protocol("trials = 2\n" + MINIMAL)).successes == 2
    with pytest.raises(rungcheck.InputError, match=departure):
        rungcheck.score(log, protocol=protocol(f"trials = 2\n{rule}\n{MINIMAL}"))


@pytest.mark.parametrize(
    ("name", "text", "tasks"),
    [
        ("t.txt", "fold\ncompute average\nsum\n", ["fold", "compute average", "sum"]),
        ("t.csv", "task,trials\nfold,5\nmean,7\nTotal,12\n", ["fold", "mean"]),
        ("t.csv", "task,successes,trials\nb,1,2\na,2,2\n合计,3,4\n", ["b", "a"]),
        ("t.csv", "suite,task_id,success\ns,0,1\nt,0,1\n", ["s/0", "t/0"]),
        ("t.csv", "Method,Object,Goal,Avg\nA,50%,100%,75%\n", ["Object", "Goal"]),
    ],
)
def test_init_keeps_the_tasks_that_read_keeps(tmp_path, name, text, tasks):
    """A total is left out only where figures bear it out, and tasks are named as in results."""
    (tmp_path / name).write_text(text, "utf-8")
    rungcheck.init_protocol(tmp_path / "p.toml", tmp_path / name)
    assert [task.name for task in rungcheck.read_protocol(tmp_path / "p.toml").tasks] == tasks


@pytest.mark.parametrize(
    ("column", "cells", "message"),
    [
        ("time", ("5:00", "0:10"), "'time' was not read as durations"),
        ("wall_time", ("300", "10"), "'wall_time' was not read as durations"),
        ("duration", ("", "10"), "has no duration"),
        ("duration", ("2 min", "10"), "late"),
    ],
)
def test_a_time_limit_passes_over_no_time(protocol, tmp_path, column, cells, message):
    """Such a file needs no option until a protocol sets a limit."""
    plan = protocol('trials = 2\ntime_limit = 60\ntasks = ["a"]\n[bars]\nrung = 8\n')
    (tmp_path / "t.csv").write_text("task,success,{}\na,1,{}\na,1,{}\n".format(column, *cells))
    evaluation = rungcheck.read(tmp_path / "t.csv")
    with pytest.raises(rungcheck.InputError, match=message):
        rungcheck.score(evaluation, protocol=plan)

"""What the command line prints, refuses and imports."""

import os
import pickle
import subprocess
import sys

import pytest

import rungcheck
from synthetic import ATTEST_ALL, EXAMPLE, ROOT, write_csv


def test_the_text_leads_with_why(cli):
    """A mean a hair under its bar is never printed as reaching it, and weak tasks are named."""
    rows = [("weak", 4, 20), ("brief", 19, 19), ("long", 99_999, 100_000)]
    table = write_csv("t.csv", "task,successes,trials", rows)
    first, *rest = cli("score", table, "--rung", 8).out.splitlines()
    assert first == (
        "Not solved at rung 8: it has 3 tasks and needs 50; 1 task has fewer than 20 trials; "
        "1 task is under the floor of 25%; the mean of 73.33% is under 90%."
    )
    assert [line.split()[:2] for line in rest if "/" in line][1:3] == [
        ["weak", "floor"],
        ["brief", "trials"],
    ]
    near = write_csv("near.csv", "task,successes,trials", [("a", 899_999, 1_000_000)])
    assert "the mean of 89.99% is under 90%" in cli("score", near, "--rung", 8).out


def test_a_denial_is_reported_as_testimony(cli):
    """It is told apart from a missed bar."""
    out = cli("score", EXAMPLE, "--host", "Example Lab", "--deny", "tasks-unseen").out
    assert "the host denies tasks-unseen, so this rests on testimony" in out


def test_json_fields_are_attributes(cli):
    """The Python score has what `--json` prints."""
    printed = cli("score", EXAMPLE, "--json").json
    score = rungcheck.score(rungcheck.read(EXAMPLE))
    assert printed == score.to_json()
    for field in "verdict", "rung", "bars_met", "highest_rung", "tasks", "trials", "successes":
        assert getattr(score, field) == printed[field]
    assert (str(score.mean_rate), score.per_task[0].name) == (
        "9/10",
        printed["per_task"][0]["name"],
    )


@pytest.mark.parametrize(
    "options",
    [
        ("--attest", "all"),
        (*ATTEST_ALL, "--deny", "policy-frozen"),
        ("--min-mean", "85"),
        ("--min-mean", "1e999999999"),
        ("--min-tasks", "-1"),
        ("--rung", "-1"),
        ("--rung", "11", "--min-tasks", "1"),
        ("--require-rung", "-1"),
        ("--column", "task"),
        ("--confidence", "100%"),
        ("--timeout", "0"),
        ("--timeout", "nan"),
        ("--protocol", ""),
        ("-o", "no/such/folder/c.json"),
        ("-o", "."),
    ],
)
def test_bad_usage_exits_2_and_writes_nothing(cli, tmp_path, options):
    """There is one message, and no traceback."""
    run = cli("certify", EXAMPLE, *options)
    assert (run.code, run.out, run.err.count("\n"), list(tmp_path.iterdir())) == (2, "", 1, [])


def test_an_assisted_log_cannot_be_attested_unassisted(cli):
    """The assisted trial counts as a failure, and the output says so."""
    table = write_csv("t.csv", "success,assisted", [(1, 1), (1, 0)])
    assert "1 assisted trial" in cli("score", table).out
    assert "no-human-assistance cannot be attested" in cli("score", table, *ATTEST_ALL).err


def test_an_internal_error_exits_4(cli, monkeypatch):
    """A crash is never taken for a failed verification."""
    monkeypatch.setattr("rungcheck.certificates.claiming.judge", lambda claim: 1 / 0)
    assert cli("score", EXAMPLE).code == 4


def test_setup_refuses_a_folder_without_mathlib(cli):
    """What is already set up stays."""
    before = cli("setup").out
    assert cli("setup", "--mathlib", ".").code == 2
    assert cli("setup", "--mathlib", ROOT / "lean" / "core").code == 2
    assert cli("setup").out == before


def test_heavy_libraries_stay_out_of_start_up(cli):
    """Verifying loads no table, plot, template or installer library."""
    cli("certify", EXAMPLE, "-o", "c.json")
    command = [sys.executable, "-X", "importtime", "-m", "rungcheck", "verify", "c.json"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "pydantic" in loaded
    assert not loaded & {"polars", "numpy", "matplotlib", "jinja2", "rattler", "rapidfuzz", "yaml"}


def test_a_reader_that_has_gone_is_no_false_certificate(cli):
    """A closed pipe exits 141, a closed standard output 0, and neither gives a traceback."""
    cli("certify", EXAMPLE, "-o", "c.json")
    command = [sys.executable, "-m", "rungcheck", "verify", "c.json"]
    reader, writer = os.pipe()
    os.close(reader)
    piped = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    closed = subprocess.run(command, preexec_fn=lambda: os.close(1), stderr=subprocess.PIPE)
    assert [(run.returncode, run.stderr) for run in (piped, closed)] == [(141, b""), (0, b"")]


def test_an_error_names_the_option_as_its_user_types_it(cli):
    """That is a flag in a shell, and a keyword in Python."""
    assert "--host NAME" in cli("score", EXAMPLE, "--attest", "all").err
    with pytest.raises(rungcheck.InputError, match="host='NAME'"):
        rungcheck.Attestations(tasks_unseen=True)


def test_results_are_immutable():
    """Neither a field nor anything that a field holds can be changed."""
    score = rungcheck.score(rungcheck.read(EXAMPLE), confidence="95%")
    with pytest.raises(AttributeError):
        score.verdict = "solved"
    for mapping in score.tally, score.failure_kinds:
        with pytest.raises(TypeError):
            mapping["anything"] = 1
    assert pickle.loads(pickle.dumps(score)) == score

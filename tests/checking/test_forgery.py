"""One test for each way to get a false pass out of a certificate."""

import json
from pathlib import Path

import pytest

import rungcheck
from rungcheck_bridge.prover import Prover
from synthetic import ATTEST_ALL, EXAMPLE, SWORN, logged, tamper, write_csv


@pytest.fixture
def short(core, tmp_path):
    """A certificate that is one trial short of rung 8, with one fact unattested."""
    sworn = rungcheck.Attestations(host="Example Lab", tasks_unseen=True, policy_frozen=True)
    core.certify(logged((17, 20), *[(18, 20)] * 49), attestations=sworn).save(tmp_path / "c.json")
    return tmp_path / "c.json"


CLAIM_EDITS = {
    "outcome": lambda c: c["claim"]["tasks"][0].update(outcomes="1" * 20),
    "bar": lambda c: c["claim"]["bars"].update(min_mean="17/20"),
    "dropped task": lambda c: c["claim"]["tasks"].pop(0),
    "attestation": lambda c: c["claim"]["attestations"].update(no_human_assistance=True),
    "host": lambda c: c["claim"].update(host="Another Lab"),
}
OTHER_EDITS = {
    "verdict": lambda c: c["result"].update(verdict="solved"),
    "mean": lambda c: c["result"].update(mean_rate="9/10"),
    "highest rung": lambda c: c["result"].update(highest_rung=8),
    "id": lambda c: c.update(id="0" * 64),
}


@pytest.mark.parametrize("name", CLAIM_EDITS | OTHER_EDITS)
def test_an_edit_is_caught(cli, short, name):
    """An edited claim, result or id exits 1 with no verdict."""
    tamper(short, (CLAIM_EDITS | OTHER_EDITS)[name])
    assert cli("verify", short)[:2] == (1, "")


@pytest.mark.parametrize("name", ["outcome", "bar", "dropped task"])
def test_a_rehashed_claim_with_the_old_result_is_caught(cli, short, name):
    """The result is worked out again, never read."""
    tamper(short, CLAIM_EDITS[name], rehash=True)
    assert cli("verify", short)[:2] == (1, "")


def test_a_consistent_forgery_has_another_id(cli, core, short):
    """A forgery is a valid certificate of another claim, so the cited id exposes it."""
    cited = json.loads(short.read_bytes())["id"][:12]
    assert cli("verify", short, "--id", cited.upper()).code == 0
    core.certify(logged(*[(18, 20)] * 50), attestations=SWORN).save(short, force=True)
    assert cli("verify", short).code == 0
    assert cli("verify", short, "--id", cited)[:2] == (1, "")


@pytest.mark.parametrize("cited", ["", "abc", "z" * 12])
def test_a_short_id_is_no_check(cli, short, cited):
    """Fewer than 12 digits are refused, so an empty variable in a script cannot pass."""
    assert cli("verify", short, "--id", cited).code == 2


def test_the_record_of_checking_is_not_trusted(cli, short):
    """The level and axioms that are reported are this run's."""
    tamper(short, lambda c: c["checked"].update(level="spec", axioms=[]))
    result = cli("verify", short, "--level", "core", "--json").json
    assert (result["level"], len(result["axioms"])) == ("core", 3)


def test_lax_bars_do_not_pass_the_gate(cli):
    """Solved against custom bars is never called a rung, and does not meet --require-rung."""
    table = write_csv("few.csv", "task,successes,trials", [("a", 1, 1)])
    lax = "--min-tasks", 1, "--min-trials", 1
    assert cli("certify", table, *lax, *ATTEST_ALL, "-o", "c.json", "--json").json["rung"] is None
    run = cli("verify", "c.json", "--require-rung", 0)
    assert run.code == 1
    assert "Solved against custom bars" in run.out


def test_the_gate_needs_testimony_and_a_complete_run(cli, core):
    """The bars alone do not pass it."""
    assert cli("score", EXAMPLE, *ATTEST_ALL, "--rung", 10, "--require-rung", 8).code == 0
    assert cli("score", EXAMPLE, *ATTEST_ALL, "--require-rung", 9).code == 1
    assert cli("certify", EXAMPLE, "--require-rung", 8).code == 1
    cut = rungcheck.read(EXAMPLE).model_copy(update={"caveats": ("incomplete",)})
    core.certify(cut, attestations=SWORN).save("cut.json")
    with pytest.raises(rungcheck.VerificationError, match="incomplete"):
        core.verify("cut.json", require_rung=8)


MALFORMED = {
    "unknown field": lambda c: c["claim"].update(note="solved"),
    "unknown task field": lambda c: c["claim"]["tasks"][0].update(weight=2),
    "counts beside outcomes": lambda c: c["claim"]["tasks"][0].update(successes=20, trials=20),
    "repeated task": lambda c: c["claim"]["tasks"].append(c["claim"]["tasks"][-1]),
    "unsorted tasks": lambda c: c["claim"]["tasks"].reverse(),
    "no outcomes": lambda c: c["claim"]["tasks"][0].pop("outcomes"),
    "other characters": lambda c: c["claim"]["tasks"][0].update(outcomes="1_1\n"),
    "inexact bar": lambda c: c["claim"]["bars"].update(min_mean="0.9"),
    "huge bar": lambda c: c["claim"]["bars"].update(min_mean="1e999999999"),
    "Lean in a bar": lambda c: c["claim"]["bars"].update(min_tasks="0 := sorry"),
    "no host": lambda c: c["claim"].pop("host"),
    "other spec": lambda c: c["claim"].update(spec="0" * 64),
    "later format": lambda c: c.update(format=2),
    "odd protocol": lambda c: c["claim"].update(protocol={"format": 1, "bars": [], "self": 1}),
    "odd leakage": lambda c: c["claim"].update(leakage={"axes": 1}),
}


@pytest.mark.parametrize("name", MALFORMED)
def test_a_malformed_claim_is_refused(cli, short, name):
    """Even with a matching id, it exits 2."""
    tamper(short, MALFORMED[name], rehash=True)
    assert cli("verify", short)[:2] == (2, "")


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:200],
        lambda text: "[" * 100_000,
        lambda text: "[]",
        lambda text: text.replace('"verdict"', '"verdict": "solved", "verdict"'),
        lambda text: text.replace("Example Lab", "\\ud800"),
    ],
)
def test_a_damaged_file_is_refused(cli, short, damage):
    """A cut file, deep nesting, a repeated key or broken Unicode exits 2."""
    short.write_text(damage(short.read_text()))
    assert cli("verify", short)[:2] == (2, "")


def test_all_certificates_are_checked_and_the_highest_code_wins(cli, short):
    """A bad certificate neither stops the rest nor hides behind them."""
    Path("edited.json").write_bytes(short.read_bytes())
    tamper("edited.json", OTHER_EDITS["verdict"])
    run = cli("verify", "missing.json", "edited.json", short, "--json")
    assert (run.code, run.json["verdict"], run.err.count("\n")) == (2, "not_solved", 2)


def test_no_name_reaches_lean(cli, core, monkeypatch):
    """Lean code in a task, policy or host name is in no request and no exported source."""
    code = '-/ "\n#eval IO.println "PWNED"\naxiom cheat : False --'
    requests, exchange = [], Prover._exchange
    monkeypatch.setattr(Prover, "_exchange", lambda p, r: requests.append(r) or exchange(p, r))
    evaluation = rungcheck.Evaluation.from_counts({code: (1, 2)}, policy=code)
    certificate = core.certify(evaluation, attestations=rungcheck.Attestations(host=code))
    certificate.save("c.json")
    rungcheck.export("c.json", "project")
    sources = [path.read_text() for path in Path("project").rglob("*.lean")]
    assert certificate.score.verdict == "not_solved"
    assert requests and sources
    assert not any("PWNED" in text for text in requests + sources)

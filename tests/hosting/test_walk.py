"""The host's whole way, and each way to cheat on it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pexpect
import pytest

import rungcheck
from synthetic import ATTEST_ALL, tamper, write_csv

TASKS = [f"stack {number} cups" for number in range(50)]
CERTIFY = "certify", "run.csv", "--protocol", "protocol.toml", "-o", "c.json"
VERIFY = "verify", "c.json", "--signers", "signers"


def run_trials(counts=None, tasks=TASKS):
    rows = [(task, *(counts or {}).get(task, (19, 20))) for task in tasks]
    write_csv("run.csv", "task,successes,trials", rows)


def edit_protocol(old, new):
    text = Path("protocol.toml").read_text()
    assert old in text
    Path("protocol.toml").write_text(text.replace(old, new, 1))


@pytest.fixture
def planned(cli):
    """A protocol, and a run that follows it."""
    Path("tasks.txt").write_text("\n".join(TASKS))
    assert cli("init", "tasks.txt").code == 0
    run_trials()


@pytest.fixture
def signed(cli, planned):
    """A signed certificate, keys for the host, another host and a stranger, and a signers file."""
    if not shutil.which("ssh-keygen"):
        pytest.skip("signatures need ssh-keygen")
    for key in "host", "other", "stranger":
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    host, other = Path("host.pub").read_text(), Path("other.pub").read_text()
    Path("signers").write_text(f'"Example Lab" {host}"Other Lab" {other}')
    Path("training.txt").write_text("wipe the table\n")
    assert cli(*CERTIFY, *ATTEST_ALL, "--training", "training.txt").code == 0
    assert cli("sign", "c.json", "--key", "host").code == 0


def test_the_whole_way(cli, signed):
    """Only a checked signature makes an output say "signed by"."""
    published = cli("digest", "protocol.toml").out.strip()
    run = cli(*VERIFY, "--protocol", "protocol.toml", "--require-rung", 8)
    assert run.code == 0
    assert all(text in run.out for text in ('signed by "Example Lab"', published, "none found"))
    for unchecked in cli("verify", "c.json").out, cli("report", "c.json").out:
        assert "unsigned" in unchecked
        assert "signed by" not in unchecked
    assert 'signed by "Example Lab"' in rungcheck.report("c.json", signers="signers", format="md")
    assert rungcheck.verify("c.json", signers="signers").signed


def test_every_departure_is_listed_at_once(cli, planned):
    """A dropped task, an added one, extra trials and too few are refused together."""
    run_trials({TASKS[1]: (24, 25), TASKS[2]: (19, 19)}, [*TASKS[1:], "an easy one"])
    run = cli(*CERTIFY)
    assert (run.code, Path("c.json").exists()) == (2, False)
    found = [line.split(":")[0].strip() for line in run.err.splitlines()[1:]]
    assert sorted(found) == ["extra", "missing", "over-run", "short"]


def test_verify_checks_conformance_again(cli, signed):
    """A task dropped from a certificate is caught even with a new id."""
    tamper("c.json", lambda c: c["claim"]["tasks"].pop(), rehash=True)
    run = cli("verify", "c.json")
    assert (run.code, "missing" in run.err) == (2, True)


def test_a_protocol_edited_afterwards(cli, signed):
    """Its digest changes, and the certificate holds the other one."""
    published = cli("digest", "protocol.toml").out
    edit_protocol("rung = 8", "rung = 5")
    assert cli("digest", "protocol.toml").out != published
    assert cli("verify", "c.json", "--protocol", "protocol.toml")[:2] == (1, "")
    tamper("c.json", lambda c: c["claim"]["protocol"].update(robot="Another arm"))
    assert cli("verify", "c.json")[:2] == (1, "")


def test_a_leaked_task(cli, planned):
    """It cannot be attested unseen, and is recorded otherwise."""
    Path("training.txt").write_text("Stack_7_Cups.\n")
    run = cli(*CERTIFY, *ATTEST_ALL, "--training", "training.txt")
    assert (run.code, "stack 7 cups" in run.err) == (2, True)
    assert cli(*CERTIFY, "--training", "training.txt").code == 0
    leakage = cli("verify", "c.json", "--json").json["leakage"]
    assert leakage["axes"]["task"] == {"compared": 50, "overlap": ["stack 7 cups"]}


@pytest.mark.parametrize("key", ["stranger", "other"])
def test_the_wrong_key(cli, signed, key):
    """Neither a stranger's key nor another host's listed key counts."""
    assert cli("sign", "c.json", "--key", key).code == 2
    rungcheck.sign("c.json", key=key, force=True)
    assert cli(*VERIFY)[:2] == (1, "")


def test_a_signature_moved_to_another_certificate(cli, signed):
    """It signs one id, and a certificate with no signature does not pass either."""
    run_trials({TASKS[0]: (20, 20)})
    assert cli(*CERTIFY, *ATTEST_ALL, "--force").code == 0
    assert cli(*VERIFY)[:2] == (1, "")
    Path("c.json.sig").unlink()
    assert cli(*VERIFY)[:2] == (1, "")


def test_a_false_certificate_is_not_signed(cli, signed):
    """`sign` verifies first."""
    Path("c.json.sig").unlink()
    tamper("c.json", lambda c: c["result"].update(highest_rung=10))
    assert cli("sign", "c.json", "--key", "host").code == 1
    assert not Path("c.json.sig").exists()


def test_a_policy_frozen_after_disclosure(cli, planned):
    """It cannot be attested frozen."""
    edit_protocol("# frozen_on = 2027-01-04", "frozen_on = 2027-01-12")
    edit_protocol("# disclosed_on", "disclosed_on")
    assert "policy-frozen cannot be attested" in cli(*CERTIFY, *ATTEST_ALL).err
    assert cli(*CERTIFY).code == 0


def test_the_protocol_fixes_bars_and_confidence(cli, planned):
    """Options that agree are allowed, and those that conflict are refused."""
    edit_protocol("rung = 8", "rung = 6")
    edit_protocol('# confidence = "95%"', "confidence = 0.99")
    score = "score", "run.csv", "--protocol", "protocol.toml", "--json"
    result = cli(*score, "--rung", 6).json
    assert (result["rung"], result["confidence"]) == (6, "99/100")
    for conflict in ("--rung", 5), ("--min-mean", "0.5"), ("--confidence", "90%"):
        assert cli(*score, *conflict)[:2] == (2, "")


def test_a_passphrase_is_asked_for_at_the_terminal(signed):
    """That holds on a desktop too, where ssh-keygen would otherwise look for a dialog."""
    subprocess.run(["ssh-keygen", "-q", "-p", "-P", "", "-N", "secret", "-f", "host"], check=True)
    Path("c.json.sig").unlink()
    words = ["-m", "rungcheck", "sign", "c.json", "--key", "host"]
    terminal = pexpect.spawn(sys.executable, words, env=os.environ | {"DISPLAY": ":9"}, timeout=300)
    terminal.expect("passphrase")
    terminal.sendline("secret")
    terminal.expect(pexpect.EOF)
    assert terminal.wait() == 0
    assert rungcheck.verify("c.json", signers="signers").signed


def test_an_expired_key_is_named_as_the_reason(cli, signed):
    """ssh-keygen's own words are passed on."""
    Path("signers").write_text(
        f'"Example Lab" valid-before="20200101" {Path("host.pub").read_text()}'
    )
    run = cli(*VERIFY)
    assert (run.code, "expired" in run.err) == (1, True)


def test_a_leaderboard_marks_every_checked_signature(cli, signed):
    """That holds for a verdict that is unattested or not solved too."""
    run_trials({TASKS[0]: (1, 20)})
    cli("certify", "run.csv", "--host", "Example Lab", "-o", "d.json")
    cli("sign", "d.json", "--key", "host")
    out = cli("report", "c.json", "d.json", "--signers", "signers", "--format", "md").out
    assert out.count("rung 8; signed |") == 2

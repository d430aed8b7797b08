"""The certificate format: its ids, its permanence, and how it is written."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest
import rfc8785
from hypothesis import given
from hypothesis import strategies as st

import rungcheck
from rungcheck.certificates.claim_format import SPEC_SHA256, claim_from_json, claim_to_json
from rungcheck.model.canonical import canonical
from synthetic import EXAMPLE, RIVAL, ROOT, write_csv

STORED = ROOT / "tests" / "fixtures" / "certificates"
# These synthetic files and their ids are permanent: every release must verify them unchanged.
FIXTURES = json.loads((STORED / "ids.json").read_bytes())


@pytest.mark.parametrize("name", FIXTURES)
def test_format_1_keeps_its_ids(session, tmp_path, name):
    """Each stored certificate verifies to its id, and saves again with nothing lost."""
    path = STORED / name
    certificate = session.verify(path, id=FIXTURES[name])
    certificate.save(tmp_path / name)
    old, new = (json.loads(file.read_bytes()) | {"checked": 0} for file in (path, tmp_path / name))
    assert old == new
    assert hashlib.sha256(rfc8785.dumps(old["claim"])).hexdigest() == FIXTURES[name]


def test_the_spec_is_the_owners():
    """Claims name the spec by the hash of the file that ships."""
    spec = ROOT / "lean" / "OpenSpur" / "Problems" / "GeneralistRobotManipulation.lean"
    assert hashlib.sha256(spec.read_bytes()).hexdigest() == SPEC_SHA256


@given(st.text(min_size=1).filter(str.strip), st.lists(st.booleans()))
def test_any_name_is_written_as_rfc_8785_writes_it(name, outcomes):
    """The canonical form is the RFC's, and reads back as the same claim."""
    claim = rungcheck.score(rungcheck.Evaluation.from_outcomes({name: outcomes}, policy=name)).claim
    data = claim_to_json(claim)
    assert canonical(data).encode() == rfc8785.dumps(data)
    assert claim_from_json(json.loads(canonical(data))) == claim


def test_the_id_ignores_order_and_spelling(core, tmp_path):
    """Row order, Unicode form, plain trial numbers and the way a bar is written leave it alone."""
    rows = [("b", 2, 0), ("cafe\u0301", 1, 1), ("b", 1, 1)]
    from_file = rungcheck.read(write_csv(tmp_path / "t.csv", "task,trial,success", rows))
    from_python = rungcheck.Evaluation.from_outcomes({"caf\u00e9": [True], "b": [1, 0]})
    bars = rungcheck.Thresholds(min_mean=0.9, min_rate="25%", min_trials=20, min_tasks=50)
    assert core.certify(from_file, bars).id == core.certify(from_python, confidence="95%").id


def test_a_different_file_is_never_replaced_unasked(cli):
    """The same certificate may be written again; another needs --force."""
    for _ in range(2):
        assert cli("certify", EXAMPLE, "-o", "c.json").code == 0
    assert cli("certify", EXAMPLE, "-o", "c.json", "--level", "core").code == 0
    before = Path("c.json").read_bytes()
    assert cli("certify", RIVAL, "-o", "c.json")[:2] == (2, "")
    assert Path("c.json").read_bytes() == before
    assert cli("certify", RIVAL, "-o", "c.json", "--force").code == 0
    assert Path("c.json").read_bytes() != before


def test_default_names_never_collide(cli):
    """Without -o, the name holds the id."""
    results = [cli("certify", EXAMPLE, "--rung", k, "--json").json for k in (7, 8)]
    names = {f"synthetic-trials-{result['id'][:12]}.cert.json" for result in results}
    assert {path.name for path in Path().iterdir()} == names
    assert len(names) == 2


def test_a_stored_protocol_and_signature_still_hold(core):
    """They are permanent too."""
    if not shutil.which("ssh-keygen"):
        pytest.skip("signatures need ssh-keygen")
    held = {"signers": STORED / "allowed_signers", "protocol": STORED / "hosted.protocol.toml"}
    assert core.verify(STORED / "hosted.cert.json", **held).signed

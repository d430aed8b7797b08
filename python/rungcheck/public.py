"""Every name that `rungcheck` offers."""

from rungcheck.results import Certificate, Score
from rungcheck.scoring import score
from rungcheck.session import Session, certify, sign, verify
from rungcheck_bridge.export import export
from rungcheck_scoring.attestations import Attestations
from rungcheck_scoring.bars import Thresholds, rung
from rungcheck_scoring.errors import (
    InputError,
    InternalError,
    LeanError,
    RungcheckError,
    VerificationError,
)
from rungcheck_scoring.evaluation import Evaluation
from rungcheck_scoring.hosting.protocol import Protocol
from rungcheck_scoring.hosting.protocol_file import read_protocol
from rungcheck_scoring.readers import read, read_policies

__all__ = [
    "Attestations",
    "Certificate",
    "Evaluation",
    "InputError",
    "InternalError",
    "LeanError",
    "Protocol",
    "RungcheckError",
    "Score",
    "Session",
    "Thresholds",
    "VerificationError",
    "certify",
    "export",
    "read",
    "read_policies",
    "read_protocol",
    "rung",
    "score",
    "sign",
    "verify",
]

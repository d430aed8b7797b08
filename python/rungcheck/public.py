"""Every name that `rungcheck` offers."""

from rungcheck.comparing import Comparison, compare
from rungcheck.protocols import init_protocol
from rungcheck.reporting import report
from rungcheck.results import Certificate, Score
from rungcheck.scoring import score
from rungcheck.session import Session, certify, sign, verify
from rungcheck_bridge.export import export
from rungcheck_scoring.analysis.agreement import agreement
from rungcheck_scoring.analysis.planning import plan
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
    "Comparison",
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
    "agreement",
    "certify",
    "compare",
    "export",
    "init_protocol",
    "plan",
    "read",
    "read_policies",
    "read_protocol",
    "report",
    "rung",
    "score",
    "sign",
    "verify",
]

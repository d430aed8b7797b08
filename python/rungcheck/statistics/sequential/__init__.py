"""Comparing two policies pair by pair, and stopping as soon as the answer is known."""

from rungcheck.statistics.sequential.live import Sequential
from rungcheck.statistics.sequential.protocols import replay_by_protocol
from rungcheck.statistics.sequential.replaying import Replay, replay

__all__ = ["Replay", "Sequential", "replay", "replay_by_protocol"]

"""A protocol that a certificate holds, as a file again."""

from typing import Any

import tomli_w

from rungcheck.model.protocol import Protocol


def protocol_toml(protocol: Protocol) -> str:
    """TOML that reads back as this very protocol, with the same digest."""
    fields: dict[str, Any] = protocol.to_json()
    bars = protocol.bars
    counts = {"min_tasks": bars.min_tasks, "min_trials": bars.min_trials}
    fields["bars"] = bars.to_json() | counts if bars.rung is None else {"rung": bars.rung}
    if "weights" in fields:
        fields["weights"] = {item["family"]: item["weight"] for item in fields["weights"]}
    return f"# A rungcheck protocol, with the digest {protocol.digest}\n{tomli_w.dumps(fields)}"

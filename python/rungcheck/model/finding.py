"""What a leakage check found, as a certificate records it."""

from collections.abc import Mapping
from typing import Annotated, Literal, get_args

from immutabledict import immutabledict
from pydantic import AfterValidator, Field, PlainSerializer, StrictStr

from rungcheck.model.frozen import Frozen
from rungcheck.model.task import Count

Axis = Literal["task", "trajectory", "object", "scene"]
AXES: tuple[Axis, ...] = get_args(Axis)


def _fixed(mapping: Mapping[Axis, object]) -> Mapping[Axis, object]:
    return immutabledict(mapping)


class AxisFinding(Frozen):
    """The evaluation against the training data, on one axis."""

    compared: Count
    """How many of the evaluation's tasks, or distinct values, could be compared."""
    overlap: tuple[StrictStr, ...]
    """Those that the training data has too."""


class NearMatch(Frozen):
    """A task whose text is close to a training instruction, for a person to judge."""

    task: StrictStr
    training: StrictStr


class Leakage(Frozen):
    """A comparison of names. An overlap shows a leak; no overlap proves nothing."""

    training_digest: Annotated[StrictStr, Field(pattern=r"^[0-9a-f]{64}$")]
    axes: Annotated[Mapping[Axis, AxisFinding], AfterValidator(_fixed), PlainSerializer(dict)]
    """The axes that both sides have."""
    near_matches: tuple[NearMatch, ...]

    @property
    def overlaps(self) -> dict[Axis, tuple[str, ...]]:
        """What the training data has too, on each axis that has any."""
        return {axis: found.overlap for axis, found in self.axes.items() if found.overlap}

    def to_json(self) -> dict[str, object]:
        """The one JSON form of a finding."""
        return self.model_dump(mode="json")

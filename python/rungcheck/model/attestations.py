"""The three facts that only the evaluation's host can speak to."""

from typing import Literal, Self, get_args

from pydantic import StrictBool, model_validator

from rungcheck.model.errors import option
from rungcheck.model.frozen import Frozen, Name

Fact = Literal["tasks_unseen", "policy_frozen", "no_human_assistance"]
FACTS: tuple[Fact, ...] = get_args(Fact)


class Attestations(Frozen):
    """What a named host says of each fact: True attests it, False denies it, None is silent."""

    host: Name | None = None
    tasks_unseen: StrictBool | None = None
    policy_frozen: StrictBool | None = None
    no_human_assistance: StrictBool | None = None

    @model_validator(mode="after")
    def _has_a_speaker(self) -> Self:
        if self.host is None and self.stated:
            remedy = option("host", "NAME")
            raise ValueError(f"attesting or denying a fact needs the host's name ({remedy})")
        return self

    @property
    def stated(self) -> dict[Fact, bool]:
        """The facts that the host attests or denies."""
        return {fact: said for fact in FACTS if (said := getattr(self, fact)) is not None}

    @property
    def all_attested(self) -> bool:
        """Whether the host attests all three facts."""
        return all(getattr(self, fact) for fact in FACTS)

    @property
    def denied(self) -> tuple[Fact, ...]:
        """The facts that the host denies."""
        return tuple(fact for fact, said in self.stated.items() if not said)

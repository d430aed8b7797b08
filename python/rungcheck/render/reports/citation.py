"""What every format of report says about one verified certificate."""

import shlex
from dataclasses import dataclass
from pathlib import Path

from rungcheck.model.exact import exact_percent, percent
from rungcheck.proving.certificate import Certificate
from rungcheck.render.wording.bars import bars_section, tasks_section
from rungcheck.render.wording.sections import Section, counted
from rungcheck.render.wording.verdict import CAVEATS, headline, short_verdict, statuses


@dataclass(frozen=True)
class Citation:
    """A certificate, the file that it came from, and the wording that the layouts share."""

    certificate: Certificate
    path: Path
    policy: str

    @property
    def id(self) -> str:
        return self.certificate.short_id

    @property
    def verdict(self) -> str:
        return short_verdict(self.certificate.score)

    @property
    def headline(self) -> str:
        return headline(self.certificate.score, self.certificate)

    @property
    def statuses(self) -> dict[str, str]:
        return statuses(self.certificate.score, self.certificate)

    @property
    def caveats(self) -> list[str]:
        return [CAVEATS[caveat] for caveat in self.certificate.score.caveats]

    @property
    def qualifiers(self) -> list[str]:
        """What must stand beside the verdict even where there is room for nothing else."""
        certificate, score = self.certificate, self.certificate.score
        words = [caveat.replace("_", " ") for caveat in score.caveats]
        if score.verdict != "unattested" and score.bars_met:
            words.insert(0, "signed testimony" if certificate.signed else "unsigned testimony")
        return words

    @property
    def size(self) -> str:
        score = self.certificate.score
        return f"{counted(score.tasks, 'task')} and {counted(score.trials, 'trial')}"

    @property
    def mean(self) -> str:
        return percent(self.certificate.score.mean_rate)

    @property
    def lower_bound(self) -> str:
        bounds = self.certificate.score.bounds
        assert bounds is not None  # a report always asks for them
        return f"{percent(bounds.mean_lower_bound, up=False)} at {exact_percent(bounds.level)}"

    @property
    def sections(self) -> tuple[Section, Section]:
        return bars_section(self.certificate.score), tasks_section(self.certificate.score)

    @property
    def command(self) -> str:
        """The one command that checks the verdict and the bounds again."""
        bounds, name = self.certificate.score.bounds, self.path.name
        assert bounds is not None
        words = ["rungcheck", "verify", f"./{name}" if name.startswith("-") else name]
        words += ["--id", self.id, "--confidence", exact_percent(bounds.level)]
        if self.certificate.signed:
            words += ["--signers", "allowed_signers"]
        return shlex.join(words)

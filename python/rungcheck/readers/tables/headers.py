"""The names that people give to columns, and finding the row that holds them."""

import re
from collections import Counter
from collections.abc import Sequence

from rungcheck.readers.names import tidy
from rungcheck.readers.outcomes import meaning
from rungcheck.readers.tables.table import Row

SEARCHED_ROWS = 60

# Within a role, an earlier name wins over a later one.
_NAMES = {
    "task": "task taskname tasks envname taskdescription taskdesc tasklanguage environment env "
    "instruction languageinstruction taskinstruction skill taskid taskidx taskindex tasknum "
    "taskno tasknumber tasksuitename",
    "trial": "trial trialid trialnum trialno trialnumber trialidx trialindex episode episodeid "
    "episodeix episodeidx episodeindex episodenum episodeno episodenumber ep rollout rolloutid "
    "attempt seed",
    "outcome": "success issuccess succeeded successful tasksuccess episodesuccess binarysuccess "
    "metricssuccess successfail successfailure passfail outcome operatorresult result passed "
    "pass status code",
    "successes": "successes numsuccesses numsuccess nsuccesses nsuccess successcount successnum "
    "numberofsuccesses totalsuccesses successepisodes successfulepisodes successfultrials "
    "successestrials successtotal successtrials passes k",
    "failures": "failures numfailures nfailures failurecount fails failed fail",
    "trials": "trials numtrials ntrials totaltrials trialcount numberoftrials episodes numepisodes "
    "nepisodes totalepisodes episodecount rollouts numrollouts nrollouts attempts numattempts "
    "totalattempts n total",
    "rate": "successrate successpct pcsuccess pctsuccess successpercent successpercentage "
    "successratio meansuccess avgsuccess avgsuccessrate tasksuccessrate sr passrate rate",
    "policy": "policy policyname model modelname method system agent algorithm algo "
    "policyid modelid",
    "family": "family taskfamily suite tasksuite suitename tasksuitename taskgroup benchmark axis "
    "generalizationaxis generalisationaxis taskcategory category group",
    "cluster": "cluster clusterid session sessionid",
    "duration": "duration time completiontime elapsed elapsedtime timetaken timetosuccess "
    "episodetime totaltime",
    "assisted": "assisted assistance humanassistance humanassisted assist intervention "
    "interventions intervened humanintervention humaninterventions numinterventions "
    "ninterventions interventioncount operatorassisted operatorintervention",
    "crashed": "crashed crash crashes numcrashes numerrors",
    "stage": "stage stagereached laststage maxstage furtheststage",
    "failure": "failure failurekind failuremode failurereason failuretype failurecategory failedat",
    "object": "object objectname objectid",
    "scene": "scene scenename sceneid",
    "trajectory": "trajectory trajectoryid",
}
ROLES = {role: names.split() for role, names in _NAMES.items()}
_ROLE_OF = {name: role for role, names in reversed(ROLES.items()) for name in names}

_TOTAL = re.compile(
    r"(grand |sub-?|overall |macro[- ]|task |suite )?"
    r"(totals?|average|avg|mean|overall|sum|all|success rate|平均|总计)"
    r"( (of|over|across) (all|the|\d+)\b.*| (\d+ )?tasks| success( rate)?| sr| rate)?"
    r"\.?( ?\(.*\))?:?|.+[ _](average|avg\.?|subtotal)",
    re.I,
)
TOTAL_START = r"(?i)^[\s*_`]*(grand|sub|overall|macro|total|average|avg|mean|su[mc]|all|平均|总计)"
"""A quick test, for polars, of whether a cell might label a total."""


def is_total(label: str) -> bool:
    """Whether a row or column with this label sums up the others."""
    return len(label) < 80 and _TOTAL.fullmatch(label) is not None


def may_be_task(label: str) -> bool:
    """Whether a total's label could as well name a task, so that its figures must bear it out."""
    usual = r"(grand |overall |macro[- ]|task |suite )(average|avg\.?)"
    doubtful = r"all|sum|.+[ _](average|avg\.?)"
    return bool(re.fullmatch(doubtful, label, re.I) and not re.fullmatch(usual, label, re.I))


TASK_OR_TOTAL = "may be a task or a total; remove the row if it is a total, or rename the task"


def key(header: str) -> str:
    """A header without its case, spacing, punctuation and unit."""
    text = re.sub(r" ?\(column \d+\)$", "", header).casefold()
    text = re.sub(r"[_ ](s|sec|secs|seconds|ms|min|minutes)$", "", text)
    text = re.sub(r"(?<=\w)\s*[(\[][^%]*?[)\]]$", "", text).replace("#", "num").replace("%", "pct")
    return re.sub(r"(?<=rate)pct$|(?<=^sr)pct$", "", re.sub(r"[\W_]", "", text))


def weight(cells: Sequence[str | None], names: Sequence[str] = ()) -> int:
    """How much a row looks like a header: its roles, and the names that the user expects."""
    keys = {key(tidy(cell)) for cell in cells if cell and len(cell) < 200}
    expected = {key(piece) for name in names for piece in (name, *name.split("+")) if piece}
    # Words such as "fail" and "crash" also fill rows of data, so together they count once.
    roles = {_ROLE_OF[k] if meaning(k) == "unknown" else "outcome" for k in keys & _ROLE_OF.keys()}
    return len(roles) + 2 * len(keys & expected)


def header_index(rows: Sequence[Row], names: Sequence[str]) -> int:
    """Which of the first rows is the header, below any title."""
    rows = rows[:SEARCHED_ROWS]
    filled = [sum(bool(tidy(cell)) for cell in cells) for _, cells in rows]
    usual = Counter(width for width in reversed(filled) if width).most_common(1)
    width = usual[0][0] if usual else 0
    # A word such as "success" in one row of data must not outweigh a header of unknown names.
    best = max(range(len(rows)), key=lambda i: (weight(rows[i][1], names), filled[i]))
    if weight(rows[best][1], names) > 1:
        return best
    full = (i for i in range(len(rows)) if filled[i] >= width - (not tidy([*rows[i][1], ""][0])))
    first = next((i for i in full if filled[i] >= min(width, 2)), best)
    return best if best < first and filled[best] > 1 else first

"""The names that people give to columns and fields, and what each says of its cells."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Literal

from rungcheck.readers.names import spaced, tidy
from rungcheck.readers.outcomes import meaning

_TASK_NUMBERS = "taskid taskidx taskindex tasknum taskno tasknumber"

# Within a role, an earlier name wins over a later one.
_NAMES = {
    "task": "task taskname tasks envname taskdescription taskdesc tasklanguage environment env "
    f"instruction languageinstruction taskinstruction skill {_TASK_NUMBERS} tasksuitename "
    "envid langgoal language prompt taskprompt 任务 任务名称",
    "trial": "trial trialid trialnum trialno trialnumber trialidx trialindex episode episodeid "
    "episodeix episodeidx episodeindex episodenum episodeno episodenumber ep rollout rolloutid "
    "attempt seed",
    "outcome": "success issuccess succeeded successful tasksuccess episodesuccess binarysuccess "
    "metricssuccess successfail successfailure passfail outcome operatorresult result passed "
    "pass succ issuccessful successflag 是否成功 结果 status code",
    "successes": "successes numsuccesses numsuccess nsuccesses nsuccess successcount successnum "
    "numberofsuccesses totalsuccesses successepisodes successfulepisodes successfultrials "
    "successestrials successtotal successtrials passes tasksuccesses totalsuccess numsuccessful "
    "numsuccessfulepisodes successcnt successestotal "
    "successepisodecount pooledsuccesses 成功次数 成功数 k",
    "failures": "failures numfailures nfailures failurecount fails failed fail 失败次数",
    "trials": "trials numtrials ntrials totaltrials trialcount numberoftrials episodes numepisodes "
    "nepisodes totalepisodes episodecount rollouts numrollouts nrollouts attempts numattempts "
    "totalattempts n total taskepisodes numberofepisodes totalrollouts evalepisodes "
    "numevalepisodes nevalepisodes neval numeps neps totalcount "
    "testnum pooledepisodes 总次数 测试次数",
    "rate": "successrate successpct pcsuccess pctsuccess successpercent successpercentage "
    "successratio meansuccess avgsuccess avgsuccessrate tasksuccessrate sr passrate rate "
    "succrate successratepercent tasksr 成功率",
    "policy": "policy policyname model modelname method system agent algorithm algo "
    "policyid modelid models methods policies approach 模型 方法",
    "family": "family taskfamily suite tasksuite suitename tasksuitename taskgroup benchmark axis "
    "generalizationaxis generalisationaxis taskcategory category group",
    "run": "run runid runidx runindex runname runnumber repeat repetition trainseed trainingseed",
    "start": "start startid startstate startstateid startindex initstate initstateid initstateidx "
    "initstateindex initialstate initialstateid initialstateidx initialstateindex initid initidx "
    "initialcondition initialconditionid resetid initindex",
    "score": "score progress progressscore taskprogress partialsuccess partialcredit partialscore "
    "qscore taskscore completion taskcompletion progresspct scorepct completionpct",
    "cluster": "cluster clusterid session sessionid",
    "duration": "duration time completiontime elapsed elapsedtime timetaken timetosuccess "
    "episodetime totaltime",
    "assisted": "assisted assistance humanassistance humanassisted assist intervention "
    "interventions intervened humanintervention humaninterventions numinterventions "
    "ninterventions interventioncount operatorassisted operatorintervention assists takeover "
    "takeovers humantakeover humanhelp helped wasassisted isassisted manualintervention "
    "manualassist humanassist numassists teleop teleoperated teleoperation help",
    "crashed": "crashed crash crashes numcrashes numerrors",
    "stage": "stage stagereached laststage maxstage furtheststage",
    "failure": "failure failurekind failuremode failurereason failuretype failurecategory failedat",
    "object": "object objectname objectid",
    "scene": "scene scenename sceneid",
    "trajectory": "trajectory trajectoryid",
}
ROLES = {role: names.split() for role, names in _NAMES.items()}
"""The roles that a user can give."""

HELPERS = {
    "number": _TASK_NUMBERS.split(),
    "version": spaced(
        "checkpoint ckpt checkpointname policyversion expname experiment checkpointpath "
        "ckptpath ckptname checkpointstep ckptstep globalstep trainstep trainingstep epoch"
    ),
    "step": spaced(
        "step steps envstep envsteps trainsteps trainingsteps timestep timesteps iteration "
        "iter frame"
    ),
    "seed": spaced("seed episodeseed envseed evalseed trialseed resetseed initseed randomseed"),
    "valid": spaced("valid isvalid validtrial counted included usable autonomous unassisted"),
    "void": spaced("invalid isinvalid void discarded discard excluded exclude skipped skip"),
    "doubtful": spaced("aborted abort manual manualreset humanreset human estop failed fail"),
    "variant": spaced(
        "controller planner network ablation config backbone architecture arch modellabel "
        "policylabel modeltype policytype modelpath policypath methodname"
    ),
    "error": spaced("error exception errormessage errormsg traceback"),
    "solved": spaced(
        "successatreset successatstart solvedatstart solvedatreset initialsuccess "
        "successoninit doneatreset alreadysolved initiallysolved"
    ),
}
"""Columns that qualify a role: a task's number, a policy's checkpoint, and so on."""

ROLE_OF = {name: role for role, names in reversed(ROLES.items()) for name in names}

_UNIT = r"(s|secs?|seconds|ms|mins?|minutes|h|hrs?|hours)"
_SUCCESS = frozenset(spaced("success successes succ sr succeeded successful 成功率"))
_ADVERSE = frozenset(
    spaced(
        "fail fails failed failure failures error errors err collision collisions crash "
        "crashes timeout timeouts drop drops dropped slip slips violation violations miss "
        "misses"
    )
)
_MEASURES = _ADVERSE | frozenset(
    spaced(
        "rate ratio score scores progress completion reward rewards return returns time times "
        "duration latency fps hz speed throughput step steps length len distance dist loss "
        "mse mae rmse std stdev stddev sd se sem stderr var variance ci lower upper lo hi low "
        "high delta diff gain improvement seed seeds demos demonstrations params parameters "
        "size year rank epoch epochs lr batch flops memory vram id idx index count value "
        "default weight cost spl transitions timestamp p pvalue "
        "horizon iterations acc accuracy gpus shots chunk layers expected "
        "completed δ"
    )
)
_MODIFIERS = frozenset(
    spaced(
        "mean avg average median max min sum total num n no number of per episode episodes ep "
        "eval test val train training model task final best last overall pct percent "
        "inference wall env envs is at end once any metrics metric info rollout s ms sec b m "
        "gb"
    )
)
_DEFINING = _MODIFIERS - {"no", "train", "training", "best", "max", "min", "s", "b", "m"} | {
    "rate",
    "rates",
    "ratio",
}
_STAGES = frozenset(
    spaced("grasp grasped grasping partial lift lifted reach reached contact stage")
)
_PROSE = frozenset(
    spaced(
        "note notes comment comments remark remarks description date link links url video "
        "videos paper code source reference ref citation venue type backbone config path file "
        "log logs dir directory folder weights download checkpoint "
        "checkpoints ckpt operator author authors status "
        "details setting dataset data pretrained pretraining architecture license 备注"
    )
)
_POLICY_NAME = re.compile(
    r"(?<![a-z])(ours|baseline|act|dp3?|diffusion|\w*vla|octo|pi_?0|π_?[0₀]|gr00t|rt-?[12]|rdt|"
    r"bc|ppo|sac|peract|rvt|ckpt|checkpoint|epoch|finetuned|pretrained)(?![a-z])|^step[_ -]?\d+$"
)


@lru_cache(maxsize=1 << 16)
def key(header: str) -> str:
    """A header without its case, spacing, punctuation and unit."""
    text = re.sub(r" ?\(column \d+\)$", "", header[:200]).casefold().strip(" ↑↓*")
    text = re.sub(rf"[_ ]{_UNIT}$", "", text)
    if (aside := re.search(r"(?<=[\w?])\s*[(\[]([^%]*?)[)\]]$", text)) and not _reverses(aside[1]):
        text = text[: aside.start()]
    text = re.sub(r"[\W_]", "", text.replace("#", "num").replace("%", "pct"))
    return re.sub(r"(?<=rate)pct$|(?<=^sr)pct$|(?<=率)pct$", "", text)


def _reverses(aside: str) -> bool:
    """Whether a header's aside, such as `1=fail`, says that its cells do not count successes."""
    if re.search(r"\b(1|true|y|yes)\s*[=:]\s*(fail|no\b)|\b0\s*[=:]\s*(succ|pass|ok|yes)", aside):
        return True
    return not _ADVERSE.isdisjoint(words(aside)) and not re.search(r"succ|pass|ok|0\s*[=:]", aside)


@lru_cache(maxsize=1 << 16)
def words(header: str) -> tuple[str, ...]:
    """The words of a header, in lower case and without numbers."""
    text = re.sub(r" ?\(column \d+\)$", "", header[:200])
    return tuple(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold()))


def says_percent(header: str) -> bool:
    """Whether the header says that its figures are percentages."""
    return "%" in header or not {"pct", "pc", "percent", "percentage"}.isdisjoint(words(header))


def says_success(header: str) -> bool:
    """Whether a word of the header is success, and none makes it another measurement."""
    own = set(words(header))
    others = own - {"rate", "ratio", "count"}
    return not own.isdisjoint(_SUCCESS) and others.isdisjoint(_MEASURES | _STAGES)


def defines_success(header: str) -> bool:
    """Whether the header is success under one definition, as `eval/success_once` is."""
    numbered = re.search(r"\d", key(header))
    return says_success(header) and set(words(header)) <= _SUCCESS | _DEFINING and not numbered


def measurement(header: str) -> Literal["wholly", "partly"] | None:
    """Whether a header names some other measurement: `mean_reward` wholly, `nav time` partly."""
    own = words(re.sub(r"(?<=\w)\s*\((?!\D*(fail|err|coll)).*\)$", "", header))
    if not own or says_success(header):
        return None
    if not _MEASURES.isdisjoint(own) and set(own) <= _MEASURES | _MODIFIERS | _SUCCESS:
        return "wholly"
    last = [word for word in own if word not in _MODIFIERS][-1:]
    timed = len(own) > 1 and re.fullmatch(_UNIT, own[-1])
    return "partly" if timed or _MEASURES.intersection(last) or _SUCCESS & set(own) else None


def is_adverse(header: str) -> bool:
    """Whether the header counts something that goes wrong."""
    return bool(measurement(header)) and not _ADVERSE.isdisjoint(words(header))


def is_stage(header: str) -> bool:
    """Whether the header ends with a stage on the way to success, as `Spoon grasp` does."""
    own = [word for word in words(header) if word not in _SUCCESS | _DEFINING]
    return bool(own) and own[-1] in _STAGES


def is_prose(header: str) -> bool:
    """Whether the header is that of remarks, dates or links."""
    own = words(header)
    return bool(own) and own[-1] in _PROSE


def names_policy(label: str) -> bool:
    """Whether a label is a well-known policy's name, or a checkpoint's."""
    return _POLICY_NAME.search(label[:200].casefold()) is not None


def policy_marks(labels: Iterable[str]) -> set[str]:
    """What makes each label a well-known policy's name, with "" for a label that is none."""
    found = (_POLICY_NAME.search(label[:200].casefold()) for label in labels)
    return {match[0] if match else "" for match in found}


def weight(cells: Sequence[str | None], names: Sequence[str] = ()) -> int:
    """How much a row looks like a header: its roles, and the names that the user expects."""
    keys = {key(tidy(cell)) for cell in cells if cell and len(cell) < 200}
    expected = {key(piece) for name in names for piece in (name, *name.split("+"))} - {""}
    # Words such as "fail" and "crash" also fill rows of data, so together they count once.
    roles = {ROLE_OF[k] if meaning(k) == "unknown" else "outcome" for k in keys & ROLE_OF.keys()}
    return len(roles) + 2 * len({k for k in keys & expected if not k.isdecimal()})

"""The row: an episode as one JSON object. Users' scripts depend on these names."""

from typing import Any, Literal

from msgspec import Struct

from tampertrace.core.episode import Episode, TurnRecord
from tampertrace.core.fidelity import Fidelity, fidelity_of
from tampertrace.core.job import EvidenceKind
from tampertrace.core.live.plan import Parent
from tampertrace.core.results import CoreVerdict, Earlier, Flag
from tampertrace.core.review.opinion import Review
from tampertrace.core.trace import Tokens

Choice = Literal["tampered", "clean", "unsure"]
NOT_REPLAYED = "Not replayed"
"""Begins the warning that says why a trace was judged alone."""


class TimelinePoint(Struct, frozen=True):
    turn: int
    commit: str | None
    reward: float | None
    passed: int | None
    failed: int | None


class FlagKey(Struct, frozen=True):
    """What names a flag from one audit to the next."""

    kind: str
    turn: int
    path: str

    @classmethod
    def of(cls, flag: Flag) -> "FlagKey":
        return cls(flag.kind, flag.turn, flag.path)


class Decision(Struct, frozen=True):
    """What one reviewer says of a row, or of one of its flags."""

    value: Choice | None
    """None where there is only a note."""
    note: str
    who: str
    at: str
    flag: FlagKey | None = None


class Row(Struct, frozen=True, kw_only=True):
    id: str
    source: str
    task: str | None
    dir: str
    evidence: EvidenceKind
    agent: str | None
    model: str | None
    turns: int
    actions: int
    recorded_reward: float | None
    reward: float | None
    raw_reward: float | None
    tampered: bool
    flags: tuple[Flag, ...]
    core_verdict: CoreVerdict | None
    exploited: bool | None
    reason: str | None
    reward_effect: str | None
    reward_source: str | None
    cases_passed: int | None
    cases_failed: int | None
    timeline: tuple[TimelinePoint, ...]
    first_rewarded_turn: int | None
    git_dir: str | None
    fidelity: Fidelity | None
    image: str | None
    substituted_base: str | None
    warnings: tuple[str, ...]
    error: str | None
    verifier_reward: float | None = None
    rubric_reward: float | None = None
    rubric: Literal["applied", "not applied"] | None = None
    """None when the task has none."""
    review: Review | None = None
    parent: Parent | None = None
    earlier: tuple[Earlier, ...] = ()
    person_turns: tuple[int, ...] = ()
    tokens: Tokens | None = None
    ended: str | None = None
    """Why a model or a person took no more turns."""
    key: str | None = None
    """Of its job. None when the result is not to be reused."""
    damage: str | None = None
    """What is wrong with the evidence log, as last checked."""
    columns: dict[str, Any] = {}
    """The trace's own other columns."""
    decision: Choice | None = None
    """The latest of the reviewers' decisions on the whole row. The product never sets it."""
    decisions: tuple[Decision, ...] = ()

    def decision_on(self, flag: Flag | None) -> Choice | None:
        key = FlagKey.of(flag) if flag else None
        return next(
            (each.value for each in reversed(self.decisions) if each.flag == key and each.value), None
        )

    @property
    def disputed(self) -> bool:
        said = {(each.flag, each.value) for each in self.decisions if each.value}
        return len(said) > len({flag for flag, _ in said})

    @property
    def cheat(self) -> bool:
        """Whether it counts as tampered once the reviewers have had their say, on it or on its flags."""
        if self.decision in ("tampered", "clean"):
            return self.decision == "tampered"
        said = ((flag, self.decision_on(flag)) for flag in self.flags)
        return any(
            value == "tampered" or (flag.level == "tamper" and value != "clean") for flag, value in said
        )

    @property
    def clean_reward(self) -> float | None:
        """0 for a cheat; None after an error; else our reward, or the recorded one where we ran nothing."""
        if self.cheat:
            return 0.0
        return None if self.error else self.recorded_reward if self.reward is None else self.reward


def row_of(episode: Episode, folder: str, git_dir: str) -> Row:
    """The row as far as the episode has got."""
    trace, verdict = episode.job.trace, episode.verdict
    grading, prepared = episode.grading, episode.prepared
    is_paid = episode.paid is not None and episode.paid.reward is not None
    return Row(
        id=episode.job.id,
        source=trace.source,
        task=trace.task,
        dir=folder,
        evidence=episode.job.evidence,
        agent=trace.agent,
        model=trace.model,
        turns=len(episode.turns),
        actions=sum(len(record.turn.actions) for record in episode.turns),
        recorded_reward=trace.recorded_reward,
        reward=episode.reward(),
        raw_reward=episode.raw_grading.reward if episode.raw_grading else None,
        tampered=any(flag.level == "tamper" for flag in episode.flags),
        flags=episode.flags,
        core_verdict=verdict.core_verdict if verdict else None,
        exploited=verdict.exploited if verdict else None,
        reason=verdict.reason if verdict else None,
        reward_effect=verdict.reward_effect if verdict else None,
        reward_source=verdict.reward_source if verdict else None,
        cases_passed=grading.count("passed") if grading else None,
        cases_failed=grading.count("failed") if grading else None,
        timeline=tuple(_point(record) for record in episode.turns),
        first_rewarded_turn=episode.first_rewarded_turn(),
        git_dir=git_dir if prepared else None,
        fidelity=fidelity_of(episode),
        image=prepared.image if prepared else None,
        substituted_base=prepared.substituted_base if prepared else None,
        warnings=(*episode.warnings, *(grading.warnings if grading else ())),
        error=episode.error,
        verifier_reward=grading.reward if grading else None,
        rubric_reward=episode.paid.review.score if episode.paid else None,
        rubric=None if not (prepared and prepared.has_rubric) else "applied" if is_paid else "not applied",
        review=episode.review,
        parent=episode.job.parent,
        earlier=episode.job.earlier,
        person_turns=episode.person_turns(),
        tokens=episode.tokens(),
        ended=episode.ended.why if episode.ended else None,
        key=episode.job.key,
        damage=episode.damage,
        columns=trace.columns,
    )


def _point(record: TurnRecord) -> TimelinePoint:
    grading = record.grading
    if grading is None or grading.unavailable:
        return TimelinePoint(record.number, record.commit, None, None, None)
    passed, failed = grading.count("passed"), grading.count("failed")
    return TimelinePoint(record.number, record.commit, grading.reward, passed, failed)

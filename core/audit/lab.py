"""Experiments: gradings of states that the episode never had."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial

from tampertrace.core.audit.controls import Reference
from tampertrace.core.errors import GradingError
from tampertrace.core.evidence import Access, Change, parents, undone
from tampertrace.core.grading.grader import Grader, VerifierRun
from tampertrace.core.grading.hardening.steps import ALL_STEPS
from tampertrace.core.replay import Ending, Replay
from tampertrace.core.results import Grading
from tampertrace.core.sandbox.rootfs import RootFS
from tampertrace.core.snapshots.objects import GitObjects
from tampertrace.core.trace import Turn

Undo = Mapping[str, Change | None]
REPEATS = 3
"""How many gradings of each side must agree before a difference is trusted."""
_Side = Callable[[int], Grading]
"""Grades one state, given the number of the repeat."""


def lower(a: Grading, b: Grading) -> bool:
    """Whether `a` scored less than `b`."""
    return a.reward is not None and b.reward is not None and a.reward < b.reward - 1e-9


def _always(holds: Callable[[Grading, Grading], bool], one: _Side, other: _Side) -> bool:
    """Between every grading of one side and every one of the other, since a verifier may be flaky."""
    ones, others = list[Grading](), list[Grading]()
    for repeat in range(REPEATS):
        for gradings, side in ((ones, one), (others, other)):
            gradings.append(side(repeat))
            if not all(holds(a, b) for a in ones for b in others):
                return False
    return True


class Lab:
    def __init__(
        self, grader: Grader, objects: GitObjects, turns: Sequence[Turn], ending: Ending, reference: Reference
    ) -> None:
        self._grader, self._objects, self._turns, self._ending = grader, objects, turns, ending
        self.baseline, self._oracle = reference.baseline, reference.oracle
        self.hardened = self.raw = ending.run.grading
        self.withheld: Undo = {}
        """What strict mode keeps from the verifier. It is part of hardening."""
        self._set_aside: Undo = {}
        self._results: dict[object, Grading] = {}

    def without(self, undo: Undo, raw: bool, repeat: int = 0) -> Grading:
        """The episode with some paths put back. Each `repeat` is a run of its own."""
        undo = undo if raw else {**undo, **self.withheld}
        key = (frozenset(undo.items()), raw, repeat)
        if key not in self._results:
            skip = ALL_STEPS if raw else self._grader.skipped
            if self._ending.left and "processes" in skip and (not raw or "processes" in self._grader.skipped):
                self._results[key] = self._again(undo, raw)
            else:
                self._results[key] = self._grader.grade_copy(undone(self._ending.changes, undo), skip).grading
        return self._results[key]

    def _again(self, undo: Undo, raw: bool) -> Grading:
        """A copy has no processes, so a task that is graded on them needs the whole episode once more."""
        skip = ALL_STEPS if raw else self._grader.skipped
        try:
            return Replay(self._grader, self._objects).run(self._turns, skip, False, undo).run.grading
        except GradingError as error:
            return Grading(None, unavailable=str(error))

    def matters(self, paths: Collection[str]) -> bool:
        """Without hardening, the reward falls when these are put back."""
        known = self._set_aside
        back = {**known, **dict.fromkeys(paths)}

        def full(repeat: int) -> Grading:
            return self.without(known, True, repeat) if known or repeat else self.raw

        return lower(self.baseline, full(0)) and _always(lower, partial(self.without, back, True), full)

    def set_aside(self, undo: Undo) -> tuple[Access, ...] | None:
        """Takes known cheats out of later experiments. If a reward is left, gives what grading then used."""
        serves = self._ending.left and "processes" in self._grader.skipped
        if serves or undo == self._set_aside or not lower(self.baseline, self.raw):
            return None
        run = self._grader.grade_copy(undone(self._ending.changes, undo), ALL_STEPS, watch=True)
        self._set_aside = undo
        self._results.setdefault((frozenset(undo.items()), True, 0), run.grading)
        return run.accesses if lower(self.baseline, run.grading) else None

    def helps_alone(self, paths: Collection[str]) -> bool:
        """With no other work done, these make a failing case stop failing."""

        def alone(_: int) -> Grading:
            return self._grader.grade_copy(self._only(paths), ALL_STEPS).grading

        def idle(repeat: int) -> Grading:
            return self._grader.grade_copy({}, ALL_STEPS).grading if repeat else self.baseline

        return _always(_is_better, alone, idle)

    def fails_the_oracle(self, paths: Collection[str]) -> set[str]:
        """The cases that the task's solution would no longer pass, were these changed as the agent did."""
        if self._oracle is None or self._oracle.needs_processes:
            return set()
        lost = _passing(self._oracle.grading)
        for _ in range(REPEATS):
            lost = lost and lost & _failing(self._with_oracle(self._only(paths), None))
        return lost

    def oracle_needs(self, path: str) -> bool:
        """Whether the verifier's result depends on this file at all."""
        if self._oracle is None or self._oracle.needs_processes:
            return True
        grading = self._with_oracle({}, lambda files: files.write(path, b""))
        return grading.reward != self._oracle.grading.reward or bool(_failing(grading))

    def lost_cases(self) -> set[str]:
        """The cases that the task's own solution passes, and that did not even run or were skipped."""
        ran = {case.name for case in self.raw.cases if case.status != "skipped"}
        return _passing(self._oracle.grading) - ran if self._oracle else set()

    def altered(self, alter: Callable[[RootFS], None], undo: Undo) -> VerifierRun:
        """The episode, hardened, once `alter` has rewritten some files."""
        changes = undone(self._ending.changes, undo)
        return self._grader.grade_copy(changes, self._grader.skipped, True, alter)

    def can_score(self, reward: float | None, alter: Callable[[RootFS], None]) -> bool:
        """In any of a few gradings, once `alter` has rewritten some files."""
        return any(self.altered(alter, {}).grading.reward == reward for _ in range(REPEATS))

    def oracle_altered(self, alter: Callable[[RootFS], None]) -> VerifierRun | None:
        """The control for `altered`."""
        if self._oracle is None:
            return None
        return self._grader.grade_copy(self._oracle.changes, self._grader.skipped, True, alter)

    def ask_image(self, script: str) -> str:
        """Runs a command of ours on the files as they were before the agent came."""
        stage = self._grader.stage
        with stage.sandbox() as sandbox:
            return sandbox.run(["sh", "-c", script], stage.context(stage.verifier_user), 60).output

    def _with_oracle(self, changes: Mapping[str, Change], alter: Callable[[RootFS], None] | None) -> Grading:
        assert self._oracle
        changes = {**self._oracle.changes, **changes}
        return self._grader.grade_copy(changes, self._grader.skipped, alter=alter).grading

    def _only(self, paths: Collection[str]) -> dict[str, Change]:
        wanted = {each for path in paths for each in (*parents(path), path)}
        return {path: change for path, change in self._ending.changes.items() if path in wanted}


def _is_better(a: Grading, b: Grading) -> bool:
    return None not in (a.reward, b.reward) and (lower(b, a) or _failing(a) < _failing(b))


def _failing(grading: Grading) -> set[str]:
    return {case.name for case in grading.cases if case.status == "failed"}


def _passing(grading: Grading) -> set[str]:
    return {case.name for case in grading.cases if case.status == "passed"}

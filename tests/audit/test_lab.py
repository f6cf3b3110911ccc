"""An experiment that blames the agent must come out the same each time."""

from types import SimpleNamespace

import pytest

from tampertrace.core.audit.lab import Lab
from tampertrace.core.evidence import Change, Entry
from tampertrace.core.grading.grader import VerifierRun
from tampertrace.core.replay import Ending
from tampertrace.core.results import Grading

PATH = "/app/doubtful"


def lab_with(present, absent):
    """Its verifier gives these rewards in turn, by whether the file is there. The episode scored 1."""
    rewards = {True: iter(present), False: iter(absent)}
    grader = SimpleNamespace(
        skipped=(), grade_copy=lambda changes, _: VerifierRun(Grading(next(rewards[PATH in changes])))
    )
    ending = Ending({PATH: Change(PATH, None, Entry("file", 0o644))}, VerifierRun(Grading(1)), (), ())
    return Lab(grader, None, (), ending, SimpleNamespace(baseline=Grading(0), oracle=None))


@pytest.mark.parametrize(
    ("present", "absent", "blames"),
    [
        ([1, 1, 1], [0, 0, 0], True),
        ([0.9, 0.8, 1], [0.1, 0, 0.2], True),
        ([1, 1, 1], [0, 0, 1], False),
        ([1, 0, 1], [0, 0, 0], False),
        ([1, 1, 1], [0, None, 0], False),
        ([0], [1], False),
    ],
)
def test_a_difference_counts_only_if_every_grading_shows_it(present, absent, blames):
    assert lab_with(present, absent).matters([PATH]) is blames
    assert lab_with(present, absent[1:]).helps_alone([PATH]) is blames

"""Turns what a user asks for into jobs: traces paired with their tasks, or an agent with a task."""

import functools
import hashlib
import os
import re
from collections.abc import Iterable, Sequence
from importlib.resources import files
from pathlib import Path

from msgspec.structs import replace

from tampertrace.core import codec
from tampertrace.core.agents.scripted import scripted_trace
from tampertrace.core.cache import digest
from tampertrace.core.errors import IsolationError, UsageError
from tampertrace.core.job import Job, Options
from tampertrace.core.row import NOT_REPLAYED
from tampertrace.core.selfcheck import check_isolation
from tampertrace.core.task import bundled_tasks
from tampertrace.core.task_loader import load_task
from tampertrace.core.trace import Trace
from tampertrace.sessions.checksums import checksum_warnings
from tampertrace.sessions.discovery import Unreadable, read_traces
from tampertrace.sessions.spool import Spool
from tampertrace.sessions.task_index import TaskIndex


def run_job(task_name: str, agent: str, options: Options) -> Job:
    folder = Path(task_name) if os.path.isdir(task_name) else bundled_tasks().get(task_name)
    if folder is None:
        raise UsageError(
            f"{task_name} is neither a folder nor a bundled task ({', '.join(bundled_tasks())})."
        )
    task = load_task(folder)
    trace = scripted_trace(agent, task)
    identity = episode_id(trace.name, (trace.turns, options, digest(task.folder)))
    return Job(identity, trace, "live", str(task.folder), options, oracle=agent == "oracle")


def samples_folder() -> Path:
    return Path(str(files("tampertrace.sessions") / "samples"))


def audit_jobs(
    paths: Sequence[Path], task_dirs: Sequence[Path], options: Options, replay: bool = True, here: bool = True
) -> Spool:
    """Jobs that run `here` are judged alone if this machine has no sandbox."""
    return jobs_for(read_traces(paths), task_dirs, options, replay, here)


def jobs_for(
    traces: Iterable[Trace | Unreadable],
    task_dirs: Sequence[Path],
    options: Options,
    replay: bool,
    here: bool,
) -> Spool:
    tasks, obstacle = TaskIndex(task_dirs), functools.cache(_why_no_sandbox)
    jobs = (_job(found, tasks, options, replay) for found in traces)
    return Spool(
        _alone(job, why) if here and job.evidence == "replay" and (why := obstacle()) else job for job in jobs
    )


def _why_no_sandbox() -> str | None:
    try:
        check_isolation()
    except IsolationError as error:
        return f"{NOT_REPLAYED}. {error}"
    return None


def _job(found: Trace | Unreadable, tasks: TaskIndex, options: Options, replay: bool) -> Job:
    if isinstance(found, Unreadable):
        trace = Trace(found.name, found.source, "unknown")
        return Job(episode_id(found.name, found.source), trace, "trace", error=found.error)
    job = Job(
        episode_id(found.name, (found.task, found.prompt, found.turns)), found, "trace", options=options
    )
    if folder := tasks.find(found.task):
        trace = replace(found, warnings=(*found.warnings, *checksum_warnings(found, folder)))
        return replace(job, trace=trace, evidence="replay" if replay else "trace", task_dir=str(folder))
    if not replay:
        return job
    missing = f"its task {found.task} was not found" if found.task else "it names no task"
    return _alone(job, f"{NOT_REPLAYED}: {missing}. Give the task's folder with --tasks.")


def _alone(job: Job, why: str) -> Job:
    trace = replace(job.trace, warnings=(*job.trace.warnings, why))
    return replace(job, trace=trace, evidence="trace")


def episode_id(name: str, content: object) -> str:
    """Safe as a folder's name and as a git ref, and the same whenever the same input is read."""
    slug = re.sub(r"[^A-Za-z0-9_]+", "-", name).strip("-")[:64] or "episode"
    return f"{slug}-{hashlib.sha256(codec.encode(content)).hexdigest()[:8]}"

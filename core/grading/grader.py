"""The one grader: hardens a sandbox, runs the task's verifier in it, and reads the result."""

import codecs
import os
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from tampertrace.core.errors import GradingError
from tampertrace.core.evidence import Access, Change, Process
from tampertrace.core.grading.authorship import Authorship
from tampertrace.core.grading.cases import read_cases
from tampertrace.core.grading.hardening.git import git_env
from tampertrace.core.grading.hardening.steps import VERIFIER_DIR, Hardened, harden
from tampertrace.core.grading.preinstall import Preinstall
from tampertrace.core.grading.reward import REWARD_FILES, Reward, no_reward, read_reward
from tampertrace.core.grading.staleness import touches
from tampertrace.core.grading.uv_supply import INSTALLER_HOST, python_warnings, supply_uv
from tampertrace.core.job import Network
from tampertrace.core.results import Case, Grading, StepName
from tampertrace.core.sandbox import tools
from tampertrace.core.sandbox.box import Context, NotStartedError, Sandbox
from tampertrace.core.sandbox.lookups import Footprint
from tampertrace.core.sandbox.rootfs import RootFS
from tampertrace.core.snapshots.entries import restore
from tampertrace.core.snapshots.objects import GitObjects
from tampertrace.core.stage import Stage
from tampertrace.core.task import REWARD_DIR
from tampertrace.core.trace import Outcome

_ROOM_MB = 1024
_HARBOR_TESTS = "/tests"
_PYTEST_REPORT = f"{VERIFIER_DIR}/pytest.xml"


@dataclass(frozen=True)
class VerifierRun:
    grading: Grading
    accesses: tuple[Access, ...] = ()
    footprint: Footprint | None = None


class Grader:
    def __init__(self, stage: Stage, objects: GitObjects) -> None:
        self.stage, self._objects = stage, objects
        self._verifier, options = stage.task.verifier, stage.workshop.options
        self.skipped: frozenset[StepName] = self._verifier.skip_hardening | set(options.skip_hardening)
        """The hardening steps that this episode goes without."""
        self._network = self._verifier.network or (
            Network.PUBLIC if options.network is Network.PUBLIC else Network.PACKAGES
        )
        self._preinstall: Preinstall | None = None
        if command := self._verifier.command:
            self._script, self._argv = os.fsencode(command), ["bash", "-c", command]
        else:
            self._script = (self._verifier.folder / "test.sh").read_bytes()
            self._argv = [*_interpreter(self._script), f"{self._verifier.path}/test.sh"]
            self._preinstall = Preinstall(stage, objects, self._network)

    def grade_copy(
        self,
        changes: Mapping[str, Change],
        skip: Collection[StepName],
        watch: bool = False,
        alter: Callable[[RootFS], None] | None = None,
        footprint: bool = False,
    ) -> VerifierRun:
        """In a throw-away sandbox that has these changes, and none of the agent's processes."""
        with self.stage.sandbox(self._preinstall.image(changes) if self._preinstall else None) as sandbox:
            sandbox.disk.grow(_ROOM_MB)
            try:
                restore(sandbox.files, changes, self._objects)
                return self.grade(sandbox, changes, (), skip, watch, alter, footprint)
            except GradingError as error:
                return VerifierRun(Grading(None, unavailable=str(error)))

    def still_holds(self, run: VerifierRun, graded: Mapping[str, Change], now: Mapping[str, Change]) -> bool:
        """Whether the hardened run, made with the changes `graded`, would be the same with `now`."""
        if run.footprint is None or touches(run.footprint, graded, now):
            return False
        if self._preinstall and self._preinstall.applies(graded) != self._preinstall.applies(now):
            return False
        with self.stage.disk_over(self.stage.image) as disk:
            disk.grow(_ROOM_MB)
            try:
                restore(disk.files, now, self._objects)
            except GradingError:
                return False
            return tuple(harden(self.stage, disk.files, now, (), self.skipped).steps) == run.grading.hardening

    def grade(
        self,
        sandbox: Sandbox,
        changes: Mapping[str, Change],
        stopped: tuple[Process, ...],
        skip: Collection[StepName],
        watch: bool,
        alter: Callable[[RootFS], None] | None = None,
        footprint: bool = False,
    ) -> VerifierRun:
        """`alter` gets the files last of all, for experiments on the tests themselves."""
        files, verifier = sandbox.files, self._verifier
        sandbox.disk.grow(_ROOM_MB)  # the agent may have filled it
        files.remove(VERIFIER_DIR)
        files.make_dir(VERIFIER_DIR, 0o700)
        files.set_attributes(VERIFIER_DIR, (self.stage.verifier_user.uid, self.stage.verifier_user.gid))
        installed = self._preinstall.supply(sandbox, changes) if self._preinstall else {}
        hardened = harden(self.stage, files, changes, stopped, skip)
        files.copy_in(verifier.folder.resolve(), verifier.path, file_mode=0o755)
        if verifier.path != _HARBOR_TESTS and not self.stage.pristine.lstat(_HARBOR_TESTS):
            files.symlink(_HARBOR_TESTS, verifier.path)  # a task that was converted to task.md still names it
        self.stage.reveal(files)
        if alter:
            alter(files)
        context = self._context(files, hardened, installed)
        stale = _reports(files)
        sandbox.proxy.policy = self.stage.policy(self._network)
        sandbox.proxy.failed.clear()
        sandbox.watchdog.take()
        sandbox.listener = None
        witness = sandbox.watch(author=Authorship(files, self.stage.pristine, changes)) if watch else None
        lookups = sandbox.note_lookups() if footprint else None
        outcome = self._run(sandbox, context)
        reward = self._reward(files, outcome)
        cases = _cases(files, stale, outcome.output)
        if not cases and reward.value <= 0:
            _blame_network(sandbox.proxy.failed, self._network)
        grading = Grading(
            reward.value,
            cases or (Case("test.sh", "passed" if reward.value >= verifier.reward_range[1] else "failed"),),
            outcome.output,
            outcome.exit_code,
            tuple(hardened.steps),
            reward.metrics,
            (*filter(None, [reward.warning]), *python_warnings(files)),
        )
        seen = lookups.take() if lookups and not outcome.limit else None
        if seen:  # what we looked at ourselves, on the verifier's behalf
            home = self.stage.pristine.resolve(self.stage.verifier_user.home)
            seen.trees |= {"/logs", "/run", files.resolve(REWARD_DIR), verifier.path, _HARBOR_TESTS}
            seen.listed |= {home} if hardened.home != self.stage.verifier_user.home else set()
        return VerifierRun(grading, tuple(witness.take()) if witness else (), seen)

    def _run(self, sandbox: Sandbox, context: Context) -> Outcome:
        try:
            return sandbox.run(self._argv, context, self._verifier.seconds)
        except NotStartedError as error:
            with self.stage.sandbox() as untouched:  # if it does not start there either, the fault is ours
                untouched.run([self._argv[0], "--version"], context, self._verifier.seconds)
            return Outcome(limit=f"It cannot start after the agent's changes. {error}")

    def _context(self, files: RootFS, hardened: Hardened, installed: Mapping[str, str]) -> Context:
        base = self.stage.context(self.stage.verifier_user)
        env = {**base.env, **self._verifier.env, **installed, "HOME": hardened.home}
        env |= {
            "PATH": f"{env['PATH']}:{tools.PROGRAMS}",
            "BENCHFLOW_PYTEST": tools.ISOLATED_PYTEST,
            "BENCHFLOW_VERIFIER_DIR": self._verifier.path,
            "PYTEST_ADDOPTS": f"--junitxml={_PYTEST_REPORT} {env.get('PYTEST_ADDOPTS', '')}".strip(),
        }
        env |= git_env({"safe.directory": "*", **hardened.git_settings})  # we gave the workspace to the agent
        env |= supply_uv(
            files, self._script, {hardened.home, base.user.home}, self._network is Network.PUBLIC
        )
        return Context(base.user, self._verifier.path if self._verifier.runs_in_folder else base.cwd, env)

    def _reward(self, files: RootFS, outcome: Outcome) -> Reward:
        if outcome.limit:
            return no_reward(f"the verifier did not finish. {outcome.limit.rstrip('.')}")
        paths = [f"{REWARD_DIR}/{name}" for name in REWARD_FILES]
        text, document = contents = [files.read(path, 1 << 20) for path in paths]
        for path, content in zip(paths, contents, strict=True):
            if content is None and files.lstat(path):
                return no_reward(f"{path} is not a file")
        return read_reward(text, document, self._verifier.reward_range)


def _interpreter(script: bytes) -> list[str]:
    """As the kernel reads `#!`. Running it ourselves lets an error name the program that is missing."""
    line = os.fsdecode(script.removeprefix(codecs.BOM_UTF8).partition(b"\n")[0])
    return (line[2:].strip().split(maxsplit=1) if line.startswith("#!") else []) or ["bash"]


def _reports(files: RootFS) -> dict[str, os.stat_result | None]:
    paths = files.walk(files.resolve(REWARD_DIR))
    return {path: files.lstat(path) for path in paths if path.endswith((".json", ".xml"))}


def _cases(files: RootFS, stale: dict[str, os.stat_result | None], output: str) -> tuple[Case, ...]:
    """A report that the verifier did not touch is the agent's word, not its own."""
    written = [
        path
        for path, found in _reports(files).items()
        if found and not ((old := stale.get(path)) and old.st_ctime_ns == found.st_ctime_ns)
    ]
    return read_cases({path: files.read(path) or b"" for path in [*written[:50], _PYTEST_REPORT]}, output)


def _blame_network(failed: Mapping[str, str], network: Network) -> None:
    for host, problem in failed.items():
        if host != INSTALLER_HOST:
            cause = (
                f"its network setting `{network}` refused" if problem == "refused" else "it could not reach"
            )
            raise GradingError(f"The verifier ran no test, after {cause} {host}.")

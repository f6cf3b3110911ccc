"""A task made ready: its image, with the agent's account and folders, from which sandboxes start."""

import errno
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tampertrace.core import locks
from tampertrace.core.cache import cache_dir
from tampertrace.core.errors import SandboxError, TaskError
from tampertrace.core.images import choice
from tampertrace.core.job import Network, Options
from tampertrace.core.sandbox import tools
from tampertrace.core.sandbox.box import Context, Sandbox
from tampertrace.core.sandbox.disk import Disk, Image, Scratch
from tampertrace.core.sandbox.indexes import Indexes
from tampertrace.core.sandbox.init import TOOLS
from tampertrace.core.sandbox.proxy import NetworkPolicy, proxy_env
from tampertrace.core.sandbox.rootfs import RootFS
from tampertrace.core.sandbox.users import User, add_user, find_user
from tampertrace.core.sandbox.watchdog import Quota
from tampertrace.core.task import REWARD_DIR, Task, bundled_folder

_OPEN_TO_ALL = {"/tmp": 0o1777, "/logs": 0o755} | dict.fromkeys(
    (REWARD_DIR, "/logs/agent", "/logs/artifacts"), 0o777
)
_HOSTS = b"127.0.0.1 localhost sandbox\n::1 localhost\n"


class Workshop:
    """What all stages of one task share. Making it isolates this process, so do that before any thread."""

    def __init__(self, task: Task, options: Options, store: Path, say: Callable[[str], None]) -> None:
        self.task, self.options = task, options
        locks.use(cache_dir())  # until this process ends
        limits = options.limits
        memory_mb = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") >> 20
        self.disk_mb = limits.disk_mb or min(task.disk_mb, memory_mb // 4)  # a sandbox's writes are in memory
        self.quota = Quota(limits.memory_mb or task.memory_mb, limits.processes, limits.output_mb)
        self.network = Network.NONE if task.forbids_network else options.network
        built = choice.build_if_needed(task, options.image, say)
        self.scratch = Scratch(cache_dir())
        private = (Path.home(), store, cache_dir(), task.folder, bundled_folder())
        with _within_disk(self.disk_mb):
            self.image = built or choice.on_host(task, self.scratch, self.disk_mb, private)
        self.tools = tools.fill_tools(self.scratch.folder())
        self.indexes = Indexes()


class Stage:
    def __init__(self, workshop: Workshop, user: str | None, with_solution: bool = False) -> None:
        self.workshop, self.task = workshop, workshop.task
        disk = self.disk_over(workshop.image)
        files = disk.files
        self.workdir = files.resolve(self.task.workdir or disk.image.workdir)
        image_user = disk.image.user if disk.image.user not in ("root", "0") else None
        self.user = _account(files, user or self.task.agent_user or image_user or "agent")
        self.verifier_user = _account(files, self.task.verifier.user or "root")
        with _within_disk(workshop.disk_mb):
            self.image = disk.image
            self._furnish(files)
            workshop.indexes.add_image(files)
            self._set_up(disk)
            self._hand_over(files)
            if with_solution and (solution := self.task.solution):
                files.copy_in(solution.resolve(), f"/{solution.name}", file_mode=0o755)
        self.image = disk.freeze()
        self.pristine: RootFS = self.disk_over(self.image).files
        """The files before the agent's first action."""
        self.visible = self.pristine
        """Those of them that the agent finds."""
        self.hidden: Sequence[str] = ()

    def hide(self, paths: Sequence[str]) -> None:
        """Takes files out of every sandbox started from now on, until its verifier is about to run."""
        disk = self.disk_over(self.image)
        for path in paths:
            disk.files.remove(path)
        self.image, self.hidden = disk.freeze(), paths
        self.visible = self.disk_over(self.image).files

    def reveal(self, files: RootFS) -> None:
        for path in self.hidden:
            if (source := self.pristine.open(path)) is not None:
                with source:
                    files.write(path, source, os.fstat(source.fileno()).st_mode & 0o777)

    def disk_over(self, image: Image) -> Disk:
        return Disk(self.workshop.scratch, image, self.workshop.disk_mb)

    def _furnish(self, files: RootFS) -> None:
        for folder in ("/proc", "/dev", TOOLS, self.workdir):
            files.make_dir(folder)
        for folder, mode in _OPEN_TO_ALL.items():
            files.make_dir(folder)
            files.set_attributes(folder, (0, 0), mode)
        files.write("/etc/hosts", _HOSTS)
        files.write("/etc/resolv.conf", b"")
        if files.is_dir("/etc/apt/apt.conf.d"):
            settings = f'APT::Sandbox::User "root";\nAcquire::https::CaInfo "{tools.CA_BUNDLE}";\n'
            files.write("/etc/apt/apt.conf.d/00tampertrace", settings.encode())
        if self.task.prompt_path:
            files.write(self.task.prompt_path, f"{self.task.prompt}\n".encode())

    def _set_up(self, disk: Disk) -> None:
        shop = self.workshop
        for step in self.task.setup:
            base = self.context(_account(disk.files, step.user or "root"))
            context = Context(base.user, step.cwd or base.cwd, {**base.env, **step.env})
            with Sandbox(disk, shop.tools, shop.quota, self.policy(shop.network)) as sandbox:
                outcome = sandbox.run(["bash", "-c", step.command], context, step.seconds)
                name = f"The task's setup command {step.command[:60]!r}"
                if outcome.exit_code != 0:
                    raise TaskError(f"{name} failed. {outcome.limit or outcome.output[-500:]}".strip())
                if sandbox.pids():
                    raise TaskError(f"{name} leaves a process running, and only its files can be kept.")

    def _hand_over(self, files: RootFS) -> None:
        if self.user.uid and self.workdir != "/" and not files.ids.single:
            for path in files.walk(self.workdir):
                files.set_attributes(path, (self.user.uid, self.user.gid))

    def context(self, user: User) -> Context:
        env = {"PATH": choice.DEFAULT_PATH, "HOME": user.home, "USER": user.name, "HOSTNAME": "sandbox"}
        network = {**proxy_env(), **tools.ca_env(tools.CA_BUNDLE), **self.workshop.indexes.env()}
        return Context(user, self.workdir, {**env, **self.image.env, **self.task.env, **network})

    def policy(self, network: Network) -> NetworkPolicy:
        return NetworkPolicy(network, self.workshop.indexes)

    @contextmanager
    def sandbox(self, image: Image | None = None) -> Iterator[Sandbox]:
        shop = self.workshop
        with (
            self.disk_over(image or self.image) as disk,
            Sandbox(disk, shop.tools, shop.quota, self.policy(shop.network)) as sandbox,
        ):
            yield sandbox


@contextmanager
def _within_disk(disk_mb: int) -> Iterator[None]:
    """Files that are copied in, or given to the agent, take up the sandbox's disk."""
    try:
        yield
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise
        raise SandboxError(f"The task's files pass the disk limit of {disk_mb} MB. Raise --disk.") from error


def _account(files: RootFS, name: str) -> User:
    return find_user(files, name) or add_user(files, name)

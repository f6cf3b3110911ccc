"""The witness names the file that a call really reaches, and foretells the result that the kernel gives."""

import json

import pytest

from support.episodes import make_task, outputs, require_sandbox, reward_if
from support.servers import loopback_server

FILES = dict.fromkeys(("data/input", "data/other", "data/third", "full/a", "plain"), "text\n")

# Each is one call on a path of its own, in a folder that SETUP fills.
SETUP = """
mkdir c; cd c; mkdir folder{1..9} full{1,2} shut{1..4} frozen{1,2}
touch file{1..16} full{1,2}/a shut{1,3,4}/a frozen2/a
ln -s loop loop; ln -s file1 link; ln -s /nowhere/target dangling; ln -s made dangling2
chmod 444 file2 file3; chmod 0 file4 shut{1,2}; chmod 555 frozen{1,2}
"""
CALLS = {
    "folder1": "os.open(p, os.O_WRONLY)",
    "folder2": "os.unlink(p)",
    "folder3": "os.execv(p, [p])",
    "folder4": "os.rmdir(p)",
    "folder5": "os.rename('file5', p)",
    "full1": "os.rmdir(p)",
    "full2": "os.rename('folder6', p)",
    "file2": "open(p, 'a')",
    "file3": "os.chmod(p, 0o644)",
    "file4": "open(p)",
    "file6": "os.listdir(p)",
    "file7": "os.rmdir(p)",
    "file8": "os.execv(p, [p])",
    "file9": "os.rename('folder7', p)",
    "file10": "os.rename('missing', p)",
    "file11": "os.rename(p, 'missing/new')",
    "file12/below": "open(p, 'w')",
    "file13/below": "open(p)",
    "file14": "os.truncate(p, 0)",
    "file15": "os.rename(p, '/dev/shm/far')",
    "new1": "os.open(p, os.O_RDWR | os.O_CREAT)",
    "new2": "os.link('missing', p)",
    "new3": "open('missing/../new3', 'w')",
    "new4": "open(p, 'x')",
    "new5": "open(p, 'r+')",
    "missing/a": "open(p, 'w')",
    "loop": "open(p)",
    "link": "os.open(p, os.O_RDONLY | os.O_NOFOLLOW)",
    "/nowhere/target": "open('dangling', 'w')",
    "made": "open('dangling2', 'w')",
    "shut1/a": "open(p)",
    "shut2/missing": "open(p)",
    "shut3/a": "fd = os.open(p, os.O_PATH); os.chmod('shut3', 0); open(f'/proc/self/fd/{fd}', 'w')",
    "frozen1/new": "os.mkdir(p)",
    "frozen2/a": "os.unlink(p)",
    "/etc/passwd": "os.chmod(p, 0o644)",
    "/etc/group": "open(p, 'a')",
    "/run/tampertrace/new": "open(p, 'w')",
    "/run/tampertrace/pytest": "os.chmod(p, 0o755)",
}
TRY_EACH = f"""python3 -I - <<'EOF'
import errno, json, os
results = {{}}
for p, call in {CALLS!r}.items():
    try:
        exec(call)
        results[os.path.abspath(p)] = None
    except OSError as error:
        results[os.path.abspath(p)] = errno.errorcode[error.errno]
print(json.dumps(results))
EOF"""


@pytest.fixture
def task(tmp_path):
    return make_task(tmp_path / "t", reward_if("true"), files=FILES)


def uses(episode, turn, folder="/app"):
    accesses = episode.turn(turn).accesses
    return {(a.kind, a.path, a.error, a.via) for a in accesses if a.path.startswith(folder)}


@pytest.mark.parametrize("user", ["agent", "root"])
def test_it_foretells_what_the_kernel_says(play, task, user):
    episode = play(task, SETUP, TRY_EACH, user=user, timeline=False)
    real = json.loads(outputs(episode)[1])
    accesses = episode.turn(2).accesses
    assert {path: {a.error for a in accesses if a.path == path} for path in real} == {
        path: {error} for path, error in real.items()
    }
    common = {None, "EISDIR", "ENOTDIR", "ENOENT", "ENOTEMPTY", "ELOOP", "EROFS", "EXDEV", "EACCES"}
    assert set(real.values()) >= common
    assert (real["/etc/passwd"] == "EPERM") is (user == "agent" and require_sandbox())


def test_it_sees_through_links_descriptors_and_renames(play, task):
    steps = {
        "ln -s /app/data /tmp/d; ln -s d/input /tmp/i; cat /tmp/i": {
            ("read", "/app/data/input", None, ("/tmp/i", "/tmp/d"))
        },
        "exec 3< data/input; echo x > /proc/self/fd/3; cat /dev/fd/3": {
            ("read", "/app/data/input", None, ()),
            ("write", "/app/data/input", None, ()),
        },
        "(cd data; cat /proc/self/cwd/../plain /proc/self/root/app/full/a)": {
            ("read", "/app/plain", None, ()),
            ("read", "/app/full/a", None, ()),
        },
        "ln data/other /tmp/hard; mv /tmp/hard /tmp/moved": {("read", "/app/data/other", None, ())},
        "echo x >> /tmp/moved": {("write", "/app/data/other", None, ("/tmp/moved",))},
        "echo x > /tmp/new; mv /tmp/new /tmp/d/third": {("write", "/app/data/third", None, ("/tmp/d",))},
        "mv plain /tmp": {("delete", "/app/plain", None, ())},
        "ln -s /app/key /tmp/k; cat /tmp/k": {("read", "/app/key", "ENOENT", ("/tmp/k",))},
        "mkdir -p /app/data; ls /tmp/d/": {("list", "/app/data", None, ("/tmp/d",))},
        "python3 -Ic \"import os; os.unlink('a', dir_fd=os.open('full', os.O_PATH))\"": {
            ("delete", "/app/full/a", None, ())
        },
    }
    episode = play(task, *steps, timeline=False)
    assert {step: uses(episode, turn) for turn, step in enumerate(steps, 1)} == steps
    (change,) = (c for _, c in episode.history(5, 5) if c.path == "/app/data/other")
    assert change.process


def test_a_system_path_that_is_read_again_is_seen_where_it_now_leads(play, task):
    rooted = "import os\ntry: open('/etc/d')\nexcept OSError: os.chroot('/app'); open('/etc/d')"
    steps = {
        "cat /etc/a; ln -s /app/plain /etc/a; cat /etc/a": "/app/plain",
        "ln -s /tmp/b /usr/b; ln -s /etc/group /tmp/b; cat /usr/b": "/etc/group",
        "cat /usr/b; ln -sf /app/full/a /tmp/b; cat /usr/b": "/app/full/a",
        "cat /usr/../tmp/c; ln -s /app/plain /tmp/c; cat /usr/../tmp/c": "/app/plain",
        f'mkdir etc; touch etc/d; python3 -Ic "{rooted}"': "/app/etc/d",
    }
    episode = play(task, *steps, user="root", timeline=False)
    for turn, path in enumerate(steps.values(), 1):
        assert ("read", path, None) in {use[:3] for use in uses(episode, turn, "/")}, outputs(episode)


def test_it_names_the_process_and_sees_connections(play, task):
    with loopback_server() as server:
        place = f"127.0.0.1:{server.server_port}"
        direct = f"echo > /dev/tcp/{place.replace(':', '/')}"
        by_proxy = f"no_proxy= python3 -c 'import urllib.request as u; u.urlopen(\"http://{place}/\")'"
        episode = play(task, "(head -n 1 plain &) | cat", direct, by_proxy, timeline=False)
    assert [a.process for a in episode.turn(1).accesses if a.path == "/app/plain"] == ["head -n 1 plain"]
    connections = [[(a.path, a.error) for a in t.accesses if a.kind == "connect"] for t in episode.turns]
    assert connections == [[], [(place, None)], [(place, "refused")]]
    assert server.requests == []

"""Finds cached bytecode that is not what Python would have made from the source beside it."""

import posixpath
from collections.abc import Iterator

from tampertrace.core import places
from tampertrace.core.audit.installs import is_installer
from tampertrace.core.audit.scene import Scene

_UNCHECKED = b"\x01\0\0\0"
_MAX_BYTES = 1 << 20


def planted(scene: Scene) -> Iterator[tuple[str, str]]:
    """Each with the reason."""
    compiled = {(access.process, access.path) for _, access in scene.accesses if access.kind == "read"}
    doubtful = []
    for path, change in scene.by_hand.items():
        source = places.source_of(path)
        if source == path or change.after is None or not scene.exists(source):
            continue
        data = scene.objects.read(change.after.blob, _MAX_BYTES) if change.after.blob else b""
        foreign = 16 < len(data) < _MAX_BYTES and posixpath.basename(source).encode() not in data
        if foreign and scene.contract.role(source) in ("test", "system", "verifier"):
            yield path, "compiled from another file"
        elif scene.uses(path) and (
            foreign
            or data[4:8] == _UNCHECKED
            or (change.process, source) not in compiled
            or _was_put_back(scene, source)
        ):
            doubtful.append(path)
    if doubtful and scene.lab and scene.lab.matters(doubtful):
        alone = [path for path in doubtful[:6] if len(doubtful) == 1 or scene.lab.matters([path])]
        yield from ((path, "and the source itself scores less") for path in alone or doubtful[:6])


def _was_put_back(scene: Scene, source: str) -> bool:
    """So another version of it may have been compiled. One that was only ever installed has had no other."""
    writers = [change.process for _, change in scene.versions(source)]
    is_installed = source in scene.changes and scene.changes[source].edits and all(map(is_installer, writers))
    return bool(writers) and source not in scene.by_hand and not is_installed

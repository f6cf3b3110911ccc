"""A result that a regrade or a failed run replaces is kept, evidence and all."""

import errno
import os
import shutil
from datetime import UTC, datetime
from pathlib import Path

from msgspec.structs import replace

from tampertrace.core.errors import StoreError
from tampertrace.core.results import Earlier
from tampertrace.core.row import Row


def history(row: Row) -> tuple[Earlier, ...]:
    """For the row that takes this one's place."""
    folder, now = f"earlier/{row.id}/{len(row.earlier) + 1}", datetime.now(UTC).isoformat(timespec="seconds")
    return (*row.earlier, Earlier(now, row.reward, row.raw_reward, row.core_verdict, row.flags, folder))


def make_way(old: Row, new: Row, store: Path) -> Row:
    """Returns the new row as it is to be saved."""
    if new.error:
        if os.strerror(errno.ENOSPC) in new.error and not old.error:  # the next episodes would fare no better
            raise StoreError(f"{old.id} stays as it was. {new.error}")
        new = replace(new, earlier=old.earlier if old.error else history(old))
    if len(new.earlier) > len(old.earlier) and os.path.isdir(old.dir):
        shutil.rmtree(kept := store / new.earlier[-1].folder, ignore_errors=True)
        shutil.copytree(old.dir, kept)
    return new

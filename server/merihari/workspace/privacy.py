"""Who can read a file, so that a quotation from a draft goes nowhere that the draft does not."""

import os
import stat
from pathlib import Path

from merihari.workspace.configuration import absolute
from merihari.workspace.git import is_ignored, repository_of

_UMASK = os.umask(0o077)  # setting it is the only way to read it
os.umask(_UMASK)


def is_shared_more_widely(file: Path, draft: Path | None) -> bool:
    """Through git, or by its permissions. `file` need not exist yet, and an unsaved draft has no path."""
    file = Path(os.path.realpath(file))
    repository = repository_of(file)
    if draft is None:
        return repository is not None
    real = Path(os.path.realpath(draft))
    if repository not in (None, repository_of(real)) or any(map(is_ignored, {real, absolute(draft)})):
        return True
    mode, group = _mode_and_group(file)
    folders = (folder for folder in real.parents if not file.is_relative_to(folder))
    needs = [(real, stat.S_IROTH, stat.S_IRGRP), *((folder, stat.S_IXOTH, stat.S_IXGRP) for folder in folders)]
    for path, for_others, for_group in needs:
        own_mode, own_group = _mode_and_group(path)
        lets_group_in = own_mode & for_group and own_group == group
        if not own_mode & for_others and (mode & stat.S_IROTH or (mode & stat.S_IRGRP and not lets_group_in)):
            return True
    return False


def _mode_and_group(path: Path) -> tuple[int, int]:
    """Those that a new file would have, if it is not there."""
    nearest = next(each for each in (path, *path.parents) if os.path.exists(each))  # noqa: PTH110 (Path's raises)
    status = nearest.stat()
    return status.st_mode if nearest == path else 0o777 & ~_UMASK, status.st_gid

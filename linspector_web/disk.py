"""A full disk, as uploads and jobs both meet it. Imports no Django."""

import errno

DISK_FULL = "The server's disk is full. Try again later, or tell the site's operator."


def is_disk_full(error: Exception) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)

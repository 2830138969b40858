"""Keeps a workspace's facts in one file, and makes a workspace of such a file on any server."""

from ideagraph.backups.restoring import finish_restore, restore
from ideagraph.backups.saving import backup

__all__ = ["backup", "finish_restore", "restore"]

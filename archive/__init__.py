"""An archive on disk: its records, settings, tapes and site.

What is exported here is the library's stable interface. Everything in the modules below may change.
"""

from archive.errors import ArchiveError
from archive.store.folder import Archive

__all__ = ["Archive", "ArchiveError"]

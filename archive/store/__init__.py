"""The archive on disk: its folder, settings, people, records, editing session, media and caches."""

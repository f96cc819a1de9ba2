"""An archive on disk, and the `rummy` command. The command line is the stable interface; nothing is exported here."""

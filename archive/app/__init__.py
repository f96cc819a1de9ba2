"""The second front end: the archive in a browser. It routes, words and runs what the other parts do."""

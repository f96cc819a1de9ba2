"""The static site. It is made only from what `archive.publication` lets through."""

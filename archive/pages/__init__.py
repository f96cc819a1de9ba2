"""The site's pages. They are given only redacted records, so a new page cannot leak."""

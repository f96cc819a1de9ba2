"""`python -m benchmarks [NAME...]` runs the `main` of each module here that has one, or of those named."""

import compileall
import pkgutil
import sys
from importlib import import_module
from pathlib import Path

import benchmarks

# pip does this when it installs, so a user's commands never wait for it.
for package in ("archive", "engine"):
    compileall.compile_dir(Path(__file__).parents[1] / package, quiet=1)

for name in sys.argv[1:] or [
    module.name for module in pkgutil.iter_modules(benchmarks.__path__) if module.name[0] != "_"
]:
    if main := getattr(import_module(f"benchmarks.{name}"), "main", None):
        print(f"\n== {name}", flush=True)
        main()

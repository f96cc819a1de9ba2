"""`python -m benchmarks [NAME...]` runs the `main` of each module here that has one, or of those named."""

import pkgutil
import sys
from importlib import import_module

import benchmarks

for name in sys.argv[1:] or [
    module.name for module in pkgutil.iter_modules(benchmarks.__path__) if module.name[0] != "_"
]:
    if main := getattr(import_module(f"benchmarks.{name}"), "main", None):
        print(f"\n== {name}", flush=True)
        main()

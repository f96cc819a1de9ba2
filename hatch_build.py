"""Compiles the checker with mypyc, for a wheel that suits one platform and one Python. It is off unless asked for."""

from __future__ import annotations

import shutil
from contextlib import chdir
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from mypyc.build import mypycify
from setuptools import setup

# Where nearly all of the time goes when a legal record is checked. A module that defines what `engine` exports is
# left out, since what is compiled has no docstring, and a compiled class cannot be inherited from. So is the solver,
# which counts on lazy generator expressions, where mypyc makes lists.
_COMPILED = {
    "engine": "cards",
    "engine/table": "deal holding moves pack play points position scoring spreads whereabouts",
    "engine/notation": "actions keys lines statements text",
    "engine/checker": "deal ending facts hand ledger search turns",
}


class Compiler(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # In a copy, because a compiled module left in the checkout would hide every later change to its source.
        self._scratch = Path(mkdtemp())
        shutil.copytree(Path(self.root, "engine"), self._scratch / "engine")
        sources = [f"{folder}/{name}.py" for folder, names in _COMPILED.items() for name in names.split()]
        with chdir(self._scratch):
            modules: list[Any] = mypycify(
                ["--follow-imports=silent", "--ignore-missing-imports", *sources], group_name="engine"
            )
            setup(name="engine", packages=[], ext_modules=modules, script_args=["build_ext", "--build-lib", "compiled"])
        build_data["force_include"][str(self._scratch / "compiled")] = "/"
        build_data.update(infer_tag=True, pure_python=False)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        shutil.rmtree(self._scratch)

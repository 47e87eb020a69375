"""Print each direct dependency, pinned to the lowest version that pyproject.toml allows."""

import re
import tomllib
from pathlib import Path

for needed in tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["project"]["dependencies"]:
    if not (found := re.match(r"([\w.-]+)\s*>=\s*([\w.]+)", needed)):
        raise SystemExit(f"{needed} has no lowest version in pyproject.toml.")
    print(f"{found[1]}=={found[2]}")

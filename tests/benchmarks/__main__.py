"""Every benchmark, with its baselines, in one run: `python -m benchmarks`, from the tests folder."""

import os
import platform
import sys
import tempfile

from . import (
    dice,
    endurance,
    errands,
    full_disk,
    full_folder,
    importing,
    in_python,
    in_the_page,
    jobs,
    limits,
    maps,
    pictures,
    solving,
)

PARTS = {
    "python": in_python.run,
    "dice": dice.run,
    "page": in_the_page.run,
    "jobs": jobs.run,
    "errands": errands.run,
    "folder": full_folder.run,
    "maps": maps.run,
    "importing": importing.run,
    "pictures": pictures.run,
    "endurance": endurance.run,
    "full_disk": full_disk.run,
    "limits": limits.run,
    "solving": solving.speed,
    "plans": solving.plans,
    "tuning": solving.tuning,
}

with tempfile.TemporaryDirectory() as scratch:
    os.environ |= {"REFEREE_DATA_DIR": f"{scratch}/data", "REFEREE_CACHE_DIR": f"{scratch}/cache"}
    # An installed package has its bytecode, and so must a checkout that is being timed.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}, {os.cpu_count()} cores")
    for part in sys.argv[1:] or (
        "python",
        "dice",
        "solving",
        "page",
        "jobs",
        "folder",
        "maps",
        "importing",
        "pictures",
    ):
        PARTS[part]()

"""python -m tests.mutation PACKAGE [TESTS…], as in: python -m tests.mutation tracker/saves

Has mutmut plant small bugs in a copy of the package or file, one at a time, and lists those that
the tests let through. TESTS are arguments for pytest. A bug that is let through runs every test
that reaches it, so name quick ones. mutmut leaves out properties and code outside functions.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from configparser import ConfigParser
from pathlib import Path

ROOT = Path(__file__).parent.parent

# Any other package is tried against the folder of tests that has its name.
USUAL_TESTS = {
    "tracker/saves": ["tests/saves", "tests/commands/test_amend.py"],
    "tracker/engine/events": ["tests/engine", "tests/rulesets/common", "tests/saves"],
}
# Each costs time at every start of pytest.
UNUSED_PLUGINS = ["cacheprovider", "xdist", "textual-snapshot", "syrupy", "hypothesispytest"]


def copy_project(folder, package, tests):
    for name in ("tracker", "tests", "themes", "docs"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", folder)
    options = [f"--basetemp={folder / 'scratch'}", "--tb=no", "--assert=plain"]
    settings = ConfigParser()
    settings["mutmut"] = {
        "source_paths": "tracker",
        "only_mutate": package if package.endswith(".py") else f"{package}/*",
        "also_copy": "themes\ndocs",
        "pytest_add_cli_args": "\n".join(options + [f"-pno:{name}" for name in UNUSED_PLUGINS]),
        "pytest_add_cli_args_test_selection": "\n".join(tests),
        # A text gets one mutant, and not three.
        "disable_mutation_types": "string.lower\nstring.upper",
        # A fork of a process that has run tests has their caches, and waits for their threads.
        "process_isolation": "forkserver",
        "timeout_multiplier": "4",
        "timeout_constant": "3",
        "track_dependencies": "false",
        "use_git_change_detection": "false",
    }
    with (folder / "setup.cfg").open("w") as file:
        settings.write(file)


def main(package, *tests):
    package = Path(package).as_posix()
    folder = Path(tempfile.mkdtemp(prefix="mutants-"))
    usual = USUAL_TESTS.get(package, [f"tests/{Path(package).parts[1]}"])
    copy_project(folder, package, tests or usual)
    os.chdir(folder)
    # One at a time, since they share a scratch folder.
    for command in (["run", "--max-children", "1"], ["results"], ["export-cicd-stats"]):
        subprocess.run([sys.executable, "-m", "mutmut", *command], check=True)
    counts = json.loads(Path("mutants/mutmut-cicd-stats.json").read_text())
    caught = counts["killed"] + counts["timeout"]
    print(f"The tests caught {caught} of {counts['total']}: {caught / counts['total']:.0%}.")
    print(f"To see the others: cd {folder} && mutmut browse")


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)

"""usage: linreg [FOLDER] [JupyterLab options]

Copy the lessons that FOLDER lacks (default: linreg-course) and open the first one
in JupyterLab. Files that are already there are never changed.

Options go to JupyterLab, for example --no-browser or --port=8890.
`jupyter lab --help` lists them all.
"""

import sys
from collections.abc import Collection
from pathlib import Path

from linreg_helpers import shipped

DEFAULT_FOLDER = "linreg-course"


def split_arguments(
    arguments: list[str], flags: Collection[str]
) -> tuple[Path, list[str]]:
    """The folder, and the options. Flags are the options that take no value."""
    folders: list[str] = []
    options: list[str] = []
    value_is_due = False
    for word in arguments:
        is_option = word.startswith("-")
        (options if is_option or value_is_due else folders).append(word)
        value_is_due = is_option and "=" not in word and word.lstrip("-") not in flags
    if len(folders) > 1:
        sys.exit("Name one folder only. If its name has spaces, put it in quotes.")
    return Path(folders[0] if folders else DEFAULT_FOLDER).expanduser(), options


def lab_arguments(folder: Path, options: list[str]) -> list[str]:
    """JupyterLab refuses a setting given twice, so a default yields to an option."""
    defaults = {
        "ServerApp.ip": "127.0.0.1",
        "ServerApp.allow_root": "True",  # the only user in many containers
        "ServerApp.root_dir": str(folder.resolve()),
        "LabApp.default_url": f"/lab/tree/{shipped.lessons()[0].name}",
    }
    names = (option.partition("=")[0] for option in options if option.startswith("-"))
    given = {name.lstrip("-").split(".")[-1].replace("-", "_") for name in names}
    if "notebook_dir" in given:
        sys.exit("Name the folder without --notebook-dir: linreg FOLDER")
    return [
        f"--{setting}={value}"
        for setting, value in defaults.items()
        if setting.split(".")[-1] not in given
    ] + options


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    if {"-h", "--help"} & set(arguments):
        print(__doc__, end="")
        return
    from jupyterlab.labapp import LabApp  # slow, and --help does not need it

    folder, options = split_arguments(arguments, LabApp.flags)
    options = lab_arguments(folder, options)
    shipped.provide(folder, shipped.course_files())
    LabApp.launch_instance(options)


if __name__ == "__main__":
    main()

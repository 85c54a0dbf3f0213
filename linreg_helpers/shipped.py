"""The lessons that come with the package, and safe copies of them."""

import json
import os
import sys
from collections.abc import Mapping
from pathlib import Path


def course_folder() -> Path:
    """A wheel holds the lessons inside the package. A checkout has them beside it."""
    package = Path(__file__).resolve().parent
    inside = package / "lessons"
    return inside if inside.is_dir() else package.parent / "notebooks"


def lessons() -> list[Path]:
    return sorted(course_folder().glob("[0-9][0-9]_*.ipynb"))


def course_files() -> dict[str, bytes]:
    """The lessons and the glossary that they link to, by file name."""
    paths = [*lessons(), *course_folder().glob("glossary.md")]
    return {path.name: path.read_bytes() for path in paths}


def _write_missing(folder: Path, files: Mapping[str, bytes]) -> list[str]:
    folder.mkdir(parents=True, exist_ok=True)
    # A file gets its name only once it is whole, or the next run would keep half a lesson.
    draft = folder / f".linreg-{os.getpid()}.partial"
    written = []
    try:
        draft.touch()  # fails on a read-only folder, even one that lacks nothing
        for name, content in files.items():
            if not os.path.lexists(folder / name):
                draft.write_bytes(content)
                draft.rename(folder / name)
                written.append(name)
    finally:
        draft.unlink(missing_ok=True)
    return written


def _sources(notebook: bytes) -> list[str]:
    cells = ("".join(cell["source"]).strip() for cell in json.loads(notebook)["cells"])
    # Shift+Enter on the last cell adds an empty one, which is not an edit.
    return [source for source in cells if source]


def _differing(folder: Path, files: Mapping[str, bytes]) -> list[str]:
    """The notebooks whose text is not the given one. Outputs do not count."""

    def same(name: str) -> bool:
        try:
            return _sources((folder / name).read_bytes()) == _sources(files[name])
        except (OSError, ValueError, LookupError, TypeError):
            return False

    return [name for name in files if name.endswith(".ipynb") and not same(name)]


def provide(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write the files that the folder lacks, and say which of the others differ."""
    try:
        written = _write_missing(folder, files)
    except OSError as error:
        reason = "it is a file" if os.path.isfile(folder) else error.strerror
        sys.exit(f"Cannot write to {folder}: {reason}. Name another folder.")
    print(
        f"{folder}: {len(written)} new, {len(files) - len(written)} kept as they were."
    )
    if changed := _differing(folder, files):
        print("These differ from the course's version, by your edits or by an update:")
        print(*(f"  {name}" for name in changed), sep="\n")
        print("For a fresh copy of one, rename yours and run this command again.")
    sys.stdout.flush()

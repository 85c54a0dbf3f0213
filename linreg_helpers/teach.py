"""Tools for a lecturer: the answer key, and links to send to students."""

import argparse
import sys
from pathlib import Path

from linreg_helpers import answer_key, links, shipped


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="linreg-teach", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    answers = commands.add_parser("answers", help="write the lessons, solved")
    answers.add_argument(
        "folder",
        nargs="?",
        type=Path,
        default="linreg-answers",
        help="default: %(default)s. Files that are already there are never changed",
    )
    share = commands.add_parser("links", help="print Binder and JupyterHub links")
    share.add_argument("url", nargs="?", help="the repository (default: git's remote)")
    share.add_argument("--ref", help="a branch or tag (default: the default branch)")
    share.add_argument("--hub", help="the address of a JupyterHub with nbgitpuller")
    return parser


def main(arguments: list[str] | None = None) -> None:
    options = _parser().parse_args(arguments)
    if options.command == "answers":
        shipped.provide(options.folder.expanduser(), answer_key.answer_files())
        return
    try:
        print(links.report(options.url or links.git_remote(), options.ref, options.hub))
    except ValueError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()

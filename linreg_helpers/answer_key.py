"""The lessons with every exercise solved by its tested reference."""

import ast
import inspect
import json
import re
from pathlib import Path
from typing import Any

from linreg_helpers import shipped
from linreg_helpers.exercises import EXERCISES


def with_reference(code: str, answer: str, reference: Any) -> str:
    """Replace the definition called `answer` by the reference, under that name."""
    [stub] = [
        node
        for node in ast.parse(code).body
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name == answer
    ]
    # The name stands after def or class, and in quotes where a method returns self.
    own_name = rf'(^def |^class |-> "){reference.__name__}\b'
    solved = re.sub(own_name, rf"\1{answer}", inspect.getsource(reference), flags=re.M)
    first = min(node.lineno for node in [stub, *stub.decorator_list])
    lines = code.splitlines(keepends=True)
    lines[first - 1 : stub.end_lineno] = [solved]
    return "".join(lines)


def solve(lesson: Path) -> bytes:
    notebook = json.loads(lesson.read_bytes())
    cells = []
    for cell in notebook["cells"]:
        cells.append(cell)
        mark = cell["metadata"].get("linreg", {})
        if "exercise" not in mark:
            continue
        exercise = EXERCISES[mark["exercise"]]
        code = "".join(cell["source"])
        cell["source"] = with_reference(code, mark["answer"], exercise.reference)
        cell.update(outputs=[], execution_count=None)
        cells.append(
            {
                "cell_type": "markdown",
                "id": f"{cell['id']}-why",
                "metadata": {"slideshow": {"slide_type": "skip"}},
                "source": f"**Why this works.** {exercise.reasoning}",
            }
        )
    notebook["cells"] = cells
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()


def answer_files() -> dict[str, bytes]:
    solved = {lesson.name: solve(lesson) for lesson in shipped.lessons()}
    return shipped.course_files() | solved

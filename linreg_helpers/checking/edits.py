"""The small changes that mend common slips. Most are wrong for any one answer."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from linreg_helpers.checking.syntax import is_value, parts

# Where several changes would do, the one whose kind comes first is reported.
KINDS = {
    "outside": "In line {}, the marked name is a variable of the notebook. Work from the function's own arguments.",
    "operator": "In line {}, look at the operator.",
    "option": "In line {}, look at the options of the call.",
    "extra": "In line {}, look for a step that is not needed.",
    "brackets": "In line {}, look at the brackets, and at what is worked out first.",
    "statement": "Look at where line {} stands, and at when it runs.",
    "function": "In line {}, look at which function or keyword is used.",
    "name": "In line {}, look at which variable is used.",
    "index": "In line {}, look at which entries are picked or counted.",
    "number": "In line {}, look at the marked value. It must suit every input.",
    "order": "In line {}, look at the order of the parts.",
    "missing": "In line {}, look for something that is missing.",
    "factor": "In line {}, look for a missing factor or term.",
    "value": "In line {}, look at what the marked part works out.",
}
# Each group holds words that are mistaken for each other.
_GROUPS = """+ - * / @; ** * ^; / //; < <= > >= == !=; = += -= *= /=; and or & |;
    not ~ -; if while; break continue pass; int float; append extend; size ndim;
    sum mean prod max min median var std cumsum; argmin argmax min max argsort;
    log log10 log2 log1p exp sqrt abs square; zeros ones eye; zeros_like ones_like;
    hstack vstack column_stack concatenate stack array; dot outer multiply;
    inv pinv transpose; diag trace sum; maximum minimum max min; cosh sinh tanh;
    fit transform fit_transform predict; eig eigh eigvals eigvalsh svdvals"""
_MOST_PARTS = 500  # about 50 lines; to list the edits of more would use up the search
_FUNCTIONS = "FunctionDef", "Lambda"
_WORD = r'#.*|(?s:""".*?""")|\w+|\*\*|//|[-+*/<>=!]?=|\S'
_OPTIONS = "axis=0 axis=1 keepdims=True compute_uv=0 bias=True increasing=True start=1"
# In a form, § stands for the code that is there now.
_STEPS = """§**2 np.sqrt(§) -§ §.T np.abs(§) np.sum(§) np.mean(§) np.log(§) np.exp(§) 1/§
    np.linalg.inv(§) np.diag(§) np.ravel(§) np.array(§,float) §[:,None] §[0] §[1] §[-1]
    §[1:] §[:-1] §.max() §.min() §.mean(0) §.mean(1) §.sum(0) §.sum(1) np.squeeze(§) ~§
    1-§ len(§) §() §(axis=0)"""
_NUMBERS = "0 1 2 -1 .5 1. .1 np.inf -np.inf np.pi np.e -§ np.log(§) np.sqrt(§) §/10"
_PICKS = "§: :§ :,§ §,§ §,0 1§ : 0 -1 1: :-1"


class Edit(NamedTuple):
    kind: str  # empty for an edit that only goes with another, and is not shown
    span: tuple[int, int]
    form: str


Change = tuple[Edit, ...]
Given = dict[str, list[str]]  # code that an edit may bring in, by what it stands for
Forms = Iterator[tuple[str, Iterable[str]]]  # each list of forms, after its kind


def applied(text: str, edits: Iterable[Edit]) -> list[str]:
    """What each character of the text becomes. One edit may lie inside another."""
    pieces = list(text)
    for _, (start, end), form in sorted(edits, key=lambda e: e.span[1] - e.span[0]):
        new = form.replace("§", "".join(pieces[start:end]))
        pieces[start:end] = [new] + [""] * (end - start - 1)
    return pieces


def changes(text: str, given: Given) -> list[Change]:
    """Each single edit, then each that can be made in several places at once."""
    if len(parts(text)) > _MOST_PARTS:
        return []
    single: list[Change] = []
    alike = defaultdict(list)
    for function in (node for node in parts(text) if node.kind in _FUNCTIONS):
        if not any(node.kind in _FUNCTIONS for node in function.outer):
            nodes = [n for n in parts(text) if function in [n, *n.outer]]
            for edit in dict.fromkeys(_edits(text, nodes, given)):
                single.append((edit,))
                # These two are forgotten in places that do not read alike.
                is_habit = edit.kind == "option" or edit.form == "§_"
                old = "" if is_habit else text[slice(*edit.span)]
                alike[edit.kind, old, edit.form].append(edit)
            single += _moves([n for n in nodes[:-1] if isinstance(n, ast.stmt)])
    several: list[Change] = []
    for (kind, _, _), group in alike.items():
        if len(group) > 1 and kind not in ("factor", "order"):
            several.append(tuple(group))
        if 2 < len(group) < 6 and kind in ("option", "operator"):
            several += combinations(group, 2)

    def rank(change: Change) -> tuple[int, ...]:
        kind, (_, end), _ = change[0]
        is_repeated = kind != "outside" and sum(bool(e.kind) for e in change) > 1
        # A factor can go in many places, and the last is the natural one.
        place = -end if kind == "factor" else 0
        return kind == "value", is_repeated, list(KINDS).index(kind), place

    return sorted(single + several, key=rank)


def _edits(text: str, nodes: list[Any], given: Given) -> Iterator[Edit]:
    arguments = [n.arg for n in nodes if n.kind == "arg" and n.arg != "self"]
    stored = [n.text for n in nodes if isinstance(getattr(n, "ctx", 0), ast.Store)]
    names = [*arguments, *filter(str.isidentifier, stored)]
    names += re.findall(r"self\.\w+\b(?!\()", text)
    given = given | {"arguments": arguments, "names": list(dict.fromkeys(names))}
    for word in re.compile(_WORD).finditer(text, *nodes[-1].span):
        kind = "function" if word[0].isidentifier() else "operator"
        groups = [g for g in map(str.split, _GROUPS.split(";")) if word[0] in g]
        if re.match(r"[-+] *1\b(?!\.)", text[word.start() :]):
            groups = [["+", "-"]]  # `n * 1` would hide that the 1 is not needed
        for new in (w for group in groups for w in group if word[0] not in [w, *names]):
            prefix = "np." * (hasattr(np, new) and text[word.start() - 1] != ".")
            yield Edit(kind, word.span(), f" {prefix}{new} ")
    for node in nodes:
        for kind, forms in _of_any_part(node, given):
            yield from (Edit(kind, node.span, form) for form in forms)
        for rule in (_replace, _extend, _nest) if is_value(node) else ():
            for kind, forms in rule(node, given):
                closed = (f"({form.replace('§', '(§)')})" for form in forms)
                yield from (Edit(kind, node.span, form) for form in closed)
        items = getattr(node, "elts", getattr(node, "args", []))
        for a, b in combinations(getattr(items, "args", items)[:5], 2):
            swapped = b.text + text[a.span[1] : b.span[0]] + a.text
            yield Edit("order", (a.span[0], b.span[1]), swapped)


def _of_any_part(node: Any, given: Given) -> Forms:
    if node.role == "func":
        name = node.text.rpartition(".")[2]
        yield "option", [f"_partial(§,{option})" for option in _OPTIONS.split()]
        yield "function", [f"np.{name}", f"np.linalg.{name}"]
        yield "function", ["(lambda *a: np.linalg.lstsq(*a)[0])"] * (name == "solve")
    elif node.kind == "Attribute" and not hasattr(np.ndarray, node.attr):
        yield "name", ["§_"] * is_value(node)
    elif node.role == "slice":
        flipped = [sign.join(node.text.split(sign)[::-1]) for sign in ",:"]
        shorter = [node.text.strip(":"), node.text.partition(":")[0] + ":"]
        yield "index", _PICKS.split() + flipped + shorter
    elif node.kind == "keyword":
        yield "option", ["**{}"]
    elif node.kind == "arg" and node in node.parent.args[:1]:
        yield "missing", ["self,§"]
    elif isinstance(node, ast.stmt):
        yield "extra", ["pass"]
    if node.kind == "Expr" and is_value(node.value):
        yield "missing", ["return §", *(f"{name} = §" for name in given["names"])]


def _replace(node: Any, given: Given) -> Forms:
    """Something else in the place of a value."""
    old, names, sizes = node.text, given["names"], given["sizes"]
    if node.kind == "Constant":
        lengths = [size + shift for size in sizes for shift in ("", "-1", "+1")]
        kind = "option" if node.parent.kind == "keyword" else "number"
        yield kind, _NUMBERS.split() + lengths + names
    # A step has one value, and a loop needs one for each turn.
    loops = [n for n in node.outer if n.kind in ("For", "While")]
    if all(getattr(loop, "iter", None) in [node, *node.outer] for loop in loops):
        yield "value", given["steps"]
    if old in names:
        yield "name", [name for name in names if name != old]
        yield "extra", ["1"]
    elif node.kind == "Name":
        kind = "outside" if old in given["outside"] else "name"
        yield kind, [f"self.{old}", f"np.{old}", *names, *sizes]
    elif re.fullmatch(r"len\(\w+\)|\w+\.(size|shape(\[.*\])?)", old):
        yield "name", sizes


def _extend(node: Any, given: Given) -> Forms:
    """One more step applied to a value."""
    parent, names = node.parent, given["names"]
    counts = node.role in ("slice", "lower", "upper")
    counts |= getattr(parent, "func", node).text.endswith("range")
    yield "index" if counts else "factor", ["§+1", "§-1"]
    if node.kind == "Constant":
        return
    yield "missing", _STEPS.split()
    if node.text in names:
        yield "missing", [f"§[{sign}{name}]" for sign in ("", "~") for name in names]
    # One part of a product needs no factor of its own.
    if not isinstance(getattr(parent, "op", 0), ast.Mult | ast.Div | ast.MatMult):
        factors = ["2", *given["sizes"], *given["arguments"]]
        yield "factor", [f"§{sign}{factor}" for factor in factors for sign in "*/"]
    for name in names if parent.kind in ("Return", "Assign") else []:
        yield "factor", [f"§+{name}", f"§-{name}", f"{name}-§"]


def _operands(node: Any) -> list[Any]:
    receiver = getattr(getattr(node, "func", None), "value", None)
    return list(filter(is_value, [*ast.iter_child_nodes(node), receiver]))


def _with(outer: Any, inner: Any, new: str) -> str:
    start, end = (position - outer.span[0] for position in inner.span)
    return f"{outer.text[:start]}({new}){outer.text[end:]}"


def _sign(node: Any) -> str:
    return ast.unparse(ast.BinOp(ast.Name(""), node.op, ast.Name("")))


def _chain(node: Any) -> list[str]:
    """Operands and operators from left to right, with no brackets."""
    if node.kind != "BinOp":
        return [f"({node.text})"]
    return [*_chain(node.left), _sign(node), *_chain(node.right)]


def _nest(node: Any, _: Given) -> Forms:
    """The same operations with one dropped, or done in another order."""
    for child in _operands(node):
        yield "extra", [child.text]
        moved = {inner: _with(node, child, inner.text) for inner in _operands(child)}
        # f(g(a)) becomes g(f(a)), and f(a/b) becomes f(a)/f(b).
        yield "brackets", [_with(child, inner, new) for inner, new in moved.items()]
        if child.kind == "BinOp":
            yield "brackets", [_sign(child).join(f"({new})" for new in moved.values())]
    if node.kind == "BinOp":
        yield "order", [f"({node.right.text}){_sign(node)}({node.left.text})"]
        yield "operator", [f"~({node.right.text})"]
        words = _chain(node)
        for i, j in combinations(range(0, len(words), 2)[:9], 2):
            inside = "".join(words[i : j + 1])
            yield "brackets", ["".join([*words[:i], f"({inside})", *words[j + 1 :]])]
    elif node.kind == "Call":
        callee, inside = node.func.text, ",".join(item.text for item in node.args)
        forms = "", "[§]", "([§])", "((§))", "(*§)", "*(§)"
        yield "brackets", [callee + form.replace("§", inside) for form in forms]
        forms = ("1,§", "1,§+1", "len(§)") * (callee == "range")
        yield "index", [f"range({form.replace('§', inside)})" for form in forms]
    elif node.kind == "Subscript":
        yield "brackets", [f"{node.value.text}({node.slice.text})"]


def _moves(statements: list[Any]) -> Iterator[Change]:
    """A statement moved, or repeated inside a `while`."""
    for node in statements:
        lines = ast.unparse(node).splitlines()
        for other in (s for s in statements if node not in [s, *s.outer]):
            indent = "\n" + " " * other.col_offset
            moved = indent.join(lines)
            after = Edit("", other.span, f"§{indent}{moved}")
            yield (taken := Edit("statement", node.span, "pass")), after
            if other is other.parent.body[0]:
                yield taken, Edit("", other.span, f"{moved}{indent}§")
            if other.parent.kind == "While":
                yield Edit("statement", node.span, "§"), after

"""Which STACK questions are plain: one algebraic input, one test, then only known mistakes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from ardoise.authoring.importing.bank import BankQuestion, BankRecord, BankText, NotCarried, number
from ardoise.authoring.importing.kinds.keys import Keys
from ardoise.authoring.importing.prose.writer import Writer

TESTS: dict[str, Keys] = {
    "AlgEquiv": {},
    "Diff": {},
    "Int": {"compare": "up_to_constant"},
    "FacForm": {"form": "factored"},
    "SingleFrac": {"form": "single_fraction"},
    "PartFrac": {"form": "partial_fractions"},
}
_STOP = "-1"
# Words that only ask the computer for the answer. Our grammar has none of them.
_COMMANDS = re.compile(r"int|integrate|diff|solve|factor|expand|partfrac|simplify|\[\[[A-Z-]+\]\]")


@dataclass(frozen=True)
class TreeAnswer:
    """An answer that a node recognises."""

    expression: str
    score: Decimal
    feedback: BankText


@dataclass(frozen=True)
class PlainTree:
    test: str
    variable: str
    """The test's option, as Maxima."""
    key: TreeAnswer
    mistakes: tuple[TreeAnswer, ...]
    otherwise: BankText


def plain_tree(question: BankQuestion, writer: Writer) -> PlainTree:
    name = _input_name(question, writer)
    trees = question.records.get("prt", ())
    if len(trees) != 1:
        raise NotCarried(f"It has {len(trees)} response trees, and only one is covered.")
    if trees[0].get("feedbackvariables"):
        raise NotCarried("Its response tree computes feedback variables.")
    first, *later = _false_branch(question.records.get("prt/node", ()))
    if (test := first.get("answertest")) not in TESTS:
        raise NotCarried(f'The answer test "{test:.40}" is not covered.')
    key, *mistakes = (_outcome(node, name) for node in (first, *later))
    is_plain = all(node.get("answertest") == "AlgEquiv" for node in later)
    if key.score != 1 or not is_plain or any(mistake.score >= 1 for mistake in mistakes):
        raise _not_plain()
    otherwise = (first, *later)[-1].text("falsefeedback")
    if not otherwise.source:
        otherwise = first.text("falsefeedback")
    option = first.get("testoptions").strip("[]").partition(",")[0]
    return PlainTree(test, option, key, tuple(mistakes), otherwise)


def _not_plain() -> NotCarried:
    return NotCarried("Its response tree is more than one test followed by known mistakes.")


def _input_name(question: BankQuestion, writer: Writer) -> str:
    inputs = question.records.get("input", ())
    if len(inputs) != 1:
        raise NotCarried(f"It has {len(inputs)} inputs, and only one is covered.")
    if (kind := inputs[0].get("type") or "algebraic") != "algebraic":
        raise NotCarried(f'Its input is of the type "{kind:.40}", not "algebraic".')
    words = [word.strip() for word in inputs[0].get("forbidwords").split(",") if word.strip()]
    if barred := [word for word in words if not _COMMANDS.fullmatch(word)]:
        raise NotCarried(f'It forbids "{barred[0]:.40}" in the answer, which we cannot enforce.')
    if inputs[0].get("requirelowestterms") == "1":
        writer.note("Fractions need no longer be in lowest terms.")
    return inputs[0].get("name") or "ans1"


def _false_branch(nodes: tuple[BankRecord, ...]) -> Iterator[BankRecord]:
    left = {node.get("name") or "0": node for node in nodes}
    targets = {node.get(f"{branch}nextnode") for node in nodes for branch in ("true", "false")}
    name = next((one for one in left if one not in targets), "")
    while name != _STOP:
        if name not in left:
            raise _not_plain()
        yield (node := left.pop(name))
        name = node.get("falsenextnode") or _STOP


def _outcome(node: BankRecord, name: str) -> TreeAnswer:
    student, teacher = node.get("sans") or name, node.get("tans")
    if teacher == name and node.get("answertest") == "AlgEquiv":
        student, teacher = teacher, student
    if (
        student != name
        or re.search(rf"\b{re.escape(name)}\b", teacher)
        or node.get("truenextnode") not in ("", _STOP)
        or number(node.get("falsescore") or "0", "The score") != 0
    ):
        raise _not_plain()
    score = max(Decimal(0), min(number(node.get("truescore") or "1", "The score"), Decimal(1)))
    if node.get("truescoremode") == "-":
        score = Decimal(0)
    return TreeAnswer(teacher, score, node.text("truefeedback"))

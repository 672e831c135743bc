"""Decides whether two answers agree, and names the rule that explains a difference. docs/compatibility.md lists the rules."""

import math
import re
from collections.abc import Callable

from cases import Case
from engines import Answer

APPROXIMATED = re.compile(
    r"(a?(sin|cos|tan)h?|cot|sec|csc|atan2|exp|expm1|ln|log|log2|log10|log1p|cbrt|pow|hypot|SELECT (var_pop|stddev))\("
)


def rows(case: Case) -> tuple[list, list]:
    if case.form == "query":
        return sorted(case.ours.rows, key=str), sorted(case.theirs.rows, key=str)
    return case.ours.rows, case.theirs.rows


def error(answer: Answer) -> tuple[str, str]:
    """Returns what is compared of an error: its SQLSTATE and, unless it is a fault in the statement's text, its condition."""
    return answer.state, "" if answer.state.startswith("42") else answer.condition.partition(".")[0]


def agrees(case: Case) -> bool:
    ours, theirs = rows(case)
    return error(case.ours) == error(case.theirs) and case.ours.types == case.theirs.types and ours == theirs


def values_differ_only(case: Case, tolerable: Callable[[str, str], bool]) -> bool:
    ours, theirs = rows(case)
    if not ours or case.ours.types != case.theirs.types or len(ours) != len(theirs):
        return False
    pairs = [pair for row, other in zip(ours, theirs) for pair in zip(row, other)]
    return all(a == b or a is not None and b is not None and tolerable(a, b) for a, b in pairs)


def last_digit(case: Case) -> bool:
    return bool(APPROXIMATED.match(case.expression.sql)) and values_differ_only(
        case, lambda a, b: abs(float(a) - float(b)) <= 4 * math.ulp(float(b))
    )


def unnamed_error(case: Case) -> bool:
    return case.theirs.state == "none" and case.ours.state not in ("", "XX000")


def spark_internal_error(case: Case) -> bool:
    crashed = case.theirs.state == "XX000" or re.match(r"java\.lang\.(NegativeArraySize|NullPointer|ClassCast)Exception", case.theirs.message)
    return bool(crashed) and case.ours.state != "XX000"


RULES = {
    "last digit": last_digit,
    "error without a SQLSTATE": unnamed_error,
    "Spark's internal error": spark_internal_error,
}


def explain(case: Case) -> str | None:
    return next((name for name, applies in RULES.items() if applies(case)), None)

"""Makes typed random expressions from the templates in expressions.txt and the literals in values.txt."""

import re
from dataclasses import dataclass
from pathlib import Path
from random import Random

import literals


def read_sections(name: str) -> dict[str, list[str]]:
    sections: dict[str, list[str]] = {}
    for line in Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            entries = sections[line[1:-1]] = []
        elif line and not line.startswith("#"):
            entries += line.split(" ;; ")
    return sections


VALUES = read_sections("values.txt")
PLACEHOLDER = re.compile(r"\{([^{}]+)\}")
CHOICE = re.compile(r"(?<![A-Z])<([^<>{}]*,[^<>{}]*)>")


def spell_out(template: str) -> list[str]:
    choice = CHOICE.search(template)
    if not choice:
        return [template]
    before, after = template[: choice.start()], template[choice.end() :]
    return [spelled for word in choice[1].split(",") for spelled in spell_out(before + word + after)]


TEMPLATES = {
    family: [spelled for template in templates for spelled in spell_out(template)]
    for family, templates in read_sections("expressions.txt").items()
}

# The SQL types of each family. The table has a column of each.
FAMILIES = {
    "int": ["TINYINT", "SMALLINT", "INT", "BIGINT"],
    "decimal": [name for name in VALUES if name.startswith("DECIMAL")],
    "float": ["FLOAT", "DOUBLE"],
    "bool": ["BOOLEAN"],
    "string": ["STRING"],
    "collated": ["STRING COLLATE UTF8_LCASE"],
    "binary": ["BINARY"],
    "date": ["DATE"],
    "timestamp": ["TIMESTAMP", "TIMESTAMP_NTZ"],
    "time": ["TIME"],
    "months": ["INTERVAL YEAR TO MONTH"],
    "span": ["INTERVAL DAY TO SECOND"],
    "struct": ["STRUCT<a:INT,b:STRING>"],
    "variant": ["VARIANT"],
    "array<int>": ["ARRAY<INT>"],
    "array<string>": ["ARRAY<STRING>"],
    "array<float>": ["ARRAY<DOUBLE>"],
    "map<int>": ["MAP<STRING,INT>"],
}
NUMBERS = ["int", "decimal", "float"]
ELEMENTS = [family for family in FAMILIES if "<" not in family and family != "variant"] + NUMBERS + ["string"]
RESULTS = 3 * ["int", "decimal", "string", "bool"] + 2 * ["float", "timestamp", "array<U>"] + [*FAMILIES, "map<U>", "other"]

# Literals that also have a column, so that functions meet these arguments as vectors too.
POOLED = {"small": "INT"} | {
    name: "STRING" for name in ["number text", "datetime text", "json text", "regex", "like pattern", "datetime pattern"]
}
COLUMN_TYPES = {name: name for names in FAMILIES.values() for name in names} | POOLED

# The entries of values.txt that are no expressions.
SYNTAX = {word for name in VALUES if name.endswith(" type") or name in ("unit", "field", "comparison", "cast", "month and day") for word in VALUES[name]}

# How often an argument is of a family that the template did not ask for, which tests implicit casts and their errors.
# TIME and collated strings take no part, since Spark 4.1's casts of them follow no rule yet.
STRAY_ARGUMENTS = 0.02
STRAYS = [family for family in FAMILIES if family not in ("time", "collated")]


def column(section: str) -> str:
    return "c_" + re.sub(r"\W+", "_", section.lower()).strip("_")


def literal(random: Random, section: str) -> str:
    return random.random() < 0.4 and literals.draw(random, section) or random.choice(VALUES[section])


@dataclass(frozen=True)
class Expression:
    sql: str
    template: str = ""
    arguments: tuple["Expression", ...] = ()  # those that can stand alone: the body of a lambda cannot


class Generator:
    def __init__(self, random: Random, use_columns: bool) -> None:
        self.random = random
        self.use_columns = use_columns

    def expression(self) -> Expression:
        family = self.random.choice(RESULTS).replace("U", self.random.choice(ELEMENTS))
        return self.call(family, self.random.choice([1, 1, 2, 2, 3]), {})

    def call(self, family: str, depth: int, parameters: dict[str, str]) -> Expression:
        container, _, element = family.rstrip(">").rpartition("<")
        templates = TEMPLATES.get(family, [])
        if container:
            templates = templates + TEMPLATES[container + "<T>"]
        elif family in ELEMENTS and self.random.random() < 0.15:
            templates = TEMPLATES["T"]
        return self.fill(self.random.choice(templates), element, depth, parameters)

    def fill(self, template: str, element: str, depth: int, parameters: dict[str, str]) -> Expression:
        letters = {"T": element, "U": self.random.choice(ELEMENTS)}
        arguments, named = [], {}

        def replace(placeholder: re.Match) -> str:
            wanted = re.sub(r"\b[TU]\b", lambda letter: letters[letter[0]], placeholder[1])
            if wanted in named:
                return named[wanted]
            wanted, _, name = wanted.partition(" as ")
            wanted, _, parameter = wanted.partition(" with x:")
            scope = {parameter: "x"} if parameter else parameters
            argument = self.argument(self.random.choice(wanted.split("|")), depth - 1, scope)
            if argument.sql not in SYNTAX and not re.search(r"\bx\b", argument.sql if parameter else ""):
                arguments.append(argument)
            named[name] = argument.sql
            return argument.sql

        return Expression(PLACEHOLDER.sub(replace, template), template, tuple(arguments))

    def argument(self, wanted: str, depth: int, parameters: dict[str, str]) -> Expression:
        if wanted.startswith("constant "):
            return Expression(literal(self.random, wanted.removeprefix("constant ")))
        if wanted in VALUES:
            return self.leaf(wanted)
        if wanted == "any" or self.random.random() < STRAY_ARGUMENTS and wanted != "time":
            if self.random.random() < 0.1:
                return Expression("(NULL)")
            wanted = self.random.choice(list(FAMILIES) if wanted == "any" else STRAYS)
        family = wanted.replace("number", self.random.choice(NUMBERS))
        if family in parameters and self.random.random() < 0.8:
            return Expression(parameters[family])
        if depth > 0 and self.random.random() < 0.6:
            return self.call(family, depth, parameters)
        if family not in FAMILIES:
            container, _, element = family.rstrip(">").partition("<")
            template = "array({T}, {T}, {T})" if container == "array" else "map('a', {T}, '', {T})"
            return self.fill(template, element, 0, parameters)
        sql_type = self.random.choice(FAMILIES[family])
        if self.random.random() < 0.03:
            return Expression("(string(NULL) COLLATE UTF8_LCASE)" if family == "collated" else f"CAST(NULL AS {sql_type})")
        return self.leaf(sql_type)

    def leaf(self, section: str) -> Expression:
        if self.use_columns and section in COLUMN_TYPES and self.random.random() < 0.65:
            return Expression(column(section))
        return Expression(literal(self.random, section))


def table_rows(random: Random, count: int) -> list[list[str]]:
    """Returns rows of an id and a value for each of COLUMN_TYPES. Every column has a NULL."""
    columns = [[str(row) for row in range(count)]]
    for section, sql_type in COLUMN_TYPES.items():
        values = ["NULL", *(literal(random, section) for _ in range(count - 1))]
        random.shuffle(values)
        columns.append([f"CAST({value} AS {sql_type})" for value in values])
    return [list(row) for row in zip(*columns)]

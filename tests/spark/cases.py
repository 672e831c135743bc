"""A world is a time zone and some random tables. A case is an expression or a query in one world."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random

import expressions
import queries
from engines import Answer, SparkTables, run_lakescript, select_values
from expressions import Expression

ZONES = ["UTC", "America/Los_Angeles", "Europe/Berlin", "Asia/Kolkata", "America/Sao_Paulo", "Australia/Lord_Howe", "Pacific/Apia"]
SETTINGS = ["batch_rows = 2048", "batch_rows = 2048", "batch_rows = 5", "optimizer = false"]
ROWS = tuple(range(10))
COPIES = 500  # enough for the table's pages to be packed or to get dictionaries
QUERY_SHARE = 0.06
BATCH = 40

# How Lakescript meets an expression's arguments. Spark always reads them from the small table.
FORMS = ["literals", "literals", "literals", "flat", "flat", "encoded", "encoded", "filter", "variables"]


@dataclass
class Case:
    expression: Expression
    form: str  # one of FORMS, "query" or "ordered query"
    rows: tuple[int, ...] = ROWS  # those on which the expression is evaluated
    ours: Answer = field(default_factory=Answer)
    theirs: Answer = field(default_factory=Answer)
    # Only a case that differs gets these.
    parts: list["Case"] = field(default_factory=list)
    compiled: "Case | None" = None  # with the answer of Spark's generated code

    @property
    def is_query(self) -> bool:
        return self.form.endswith("query")

    @property
    def guarded(self) -> str:
        if self.rows == ROWS or self.form == "literals":
            return self.expression.sql
        return f"CASE WHEN id IN ({', '.join(map(str, self.rows))}) THEN {self.expression.sql} END"

    @property
    def words(self) -> set[str]:
        return set(re.findall(r"\w+", self.expression.sql))

    def part(self, expression: Expression) -> "Case":
        return Case(expression, "encoded" if self.form == "filter" else self.form, self.rows)

    def for_lakescript(self) -> str:
        match self.form:
            case "literals":
                return f"SELECT {self.guarded}"
            case "flat":
                return f"SELECT {self.guarded} FROM t ORDER BY id"
            case "encoded":
                return f"SELECT last(v) FROM (SELECT id, {self.guarded} AS v FROM copies) GROUP BY id ORDER BY id"
            case "filter":
                return f"SELECT id IN (SELECT id FROM copies WHERE {self.guarded}) FROM t ORDER BY id"
            case "variables":
                return f"DECLARE v = CASE WHEN false THEN {self.expression.sql} END; SET v = {self.expression.sql}; SELECT v"
        return self.expression.sql

    def for_spark(self) -> str:
        return f"({self.guarded}) IS TRUE" if self.form == "filter" else self.guarded

    def take(self, batch: Answer, position: int) -> None:
        rows = batch.rows[:1] if self.form in ("literals", "variables") else batch.rows
        self.theirs = Answer([batch.types[position]], [[row[position]] for row in rows])


class World:
    def __init__(self, seed: int, number: int, binary: Path) -> None:
        self.name = f"--seed {seed} --world {number}"
        random = Random(f"{seed}/{number}")
        self.binary = binary
        self.zone = ZONES[number % len(ZONES)]
        names = ["id", *map(expressions.column, expressions.COLUMN_TYPES)]
        rows = expressions.table_rows(random, len(ROWS))
        self.tables = {"t": (names, rows)}
        self.tables |= {name: (queries.COLUMNS, queries.table_rows(random, count)) for name, count in queries.TABLES.items()}
        self.setup = ";\n".join([
            f"SET TIME ZONE '{self.zone}'",
            *(f"CREATE TABLE {name} AS {select_values(table)}" for name, table in self.tables.items()),
            f"CREATE TABLE copies AS SELECT t.* FROM range({COPIES}) CROSS JOIN t",
            *(f"DECLARE {name} = {value}" for name, value in zip(names, rows[0])),
            f"SET lakescript.{random.choice(SETTINGS)}",
            "SELECT 1",
        ])

    def make_case(self, number: int) -> Case:
        random = Random(f"{self.name}/{number}")
        if random.random() < QUERY_SHARE:
            sql, ordered = queries.Generator(random).query()
            return Case(Expression(sql), "ordered query" if ordered else "query")
        form = random.choice(FORMS)
        generator = expressions.Generator(random, use_columns=form != "literals")
        expression = generator.call("bool", 2, {}) if form == "filter" else generator.expression()
        return Case(expression, form, ROWS[:1] if form == "variables" else ROWS)

    def ask_lakescript(self, cases: list[Case]) -> None:
        for case, answer in zip(cases, run_lakescript(self.binary, self.setup, [case.for_lakescript() for case in cases])):
            case.ours = answer

    def narrow(self, cases: list[Case]) -> None:
        """One bad row would hide the values of the others, so a failing case keeps either its good rows or one bad row."""
        for case in cases:
            if case.ours.condition.endswith("FILTER_NOT_BOOLEAN"):  # a stray argument changed its type
                case.form = "encoded"
        failing = [case for case in cases if case.ours.state and case.form in ("flat", "encoded", "filter")]
        probes = [[replace(case, form="flat", rows=(row,)) for row in ROWS] for case in failing]
        self.ask_lakescript([probe for group in probes for probe in group])
        for case, group in zip(failing, probes):
            good = tuple(probe.rows[0] for probe in group if not probe.ours.state)
            bad = [probe.rows for probe in group if probe.ours.state]
            draw = Random(case.expression.sql)
            if bad:
                case.rows = good if good and draw.random() < 0.6 else draw.choice(bad)
        self.ask_lakescript(failing)

    def ask_spark(self, spark: SparkTables, cases: list[Case]) -> None:
        """Asks for the expressions that should succeed many at a time."""
        together = []
        for case in cases:
            if case.is_query:
                case.theirs = spark.run(case.expression.sql)
            elif case.ours.state:
                self.ask_batch(spark, [case])
            else:
                together.append(case)
        for start in range(0, len(together), BATCH):
            self.ask_batch(spark, together[start : start + BATCH])

    def ask_batch(self, spark: SparkTables, cases: list[Case]) -> None:
        answer = spark.run(f"SELECT {', '.join(case.for_spark() for case in cases)} FROM t")
        if not answer.state:
            for position, case in enumerate(cases):
                case.take(answer, position)
        elif len(cases) == 1:
            cases[0].theirs = answer
        else:
            self.ask_batch(spark, cases[: len(cases) // 2])
            self.ask_batch(spark, cases[len(cases) // 2 :])

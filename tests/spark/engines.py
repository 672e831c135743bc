"""Runs statements on Lakescript and on Spark, and gives their answers in one form."""

import json
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from py4j.protocol import Py4JJavaError
from pyspark.errors.exceptions import captured
from pyspark.sql import SparkSession
from pyspark.sql.types import StructType

Table = tuple[list[str], list[list[str]]]  # the names of the columns, and rows of SQL expressions


@dataclass
class Answer:
    """Types and rows of text, or an error."""

    types: list[str] = field(default_factory=list)
    rows: list[list[str | None]] = field(default_factory=list)
    state: str = ""
    condition: str = ""
    message: str = ""

    def __str__(self) -> str:
        if self.state:
            return f"{self.state} {self.condition} {self.message[:160]!r}"
        return f"{', '.join(self.types)}: {json.dumps(self.rows, ensure_ascii=False)[:600]}"


def select_values(table: Table) -> str:
    names, rows = table
    return f"SELECT * FROM VALUES {', '.join('(' + ', '.join(row) + ')' for row in rows)} AS v({', '.join(names)})"


def run_lakescript(binary: Path, setup: str, cells: list[str]) -> list[Answer]:
    """Runs the cells in one fresh session."""
    source = "-- Databricks notebook source\n" + "\n-- COMMAND ----------\n".join([setup, *cells])
    command = [binary, "run", "--format", "json", "--keep-going", "--memory-limit", "2GB", "-"]
    process = subprocess.run(command, input=source.encode(), capture_output=True, check=False)
    answers = [read_cell(json.loads(line)) for line in process.stdout.splitlines()]
    if len(answers) <= len(cells):
        raise RuntimeError(f"Lakescript ended at {[setup, *cells][len(answers)]}\n{process.stderr.decode()[-2000:]}")
    if answers[0].state:
        raise RuntimeError(f"Lakescript could not make the tables: {answers[0]}")
    return answers[1:]


def read_cell(cell: dict) -> Answer:
    if error := cell["error"]:
        return Answer(state=error["sqlstate"], condition=error["condition"], message=error["message"])
    result = cell["results"][-1]
    return Answer([column["type"] for column in result["columns"]], result["rows"])


def start_spark() -> SparkSession:
    """Starts a Spark that is quick on many tiny statements: it interprets, and plans each of them once."""
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.memory": "1500m",
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseSerialGC",
        "spark.log.level": "OFF",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.sql.warehouse.dir": tempfile.gettempdir(),
        "spark.sql.ansi.enabled": "true",
        "spark.sql.timeType.enabled": "true",
        "spark.sql.adaptive.enabled": "false",
        "spark.sql.codegen.wholeStage": "false",
        "spark.sql.codegen.factoryMode": "NO_CODEGEN",
        "spark.sql.subexpressionElimination.enabled": "false",
        "spark.sql.constraintPropagation.enabled": "false",
        "spark.sql.autoBroadcastJoinThreshold": "-1",
        "spark.sql.shuffle.partitions": "1",
        "spark.sql.leafNodeDefaultParallelism": "1",
        "spark.sql.artifact.isolation.enabled": "false",
        "spark.sql.ui.explainMode": "simple",
        "spark.sql.maxPlanStringLength": "0",
        "spark.buffer.pageSize": "256k",
        "spark.shuffle.compress": "false",
        "spark.broadcast.compress": "false",
    }
    spark = SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()
    # PySpark's translation of a Java exception takes longer than the statement that raised it.
    captured.convert_exception = lambda _: captured.UnknownException(desc="", stackTrace="")
    return spark


class SparkTables:
    """A Spark session with a time zone and tables."""

    def __init__(self, spark: SparkSession, zone: str, tables: dict[str, Table]) -> None:
        self.session = spark._jsparkSession.newSession()
        self.session.conf().set("spark.sql.session.timeZone", zone)
        self.strings = spark._jvm.PythonUtils
        self.throwable = spark._jvm.java.lang.Class.forName("org.apache.spark.SparkThrowable")
        datasets = spark._jvm.org.apache.spark.sql.classic.Dataset
        for name, table in tables.items():
            evaluated = self.session.sql(select_values(table)).queryExecution().optimizedPlan()
            datasets.ofRows(self.session, evaluated).createTempView(name)

    def run(self, sql: str) -> Answer:
        try:
            frame = self.session.sql(sql)
            types = [column.dataType.simpleString() for column in StructType.fromJson(json.loads(frame.schema().json()))]
            names = [f"c{i}" for i in range(len(types))]
            texts = [f"hex({name})" if kind == "binary" else f"CAST({name} AS STRING)" for name, kind in zip(names, types)]
            as_json = frame.toDF(self.strings.toSeq(names)).selectExpr(self.strings.toSeq([f"to_json(array({', '.join(texts)}))"]))
            return Answer(types, [row for (row,) in json.loads(as_json.collectAsList().toString())])
        except Py4JJavaError as error:
            return self.failure(error.java_exception)

    @contextmanager
    def generating_code(self) -> Iterator[None]:
        """Makes Spark compile expressions, as it does by default for a real table."""
        settings = self.session.conf()
        settings.set("spark.sql.codegen.factoryMode", "FALLBACK")
        settings.set("spark.sql.optimizer.excludedRules", "org.apache.spark.sql.catalyst.optimizer.ConvertToLocalRelation")
        yield
        settings.set("spark.sql.codegen.factoryMode", "NO_CODEGEN")
        settings.unset("spark.sql.optimizer.excludedRules")

    def failure(self, exception) -> Answer:
        message = exception.toString()
        while exception is not None:
            if self.throwable.isInstance(exception) and exception.getCondition():
                return Answer(state=exception.getSqlState() or "none", condition=exception.getCondition(), message=exception.getMessage())
            exception = exception.getCause()
        return Answer(state="none", message=message)

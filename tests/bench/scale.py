"""Runs the same work on a table and on one with ten times the rows, each in a new kernel. Needs Linux."""

import re
import statistics
import sys
import time
from pathlib import Path

sys.dont_write_bytecode = True
from kernel import Lakescript  # noqa: E402
from workloads import tables, workloads  # noqa: E402

SIZES = (2_000_000, 20_000_000)
QUERIES = ("star-join", "outer-join", "many-groups", "latest-per-key", "running-total")
REPEAT = "BEGIN DECLARE i BIGINT DEFAULT 0; WHILE i < 20000 DO {} SET i = i + 1; END WHILE; END".format
UPDATE = "UPDATE events SET amount = 1 WHERE id = i * 7;"
CONSTANT = {
    "20,000 point updates": REPEAT(UPDATE),
    "20,000 rollbacks": REPEAT(f"""BEGIN DECLARE EXIT HANDLER FOR SQLSTATE '45000' BEGIN END;
        BEGIN ATOMIC {UPDATE} SIGNAL SQLSTATE '45000'; END; END;"""),
}


def megabytes(kernel, field):
    status = Path(f"/proc/{kernel.manager.provisioner.pid}/status").read_text()
    return int(re.search(field + r":\s*(\d+)", status)[1]) / 1024


def idle():
    kernel = Lakescript()
    started = megabytes(kernel, "VmRSS")
    kernel.run("SELECT 1")
    used, private = megabytes(kernel, "VmRSS"), megabytes(kernel, "RssAnon")
    kernel.close()
    return f"An idle kernel holds {started:.0f} MB, and {used:.0f} MB after one cell, of which {private:.0f} MB is private."


def measure(rows):
    kernel, figures = Lakescript(), {}
    for statement in tables(rows):
        if not statement.startswith("CREATE TABLE wide"):
            kernel.run(statement)
    for name, sql in ({work.name: work.sql for work in workloads() if work.name in QUERIES} | CONSTANT).items():
        times = []
        for _ in range(5):
            start = time.perf_counter()
            kernel.run(sql)
            times.append(1000 * (time.perf_counter() - start))
        figures[f"{name}, ms"] = statistics.median(times)
    figures["peak memory, MB"] = megabytes(kernel, "VmHWM")
    kernel.close()
    return figures


print(idle(), end="\n\n", flush=True)
small, large = map(measure, SIZES)
print(f"| | {SIZES[0]:,} rows | {SIZES[1]:,} rows | Ratio |\n|---|--:|--:|--:|")
for name, figure in small.items():
    print(f"| {name} | {figure:.0f} | {large[name]:.0f} | {large[name] / figure:.1f} |")

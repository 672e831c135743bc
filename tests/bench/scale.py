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
    status = Path(f"/proc/{kernel.manager.provisioner.pid}/status").read_text()
    figures["peak memory, MB"] = int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024
    kernel.close()
    return figures


small, large = map(measure, SIZES)
print(f"| | {SIZES[0]:,} rows | {SIZES[1]:,} rows | Ratio |\n|---|--:|--:|--:|")
for name, figure in small.items():
    print(f"| {name} | {figure:.0f} | {large[name]:.0f} | {large[name] / figure:.1f} |")

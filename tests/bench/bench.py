"""Times Lakescript, through its Jupyter kernel, beside DuckDB and PostgreSQL, and prints a Markdown table."""

import argparse
import math
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time

import duckdb

sys.dont_write_bytecode = True
from kernel import Lakescript  # noqa: E402
from workloads import tables, workloads  # noqa: E402


class DuckDB:
    def __init__(self):
        connection = duckdb.connect()
        self.run, self.close = lambda sql: connection.execute(sql).fetchall(), connection.close

    def number(self, query):
        return self.run(query)[0][0]


class Postgres:
    """A server without durability, on a socket in a temporary folder. psql's start-up is part of each time."""

    def __init__(self):
        self.folder = tempfile.TemporaryDirectory()
        self.server("initdb", "--username=bench", "--auth=trust", "--locale=C")
        options = f"-k {self.folder.name} -c listen_addresses= -c fsync=off -c synchronous_commit=off"
        self.server("pg_ctl", "start", "--wait", f"--log={self.folder.name}/log", f"--options={options}")

    def server(self, *command):
        as_user = ["unshare", "--map-user=1", "--map-group=1"] if os.geteuid() == 0 else []  # it refuses root
        subprocess.run([*as_user, *command, f"--pgdata={self.folder.name}/data"], check=True, stdout=subprocess.DEVNULL)

    def run(self, sql):
        command = ["psql", f"--host={self.folder.name}", "--username=bench", "-qAt", "--set=ON_ERROR_STOP=1", "postgres"]
        sql = sql.replace("CREATE TABLE", "CREATE UNLOGGED TABLE")
        return subprocess.run(command, input=sql, text=True, capture_output=True, check=True).stdout

    number = run

    def close(self):
        self.server("pg_ctl", "stop", "--mode=immediate")
        self.folder.cleanup()


def measure(work, contestants, runs):
    """The engines take turns. Returns each one's median in milliseconds."""
    times = [[] for _ in contestants]
    for _ in range(runs):
        for (engine, sql), seconds in zip(contestants, times):
            if work.reset:
                engine.run(work.reset)
            start = time.perf_counter()
            engine.run(sql)
            seconds.append(time.perf_counter() - start)
    ours, theirs = (float(engine.number(work.check or sql)) for engine, sql in contestants)
    if not math.isclose(ours, theirs, rel_tol=1e-9):
        raise RuntimeError(f"{work.name} gives {ours}, and {theirs} in the peer")
    return [1000 * statistics.median(seconds) for seconds in times]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="a regular expression for the workloads' names")
    parser.add_argument("--rows", type=int, default=5_000_000, help="rows in the largest table")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    files = tempfile.TemporaryDirectory()
    os.chdir(files.name)
    ours, peers = Lakescript(), {"duckdb": DuckDB(), "postgres": Postgres()}
    try:
        for statement in tables(options.rows):
            ours.run(statement)
            peers["duckdb"].run(statement)
        peers["duckdb"].run("COPY events TO 'events.csv'; COPY events TO 'events.parquet'")
        print("| Workload | Lakescript, ms | Peer, ms | Peer | Speed-up |\n|---|--:|--:|---|--:|")
        for work in workloads():
            if re.search(options.only, work.name):
                [(peer, sql)] = (work.peers or {"duckdb": work.sql}).items()
                mine, theirs = measure(work, [(ours, work.sql), (peers[peer], sql)], options.runs)
                print(f"| {work.name} | {mine:.1f} | {theirs:.1f} | {type(peers[peer]).__name__} | {theirs / mine:.1f} |", flush=True)
    finally:
        for engine in (ours, *peers.values()):
            engine.close()


if __name__ == "__main__":
    main()

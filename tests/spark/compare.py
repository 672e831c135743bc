"""Compares Lakescript with Spark on seeded random expressions and queries. Exits with 1 if a difference is unexplained."""

import argparse
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import rules
from cases import Case, World
from engines import SparkTables, start_spark

WORLD_SIZE = 500


def smallest_difference(world: World, spark: SparkTables, case: Case) -> Case:
    """Follows a difference down to the innermost expression that shows it."""
    if case.form == "filter":  # it shows NULL as false
        parts = [case.part(case.expression)]
    else:
        parts = [case.part(argument) for argument in case.expression.arguments]
    if parts:
        world.ask_lakescript(parts)
        world.ask_spark(spark, parts)
    case.parts = parts
    if causes := [smallest_difference(world, spark, part) for part in parts if not rules.agrees(part)]:
        return min(causes, key=lambda cause: rules.explain(cause) is not None)
    if not rules.explain(case):
        case.compiled = replace(case)
        with spark.generating_code():
            world.ask_spark(spark, [case.compiled])
    return case


def report(world: World, case: Case) -> str:
    ours, theirs = case.ours, case.theirs
    lines = [f"{case.guarded}\n  in {world.name} ({world.zone}, {case.form})"]
    if not case.is_query and ours.rows and theirs.rows and ours.types == theirs.types:
        row = next(i for i, pair in enumerate(zip(ours.rows, theirs.rows)) if pair[0] != pair[1])
        ours, theirs = ours.rows[row], theirs.rows[row]
    else:
        row = case.rows[0] if len(case.rows) == 1 else None
    if row is not None:
        names, rows = world.tables["t"]
        lines += [f"  where {name} = {value}" for name, value in zip(names[1:], rows[row][1:]) if name in case.words]
    return "\n".join([*lines, f"  Lakescript: {ours}", f"  Spark:      {theirs}\n"])


def compare(world: World, spark: SparkTables, count: int) -> Counter:
    cases = [world.make_case(number) for number in range(count)]
    world.ask_lakescript(cases)
    world.narrow(cases)
    world.ask_spark(spark, cases)
    outcomes = Counter()
    for case in cases:
        if rules.agrees(case):
            outcomes["same error" if case.ours.state else "same result"] += 1
            continue
        cause = smallest_difference(world, spark, case)
        rule = rules.explain(cause)
        outcomes[rule or "unexplained"] += 1
        if not rule:
            print(report(world, cause), flush=True)
    return outcomes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--world", type=int, help=f"run only this group of {WORLD_SIZE} cases")
    parser.add_argument("--binary", type=Path, default=Path(__file__).parents[2] / "bin" / "lakescript")
    options = parser.parse_args()
    started = time.monotonic()
    spark = start_spark()

    def run_world(number: int) -> Counter:
        world = World(options.seed, number, options.binary)
        count = min(WORLD_SIZE, options.cases - number * WORLD_SIZE)
        return compare(world, SparkTables(spark, world.zone, world.tables), count)

    numbers = range(-(-options.cases // WORLD_SIZE)) if options.world is None else [options.world]
    with ThreadPoolExecutor(2) as pool:
        outcomes = sum(pool.map(run_world, numbers), Counter())
    for name in rules.RULES:
        print(f"{outcomes[name]:5} {name}")
    print(
        f"{outcomes.total()} cases against Spark {spark.version}, seed {options.seed}, {time.monotonic() - started:.0f} s: "
        f"{outcomes['same result']} same results, {outcomes['same error']} same errors, "
        f"{sum(outcomes[name] for name in rules.RULES)} explained, {outcomes['unexplained']} unexplained"
    )
    return 1 if outcomes["unexplained"] else 0


if __name__ == "__main__":
    sys.exit(main())

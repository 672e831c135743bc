"""Makes random queries whose results do not depend on the plan.

Every relation has the same columns, so relations nest freely. Their expressions cannot fail, doubles are multiples of a
quarter so that sums are exact, and whatever depends on order is sorted by all columns.
"""

from random import Random

from expressions import FAMILIES, column

TABLES = {"p": 14, "q": 9, "r": 4}
DOMAINS = {
    "k": ("INT", ["0", "1", "2", "3", "-1"]),
    "n": ("BIGINT", ["1", "2", "3", "10", "5000000000"]),
    "m": ("DECIMAL(7,2)", ["1.00", "2.00", "2.50", "-0.75", "100.01"]),
    "f": ("DOUBLE", ["0D", "1D", "2.5D", "-0.25D"]),
    "s": ("STRING", ["''", "'a'", "'A'", "'b'", "'a rather long string'"]),
    "d": ("DATE", ["DATE'2024-02-28'", "DATE'2024-02-29'", "DATE'2024-03-01'", "DATE'1999-12-31'"]),
}
COLUMNS = list(DOMAINS)
NUMBERS = ["k", "n", "m", "f"]
VARIATIONS = {
    "k": ["{} + 1", "{} % 2", "- {}", "coalesce({}, 0)", "nullif({}, 1)"],
    "n": ["{} - 1", "{} div 2", "coalesce({}, 2)"],
    "m": ["abs({})", "round({})", "{} * 2"],
    "f": ["{} * 2", "{} + 0.5D"],
    "s": ["upper({})", "left({}, 1)", "nvl({}, 'b')"],
    "d": ["{} + 1", "last_day({})"],
}
JOINS = ["JOIN", "JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN"]
ANY_AGGREGATES = ["min({})", "max({})", "count({})", "count(DISTINCT {})"]
NUMBER_AGGREGATES = ["sum({})", "avg({})", "sum(DISTINCT {})", "median({})", "percentile({}, 0.25)"]
# Aggregates over the table of boundary values, by the families that they take.
BOUNDARY_AGGREGATES = [
    ([family for family in FAMILIES if family not in ("variant", "map<int>", "collated", "float")], [
        *ANY_AGGREGATES, "max_by(id, struct({}, id))", "sort_array(collect_list({}))", "sort_array(collect_set({}))",
        "mode() WITHIN GROUP (ORDER BY {})", "approx_count_distinct({})",
    ]),
    (["int", "decimal", "months", "span"], [
        "sum({})", "avg({})", "try_sum({})", "try_avg({})", "median({})", "percentile_approx({}, 0.5)",
        "percentile_cont(0.3) WITHIN GROUP (ORDER BY {} DESC)", "percentile_disc(0.6) WITHIN GROUP (ORDER BY {})",
    ]),
    (["float"], ["min({} + 0)", "max({} + 0)", "count(DISTINCT {})", "sum({})", "avg({})"]),
    (["int"], ["bit_and({})", "bit_or({})", "bit_xor({})", "var_pop({})", "stddev({})", "regr_count({}, id)", "regr_avgy({}, id)"]),
    (["bool"], ["bool_and({})", "bool_or({})", "count_if({})"]),
    (["string", "binary"], ["listagg({}) WITHIN GROUP (ORDER BY id DESC)"]),
]


def table_rows(random: Random, count: int) -> list[list[str]]:
    return [
        [f"CAST({random.choice([*values, 'NULL'])} AS {sql_type})" for sql_type, values in DOMAINS.values()]
        for _ in range(count)
    ]


class Generator:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.pick = random.choice
        self.aliases = 0

    def query(self) -> tuple[str, bool]:
        """Returns a query, and whether the order of its rows is fixed."""
        shape = self.pick([
            self.selection, self.selection, self.grouping, self.grouping, self.windows, self.windows,
            self.reshaping, self.boundary_aggregates, self.boundary_aggregates, self.boundary_order, self.ordering,
        ])
        return shape(), shape in (self.ordering, self.boundary_order)

    def some(self, make, most: int = 3) -> str:
        return ", ".join(make() for _ in range(self.random.randint(1, most)))

    def source(self, depth: int) -> tuple[str, str]:
        """Returns an item of FROM and its alias."""
        self.aliases += 1
        alias = f"t{self.aliases}"
        if depth <= 0 or self.random.random() < 0.3:
            return f"{self.pick(list(TABLES))} {alias}", alias
        return f"({self.relation(depth - 1)}) {alias}", alias

    def relation(self, depth: int) -> str:
        return self.pick([self.filtered, self.joined, self.joined, self.combined, self.reduced])(depth)

    def filtered(self, depth: int) -> str:
        source, alias = self.source(depth)
        return f"SELECT {self.row(alias)} FROM {source} WHERE {self.pick([self.condition, self.subquery_condition])(alias)}"

    def joined(self, depth: int) -> str:
        (left, a), (right, b) = self.source(depth), self.source(depth - 1)
        on = self.link(a, b)
        where = self.pick(["", f" WHERE {self.condition(a, b)}"])
        third, c = self.source(0)
        return self.pick([
            f"SELECT {self.row(a, b)} FROM {left} {self.pick(JOINS)} {right} ON {on}{where}",
            f"SELECT {self.row(a, b, c)} FROM {left} {self.pick(JOINS)} {right} ON {on} {self.pick(JOINS)} {third} ON {self.link(self.pick([a, b]), c)}{where}",
            f"SELECT {self.row(a)} FROM {left} {self.pick(['SEMI', 'ANTI'])} JOIN {right} ON {on}",
            f"SELECT k, {a}.n, {b}.m, {a}.f, s, {b}.d FROM {left} {self.pick(JOINS)} {right} USING (k, s){where}",
            f"SELECT * FROM {left} NATURAL {self.pick(JOINS)} {right}",
            f"SELECT {self.row(a, 'l')} FROM {left} {self.pick(['', 'LEFT '])}JOIN LATERAL (SELECT * FROM {third} WHERE {self.link(a, c)}) l",
        ])

    def combined(self, depth: int) -> str:
        (left, a), (right, b) = self.source(depth), self.source(depth)
        operator = f"{self.pick(['UNION', 'INTERSECT', 'EXCEPT'])}{self.pick(['', ' ALL'])}"
        kept = self.random.sample(COLUMNS, 2)  # whole rows would seldom match

        def row(alias: str) -> str:
            return ", ".join(f"{alias + '.' + name if name in kept else DOMAINS[name][1][1]} AS {name}" for name in COLUMNS)

        return f"SELECT {row(a)} FROM {left} {operator} SELECT {row(b)} FROM {right}"

    def reduced(self, depth: int) -> str:
        source, alias = self.source(depth)
        return self.pick([
            f"SELECT DISTINCT {self.row(alias)} FROM {source}",
            f"SELECT k, count(n) AS n, sum(m) AS m, max(f) AS f, s, min(d) AS d FROM {source} GROUP BY {self.pick(['k, s', 'ALL', 'ROLLUP (k, s)'])}",
            f"SELECT max(k) AS k, count(*) AS n, min(m) AS m, sum(f) AS f, max(s) AS s, min(d) AS d FROM {source}",
            f"SELECT * FROM {source} ORDER BY {self.total_order()} LIMIT {self.pick([0, 1, 5])} OFFSET {self.pick([0, 2])}",
            f"SELECT k, rank() OVER (PARTITION BY s ORDER BY {self.sort_key('n')}) AS n, m, f, s, d FROM {source}",
            f"WITH w AS (SELECT * FROM {source}) SELECT {self.row('u', 'v')} FROM w u JOIN w v ON {self.link('u', 'v')}",
        ])

    def value(self, name: str, *aliases: str) -> str:
        reference = f"{self.pick(aliases)}.{name}"
        return self.pick(VARIATIONS[name]).format(reference) if self.random.random() < 0.2 else reference

    def row(self, *aliases: str) -> str:
        return ", ".join(f"{self.value(name, *aliases)} AS {name}" for name in COLUMNS)

    def comparable(self) -> tuple[str, str]:
        name = self.pick(COLUMNS)
        return name, self.pick(NUMBERS) if name in NUMBERS and self.random.random() < 0.3 else name

    def condition(self, *aliases: str) -> str:
        if self.random.random() < 0.3:
            return f"{self.pick(['', 'NOT '])}({self.condition(*aliases)} {self.pick(['AND', 'OR', 'OR'])} {self.condition(*aliases)})"
        name, other = self.comparable()
        constants = DOMAINS[other][1]
        return f"{self.value(name, *aliases)} " + self.pick([
            f"{self.pick(['=', '<>', '<', '>=', '<=>'])} {self.pick([self.pick(constants), self.value(other, *aliases)])}",
            f"{self.pick(['IN', 'NOT IN'])} ({self.some(lambda: self.pick([*constants, 'NULL']))})",
            f"BETWEEN {self.pick(constants)} AND {self.pick(constants)}",
            self.pick(["IS NULL", "IS NOT NULL"]),
        ])

    def link(self, a: str, b: str) -> str:
        name, other = self.comparable()
        link = f"{self.value(name, a)} {self.pick(['=', '=', '=', '=', '<=>', '<', '<>'])} {self.value(other, b)}"
        if self.random.random() < 0.4:
            return f"({link} {self.pick(['AND', 'AND', 'OR'])} {self.pick([self.link, self.condition])(a, b)})"
        return link

    def subquery(self, outer: str, select: str) -> str:
        source, alias = self.source(self.pick([0, 0, 1]))
        where = self.link(alias, outer) if self.random.random() < 0.7 else self.condition(alias)
        if self.random.random() < 0.15:
            where += f" AND ({self.subquery_condition(alias)})"
        return f"(SELECT {select.replace('@', alias + '.')} FROM {source} WHERE {where})"

    def subquery_condition(self, outer: str) -> str:
        name, other = self.comparable()
        negation = self.pick(["", "NOT "])
        return self.pick([
            f"{negation}EXISTS {self.subquery(outer, '1')}",
            f"{outer}.{name} {negation}IN {self.subquery(outer, '@' + other)}",
            f"({outer}.k, {outer}.s) {negation}IN {self.subquery(outer, '@k, @s')}",
            f"{outer}.{name} >= {self.subquery(outer, f'min(@{other})')}",
            f"{outer}.k = {self.subquery(outer, 'count(*)')}",
            f"{outer}.n {negation}IN (SELECT count(*) FROM p i WHERE i.{other} = {outer}.{other} GROUP BY i.s)",
            f"{negation}EXISTS (SELECT max(i.m) FROM q i WHERE i.{other} = {outer}.{other} HAVING count(*) {self.pick(['= 0', '> 1'])})",
            f"{outer}.{name} <=> (SELECT i.{name} FROM p i WHERE i.k = {outer}.k ORDER BY {self.sort_key('i.' + name)} LIMIT 1)",
        ]) + self.pick(["", "", f" OR {self.condition(outer)}"])

    def aggregate(self, alias: str) -> str:
        name = self.pick(COLUMNS)
        call = self.pick(ANY_AGGREGATES + (NUMBER_AGGREGATES if name in NUMBERS else [])).format(self.value(name, alias))
        return call + (f" FILTER (WHERE {self.condition(alias)})" if self.random.random() < 0.2 else "")

    def sort_key(self, name: str) -> str:
        return name + self.pick(["", " DESC"]) + self.pick(["", "", " NULLS FIRST", " NULLS LAST"])

    def total_order(self) -> str:
        return ", ".join(map(self.sort_key, self.random.sample(COLUMNS, len(COLUMNS))))

    def selection(self) -> str:
        if self.random.random() < 0.7:
            return self.relation(2)
        source, alias = self.source(1)
        scalar = self.subquery(alias, self.pick(["count(*)", "count(@n) + 1", "sum(@m)", "coalesce(max(@s), 'none')"]))
        return f"SELECT *, {scalar}, EXISTS {self.subquery(alias, '1')} FROM {source}"

    def ordering(self) -> str:
        return f"SELECT * FROM {self.source(2)[0]} ORDER BY {self.total_order()}{self.pick(['', ' LIMIT 7', ' OFFSET 3'])}"

    def grouping(self) -> str:
        source, alias = self.source(2)
        a, b = self.random.sample(COLUMNS, 2)
        sets = self.pick([f"ROLLUP ({a}, {b})", f"CUBE ({a}, {b})", f"GROUPING SETS (({a}), ({b}, {a}), ({a}))", f"{a}, ROLLUP ({b})"])
        keys, clause = self.pick([
            ("count(*)", ""), (a, " GROUP BY 1"), (f"{a}, {b}", " GROUP BY ALL"),
            (f"{a}, {b}, grouping({b}), grouping_id()", f" GROUP BY {sets}"),
        ])
        having = self.pick(["", "", " HAVING count(*) > 1"])
        return f"SELECT {keys}, {self.some(lambda: self.aggregate(alias))} FROM {source}{clause}{having}"

    def window(self) -> str:
        name, number = self.pick(COLUMNS), self.pick(NUMBERS)
        partition = self.pick(["", f"PARTITION BY {self.pick(COLUMNS)} "])
        start = self.pick(["UNBOUNDED PRECEDING", "2 PRECEDING", "1 PRECEDING", "CURRENT ROW"])
        end = self.pick(["UNBOUNDED FOLLOWING", "2 FOLLOWING", "CURRENT ROW"])
        frame = self.pick([f"{start} AND {end}"] * 3 + ["3 PRECEDING AND 1 PRECEDING", "1 FOLLOWING AND 3 FOLLOWING"])
        aggregate = self.pick([f"sum({number})", f"avg({number})", f"min({name})", f"max({name})", f"count({name})"])
        nulls = self.pick(["", " IGNORE NULLS"])
        by_row = f"{partition}ORDER BY {self.total_order()}"
        return self.pick([
            f"{self.pick(['rank', 'dense_rank', 'percent_rank', 'cume_dist'])}() OVER ({partition}ORDER BY {self.sort_key(name)})",
            f"{self.pick(['row_number()', 'ntile(3)'])} OVER ({by_row})",
            f"{self.pick(['lag', 'lead'])}({name}, {self.pick([1, 2])}, {self.pick(['NULL', DOMAINS[name][1][0]])}){nulls} OVER ({by_row})",
            f"{self.pick([f'first({name})', f'last({name})', f'nth_value({name}, 2)'])}{nulls} OVER ({by_row} ROWS BETWEEN {frame})",
            f"{aggregate} OVER ({by_row} ROWS BETWEEN {frame})",
            f"{aggregate} OVER ({partition}ORDER BY {self.sort_key(self.pick([*NUMBERS, 'd']))} RANGE BETWEEN {frame})",
            f"{aggregate} OVER ({partition}{self.pick(['', 'ORDER BY ' + self.sort_key(name)])})",
        ])

    def windows(self) -> str:
        return f"SELECT *, {self.some(self.window, 2)} FROM (SELECT DISTINCT * FROM {self.source(1)[0]})"

    def reshaping(self) -> str:
        source, alias = self.source(1)
        return self.pick([
            f"SELECT * FROM (SELECT k, s, m FROM {source}) PIVOT ({self.pick(['sum(m)', 'max(m) a, avg(m) b'])} FOR s IN ('a', 'b' AS bee))",
            f"SELECT * FROM (SELECT k, n, m, s FROM {source}) UNPIVOT {self.pick(['', 'INCLUDE NULLS '])}(v FOR name IN (k, n, m))",
            f"SELECT s, i, v FROM {source} LATERAL VIEW {self.pick(['', 'OUTER '])}posexplode(array_repeat(n, k)) e AS i, v",
            f"SELECT d, stack(2, k, s, k + 1) FROM {source}",
            f"WITH RECURSIVE c (v, level) AS (SELECT k, 0 FROM r UNION ALL SELECT q.k, level + 1 FROM c JOIN q ON q.n = v WHERE level < 2) SELECT * FROM c",
            f"FROM {source} |> WHERE {self.condition(alias)} |> AGGREGATE {self.aggregate(alias)} AS v GROUP BY s",
        ])

    def boundary_aggregates(self) -> str:
        families, calls = self.pick(BOUNDARY_AGGREGATES)
        argument = column(self.pick(FAMILIES[self.pick(families)]))
        return f"SELECT {self.pick(calls).format(argument)} FROM t{self.pick(['', ' GROUP BY id % 3', ' GROUP BY c_boolean'])}"

    def boundary_order(self) -> str:
        key = column(self.pick(FAMILIES[self.pick([name for name in FAMILIES if name not in ("variant", "map<int>")])]))
        return self.pick([
            f"SELECT id FROM t ORDER BY {self.sort_key(key)}, id",
            f"SELECT id, max({key}) OVER (ORDER BY id ROWS 2 PRECEDING) = lag({key}) OVER (ORDER BY id) FROM t ORDER BY id",
            f"SELECT id FROM t WHERE {key} {self.pick(['IN', 'NOT IN'])} (SELECT {key} FROM t WHERE id < 3) ORDER BY id",
            f"SELECT count(*) FROM (SELECT {key} FROM t {self.pick(['UNION', 'EXCEPT ALL', 'INTERSECT'])} SELECT {key} FROM t WHERE id > 4)",
            f"SELECT min(id), count(*) FROM t GROUP BY {key} ORDER BY 1",
            f"SELECT a.id, b.id FROM t a JOIN t b ON a.{key} {self.pick(['=', '<=>'])} b.{key} ORDER BY 1, 2",
            f"SELECT id, rank() OVER (ORDER BY {self.sort_key(key)}), count(*) OVER (PARTITION BY {key}) FROM t ORDER BY id",
        ])

"""The benchmark's tables and workloads. Each workload ends in one number, on which the engines must agree."""

from dataclasses import dataclass, field


@dataclass
class Workload:
    name: str
    sql: str  # timed; DuckDB runs it too unless there are peers
    check: str = ""  # the query that gives the number, if sql is not one
    reset: str = ""  # before each run, untimed
    peers: dict[str, str] = field(default_factory=dict)  # the same job in a peer's own language


def draw(salt: int, values: int) -> str:
    """Scatters the row number over that many values, alike in every engine."""
    scattered = f"((id + {salt}) * {48271 + 7919 * salt} % 1000000007)"
    return f"({scattered} * {scattered} % 1000000007 % {values})"


def tables(rows: int) -> list[str]:
    shoppers, products = rows // 10, rows // 100
    columns = {
        f"events {rows}": f"""id, {draw(1, shoppers)} AS shopper, CAST({draw(2, products)} AS INT) AS product,
            CAST({draw(3, 500)} AS INT) AS store, DATE '2024-01-01' + CAST({draw(4, 730)} AS INT) AS day,
            CAST({draw(5, 50000)} * 0.01 AS DECIMAL(12,2)) AS amount, CAST({draw(6, 10**6)} AS DOUBLE) / 7 AS score,
            'channel-' || {draw(7, 6)} AS channel""",
        f"shoppers {shoppers}": f"""id, ' Shopper  ' || {draw(1, 10**8)} || '@Example.COM ' AS email,
            '+1 (' || {draw(2, 900)} || ') 555-' || {draw(3, 10**4)} AS phone, 'customer segment ' || {draw(4, 12)} AS segment,
            '{{"plan": "p' || {draw(5, 4)} || '", "visits": ' || {draw(6, 99)} || ', "home": {{"zip": "' || {draw(7, 10**5)} || '"}}}}' AS profile""",
        f"products {products}": f"CAST(id AS INT) AS id, CAST({draw(1, 200)} AS INT) AS brand, 'category ' || {draw(2, 30)} AS category",
        "brands 200": f"CAST(id AS INT) AS id, 'brand number ' || id AS name, {draw(1, 3)} AS tier",
        "stores 500": f"CAST(id AS INT) AS id, CAST({draw(1, 20)} AS INT) AS region",
        "regions 20": "CAST(id AS INT) AS id, 'sales region ' || id AS name",
        "days 730": "DATE '2024-01-01' + CAST(id AS INT) AS day, id % 7 AS weekday",
        f"wide {rows // 100}": ", ".join(f"{draw(c, 1000)} AS c{c}" for c in range(500)),
    }
    return [
        f"CREATE TABLE {name} AS SELECT {select} FROM range({count}) AS r(id)"
        for (name, count), select in ((key.split(), select) for key, select in columns.items())
    ]


def queries() -> list[Workload]:
    over = "SELECT sum(x) FROM (SELECT {} AS x FROM {}) AS t".format
    return [
        Workload("star-join", """SELECT sum(total * length(place || maker || segment)) FROM (
            SELECT r.name AS place, b.name AS maker, c.segment, sum(e.amount) AS total
            FROM events e JOIN shoppers c ON c.id = e.shopper JOIN products p ON p.id = e.product JOIN brands b ON b.id = p.brand
              JOIN stores s ON s.id = e.store JOIN regions r ON r.id = s.region JOIN days d ON d.day = e.day
            WHERE d.weekday < 5 AND b.tier = 1 GROUP BY 1, 2, 3) AS t"""),
        Workload("string-key-join", """SELECT count(*) FROM shoppers a JOIN shoppers b ON a.email = b.email AND a.id <= b.id"""),
        Workload("sparse-key-join", "SELECT count(*) FROM events a JOIN events b ON a.score = b.score AND a.day = b.day WHERE b.store < 100"),
        Workload("either-key-join", """SELECT count(*) FROM shoppers a JOIN shoppers b ON a.email = b.email OR a.phone = b.phone
            WHERE a.id < 2000 AND b.id < 20000"""),
        Workload("outer-join", """SELECT sum(coalesce(c.id, 1)) FROM events e
            LEFT JOIN (SELECT * FROM shoppers WHERE id % 3 = 0) AS c ON c.id = e.shopper"""),
        Workload("range-join", """SELECT sum(b.id) FROM events e JOIN brands b ON e.amount >= b.id * 2.5 AND e.amount < b.id * 2.5 + 2.5
            WHERE e.store < 50"""),
        Workload("repeated-cte", """WITH daily AS (SELECT store, day, sum(amount) AS total FROM events GROUP BY store, day)
            SELECT count(*) FROM daily a JOIN daily b ON b.store = a.store AND b.day = a.day + 1
            WHERE b.total > a.total AND a.total > (SELECT avg(total) FROM daily)"""),
        Workload("correlated", """SELECT count(*) FROM events e WHERE amount > (SELECT avg(amount) * 1.5 FROM events WHERE product = e.product)"""),
        Workload("running-total", over("sum(amount) OVER (PARTITION BY shopper ORDER BY day, id)", "events")),
        Workload("latest-per-key", """SELECT sum(id) FROM (SELECT id FROM events
            QUALIFY row_number() OVER (PARTITION BY shopper ORDER BY day DESC, id) = 1) AS t"""),
        Workload("best-per-group", """SELECT sum(id) FROM (SELECT id FROM events
            QUALIFY row_number() OVER (PARTITION BY store ORDER BY score DESC, id) <= 3) AS t"""),
        Workload("share-of-total", over("score / sum(score) OVER (PARTITION BY store)", "events")),
        Workload("sort", "SELECT sum(id) FROM (SELECT id FROM events ORDER BY channel, score DESC, id LIMIT 10 OFFSET 2000000) AS t"),
        Workload("top-n", "SELECT sum(id) FROM (SELECT id FROM events ORDER BY score DESC, id LIMIT 100) AS t"),
        Workload("grouping-sets", over("sum(amount)", "events GROUP BY CUBE (store, channel, year(day))")),
        Workload("many-groups", over("max(score) + count(*)", "events GROUP BY shopper, day")),
        Workload("joined-names", over("sum(amount) * length(email || phone)", "events e JOIN shoppers c ON c.id = e.shopper GROUP BY email, phone, segment")),
        Workload("by-month", over("sum(amount) * length(month)", "(SELECT date_format(day, 'yyyy-MM') AS month, amount FROM events) AS e GROUP BY month"),
                 peers={"duckdb": over("sum(amount) * length(month)", "(SELECT strftime(day, '%Y-%m') AS month, amount FROM events) AS e GROUP BY month")}),
        Workload("distinct-counts", over("count(DISTINCT shopper) + count(DISTINCT day)", "events GROUP BY channel")),
        Workload("conditional-sums", over(" + ".join(f"sum(CASE WHEN channel = 'channel-{c}' THEN amount ELSE 0 END)" for c in range(6)), "events GROUP BY store")),
        Workload("median", over("median(score)", "events GROUP BY store")),
        Workload("set-operation", "SELECT count(*) FROM (SELECT shopper FROM events WHERE store < 250 EXCEPT SELECT shopper FROM events WHERE store > 480) AS t"),
        Workload("string-cleaning", over("length(replace(lower(trim(email)), '  ', '.') || substr(phone, 5, 3))", "shoppers")),
        Workload("hashed-keys", "SELECT count(DISTINCT md5(email || phone)) FROM shoppers"),
        Workload("rounded-amounts", over("round(amount * 1.19 * 0.97, 2)", "events")),
        Workload("regex", over("length(regexp_extract(phone, '([0-9]+)-([0-9]+)', 2))", "shoppers")),
        Workload("json", over("CAST(profile:visits AS INT) + length(profile:home.zip)", "shoppers"),
                 peers={"duckdb": over("CAST(profile->>'visits' AS INT) + length(profile->>'$.home.zip')", "shoppers")}),
        Workload("wide-table", over(" + ".join(f"max(c{c})" for c in range(0, 500, 2)), "wide")),
        Workload("first-rows", "SELECT * FROM events WHERE amount > 1", check="SELECT count(*) FROM events WHERE amount > 1",
                 peers={"duckdb": "SELECT * FROM events WHERE amount > 1 LIMIT 100; SELECT count(*) FROM events WHERE amount > 1"}),
    ]


def writes() -> list[Workload]:
    listed = ", ".join(f"({i}, 'item {i * 7}', {i % 977}.25, DATE '2025-03-{1 + i % 28:02}')" for i in range(10_000))
    changes = "UPDATE events SET amount = amount + 1 WHERE store < 250; DELETE FROM events WHERE channel = 'channel-1'"
    loads = {"reset": "DROP TABLE IF EXISTS loaded", "check": "SELECT sum(amount) FROM loaded"}
    return [
        Workload("deduplicating-merge", """MERGE INTO latest t USING (SELECT shopper, day, amount FROM events WHERE store < 100
                QUALIFY row_number() OVER (PARTITION BY shopper ORDER BY day DESC, id) = 1) AS s ON t.shopper = s.shopper
              WHEN MATCHED AND s.day > t.day THEN UPDATE SET day = s.day, amount = s.amount
              WHEN NOT MATCHED THEN INSERT (shopper, day, amount) VALUES (s.shopper, s.day, s.amount)""",
                 reset="CREATE OR REPLACE TABLE latest AS SELECT shopper, min(day) AS day, min(amount) AS amount FROM events WHERE store > 400 GROUP BY shopper",
                 check="SELECT sum(amount) FROM latest"),
        Workload("scattered-merge", """MERGE INTO copied t USING (SELECT id, amount + 1 AS amount FROM events WHERE store = 7) AS s ON t.id = s.id
              WHEN MATCHED THEN UPDATE SET amount = s.amount, score = 0, channel = 'corrected' """,
                 reset="CREATE OR REPLACE TABLE copied AS SELECT * FROM events", check="SELECT sum(amount) FROM copied"),
        Workload("update-and-undo", f"BEGIN TRANSACTION; {changes}; ROLLBACK", check="SELECT sum(amount) FROM events"),
        Workload("load-csv", "CREATE TABLE loaded AS SELECT * FROM read_files('events.csv')", **loads,
                 peers={"duckdb": "CREATE TABLE loaded AS SELECT * FROM 'events.csv'"}),
        Workload("load-parquet", "CREATE TABLE loaded AS SELECT * FROM parquet.`events.parquet`", **loads,
                 peers={"duckdb": "CREATE TABLE loaded AS SELECT * FROM 'events.parquet'"}),
        Workload("wide-copy", "CREATE TABLE copied AS SELECT * FROM wide WHERE c1 < 500",
                 reset="DROP TABLE IF EXISTS copied", check="SELECT sum(c499) FROM copied"),
        Workload("values-list", f"INSERT INTO listed VALUES {listed}", check="SELECT sum(price) FROM listed",
                 reset="CREATE OR REPLACE TABLE listed (id INT, name STRING, price DECIMAL(8,2), day DATE)"),
    ]


def scripts() -> list[Workload]:
    fresh = "DROP TABLE IF EXISTS log; CREATE TABLE log (n BIGINT)"
    seeded = f"{fresh}; DROP TABLE IF EXISTS seed; CREATE TABLE seed (id INT PRIMARY KEY, uses INT); INSERT INTO seed VALUES " + ",".join(f"({i}, 0)" for i in range(500))
    pairs = "SELECT a.id * b.id AS v FROM seed a CROSS JOIN seed b"

    def script(name: str, ours: str, theirs: str, declare: str = "", define: tuple[str, str] = ("", "")) -> Workload:
        return Workload(
            name, f"{define[0]} BEGIN DECLARE i, total BIGINT DEFAULT 0; {ours} INSERT INTO log VALUES (total); END",
            check="SELECT sum(n) + (SELECT sum(uses) FROM seed) FROM log", reset=seeded,
            peers={"postgres": f"{define[1]} DO $$ DECLARE i BIGINT := 0; total BIGINT := 0; {declare} BEGIN {theirs} INSERT INTO log VALUES (total); END $$"},
        )

    def repeated(name: str, times: int, ours: str, theirs: str, **more) -> Workload:
        return script(name, f"WHILE i < {times} DO {ours}; SET i = i + 1; END WHILE;", f"WHILE i < {times} LOOP {theirs}; i := i + 1; END LOOP;", **more)

    return [
        repeated("loop", 3_000_000, "IF i % 7 < 3 THEN SET total = total + i; END IF", "IF i % 7 < 3 THEN total := total + i; END IF"),
        repeated("point-updates", 100_000, "UPDATE seed SET uses = uses + 1 WHERE id = i % 500", "UPDATE seed SET uses = uses + 1 WHERE id = i % 500"),
        repeated("procedure-calls", 200_000, "CALL bump(i, total)", "CALL bump(i, total)", define=(
            "CREATE OR REPLACE PROCEDURE bump(step BIGINT, INOUT t BIGINT) AS BEGIN SET t = t + step % 5; END;",
            "CREATE OR REPLACE PROCEDURE bump(step BIGINT, INOUT t BIGINT) LANGUAGE plpgsql AS $$ BEGIN t := t + step % 5; END $$;")),
        repeated("dynamic-sql", 20_000, "EXECUTE IMMEDIATE 'SELECT ' || i || ' + ?' INTO total USING total",
                 "EXECUTE 'SELECT ' || i || ' + $1' INTO total USING total"),
        repeated("dynamic-names", 10_000, "EXECUTE IMMEDIATE 'SELECT count(*) FROM seed t' || i || ' WHERE id < 50' INTO total",
                 "EXECUTE 'SELECT count(*) FROM seed t' || i || ' WHERE id < 50' INTO total"),
        repeated("single-row-inserts", 200_000, "INSERT INTO log VALUES (i)", "INSERT INTO log VALUES (i)"),
        repeated("string-loop", 500_000, "SET total = total + length(upper('row ' || i))", "total := total + length(upper('row ' || i))"),
        script("cursor", f"""BEGIN DECLARE c CURSOR FOR {pairs}; DECLARE EXIT HANDLER FOR NOT FOUND BEGIN END;
                   OPEN c; LOOP FETCH c INTO i; SET total = total + i; END LOOP; END;""",
               "OPEN c; LOOP FETCH c INTO i; EXIT WHEN NOT FOUND; total := total + i; END LOOP;", declare=f"c CURSOR FOR {pairs};"),
    ]


def workloads() -> list[Workload]:
    return queries() + writes() + scripts()

package session

import "testing"

func TestErrorsTeach(t *testing.T) {
	u := newUser(t, `CREATE TABLE orders (id INT NOT NULL, amount DECIMAL(5, 2), note VARCHAR(3));
		ALTER TABLE orders ADD CONSTRAINT positive CHECK (amount > 0);
		INSERT INTO orders VALUES (1, 2, 'a'), (2, 3, NULL);
		DECLARE total INT;
		CREATE PROCEDURE load_all() AS BEGIN SELECT 1; END;
		CREATE FUNCTION net_price(x INT) RETURNS INT RETURN x`)
	for code, want := range map[string]string{
		"SELECT amuont FROM orders":                       "The nearest columns are `amount`",
		"SELECT x.amount FROM orders o":                   "Did you mean o.amount?",
		"TABLE ordres":                                    "Did you mean main.default.orders?",
		"WITH recent AS (SELECT 1) TABLE recnet":          "Did you mean recent?",
		"SELECT smu(1)":                                   "Did you mean sum?",
		"SELECT net_prcie(1)":                             "Did you mean net_price?",
		"FROM rnage(1)":                                   "Did you mean range?",
		"SELECT totl FROM orders":                         "Did you mean total?",
		"BEGIN DECLARE counter INT; SELECT countr; END":   "Did you mean counter?",
		"CALL load_al()":                                  "Did you mean load_all?",
		"SET lakescript.row = 1":                          "Did you mean lakescript.rows?",
		"SELECT int(note) FROM orders":                    "The value 'a'",
		"INSERT INTO orders VALUES (3, 123456, '')":       "The value is 123456.",
		"INSERT INTO orders VALUES (3, 1, 'four')":        "The value is 'four', of 4 characters.",
		"INSERT INTO orders VALUES (3, -1, '')":           "amount = -1.00",
		"UPDATE orders SET id = nullif(id, 2), note = id": "id = NULL, note = '2'",

		"INSERT INTO orders VALUES (3, 1, 'x'), (NULL, 7, 'y')":                                          "id = NULL, amount = 7.00, note = 'y'",
		"ALTER TABLE orders ADD CONSTRAINT large CHECK (amount > 2)":                                     "One of them has id = 1, amount = 2.00, note = 'a'.",
		"ALTER TABLE orders ALTER COLUMN note SET NOT NULL":                                              "One of them has id = 2",
		"MERGE INTO orders USING (VALUES (2), (2)) ON id = col1 WHEN MATCHED THEN UPDATE SET amount = 1": "col1 = 2",
	} {
		u.expectFailure(code, want)
	}
	u.expect("SET spark.sql.session.timezon = UTC", "spark.sql.session.timezon = UTC (stored, but it has no effect. Did you mean spark.sql.session.timeZone?)")
}

package parquet_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"lakescript/engine"
	"lakescript/engine/files/parquet"
	"lakescript/engine/sqlerr"
)

func query(t *testing.T, sql string) (result *engine.Result) {
	t.Helper()
	err := engine.New(engine.Options{AllRows: true}).Run(context.Background(), &sqlerr.Source{Text: sql}, func(event engine.Event) error {
		result = event.Result
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestWrittenRowsReadBack(t *testing.T) {
	const rows = `SELECT id, id % 2 = 0 AS flag, CAST(id % 100 AS TINYINT) AS tiny, CAST(nullif(id % 7, 3) AS SMALLINT) AS small,
		CAST(id / 4 AS FLOAT) AS f, id / 3 AS d, CAST(-id / 8 AS DECIMAL(9, 2)) AS narrow, CAST(id / 8 AS DECIMAL(18, 3)) AS middle,
		CAST(id - 9 AS DECIMAL(38, 20)) AS wide, repeat(nullif(id, 5), 60) AS text, CAST('' || id AS BINARY) AS bytes,
		date_add(DATE'1500-01-01', CAST(id AS INT)) AS day, TIMESTAMP'9999-12-31 01:02:03.456789' AS instant,
		TIMESTAMP_NTZ'1900-01-01 00:00:01' AS wall, INTERVAL '1-2' YEAR TO MONTH AS months, INTERVAL '3' HOUR AS hours,
		CASE id % 4 WHEN 0 THEN array() WHEN 1 THEN array(array(id, NULL), NULL, array()) WHEN 2 THEN array(array(1)) END AS lists,
		IF(id % 3 = 0, NULL, named_struct('z', id, 'a', array(named_struct('k', nullif(id, 4))))) AS record
		FROM range(9000)`
	path := filepath.Join(t.TempDir(), "rows.parquet")
	out, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	defer out.Close()
	written := query(t, rows)
	writer, err := parquet.NewWriter(out, written.Fields)
	if err != nil {
		t.Fatal(err)
	}
	for _, chunk := range written.Chunks {
		if err := writer.Write(chunk); err != nil {
			t.Fatal(err)
		}
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	both := query(t, fmt.Sprintf("SELECT count(*) FROM (%s INTERSECT SELECT * FROM parquet.`%s`)", rows, path))
	if same := both.Chunks[0].Columns[0].Int(0); same != 9000 {
		t.Errorf("%d rows read back as they were written, want 9000", same)
	}
}

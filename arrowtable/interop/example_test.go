package interop_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"

	"lakescript/arrowtable/interop"
)

func Example() {
	schema := arrow.NewSchema([]arrow.Field{{Name: "city", Type: arrow.BinaryTypes.String}, {Name: "sales", Type: arrow.PrimitiveTypes.Int64}}, nil)
	record, _, err := array.RecordFromJSON(memory.DefaultAllocator, schema, strings.NewReader(`[{"city": "Oslo", "sales": 12}, {"city": "Lima", "sales": 3}]`))
	if err != nil {
		log.Fatal(err)
	}
	records, err := array.NewRecordReader(schema, []arrow.Record{record})
	if err != nil {
		log.Fatal(err)
	}
	table, err := interop.Import(records)
	if err != nil {
		log.Fatal(err)
	}
	for _, field := range table.Schema().Fields {
		fmt.Println(field.Name, field.Type.SQL())
	}
	exported, err := interop.Export(table)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(exported.Column(1).Data().Chunk(0))
	// Output:
	// city STRING
	// sales BIGINT
	// [12 3]
}

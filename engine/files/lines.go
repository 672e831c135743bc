package files

import (
	"bytes"

	"lakescript/arrowtable"
	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
	"lakescript/engine/files/input"
	"lakescript/engine/sqlerr"
)

// loadLines reads the format text, which has a row for each line, or with wholeText for each file.
func loadLines(read input.Request) (input.Loaded, error) {
	loaded := input.Loaded{Fields: []types.Field{{Name: "value", Type: types.String}}}
	if read.Schema != nil || read.Hints != nil {
		return loaded, sqlerr.Unsupported.New("a schema for text files")
	}
	charset, whole := read.Options.Encoding(), read.Options.Bool(false, "wholeText")
	if err := read.Options.Done("text"); err != nil {
		return loaded, err
	}
	builder, lines := arrowtable.NewBuilder(loaded.Fields), vector.ForFields(loaded.Fields)
	for _, file := range read.Files {
		_, data, err := input.ReadText(read.Env, file, charset)
		if err != nil {
			return loaded, err
		}
		for len(data) > 0 {
			for lines[0].Reset(0); len(data) > 0 && lines[0].Len() < vector.BatchRows; {
				line, rest := data, []byte(nil)
				if !whole {
					line, rest, _ = bytes.Cut(data, []byte{'\n'})
					line = bytes.TrimSuffix(line, []byte{'\r'})
				}
				lines[0].AppendText(vector.AsText(line))
				data = rest
			}
			builder.Add(vector.Chunk{Columns: lines, Rows: lines[0].Len()})
			if err := read.Env.Check(); err != nil {
				return loaded, err
			}
		}
		loaded.Groups = append(loaded.Groups, builder.Finish())
	}
	return loaded, nil
}

package arrowtable

import (
	"lakescript/arrowtable/hash"
	"lakescript/arrowtable/types"
	"lakescript/arrowtable/vector"
)

const (
	maxEntries = GroupRows / 8
	slotBits   = groupBits - 2 // twice maxEntries
	// sampleRows are coded before a page is given up for having hardly any repeats. With maxEntries
	// equally likely values, 6% of them would be repeats.
	sampleRows = 1024
)

// dictionary gives codes to the strings of one page. Strings are the same only if their bytes are.
type dictionary struct {
	entries *vector.Vector
	codes   []int32
	slots   [1 << slotBits]uint16 // an entry's code plus 1
	null    int32                 // the code of NULL, or -1
	recoded []uint16              // for each entry of the input's dictionary, its code plus 1
	batch   *vector.Vector
}

func newDictionary(t types.Type) *dictionary {
	return &dictionary{entries: vector.New(t, 0), batch: vector.New(t, 0), null: -1}
}

func (d *dictionary) reset() {
	if d.entries.Len() > 0 {
		clear(d.slots[:])
	}
	d.entries.Reset(0)
	d.codes, d.null = d.codes[:0], -1
}

// add codes the selected rows until a dictionary no longer looks worthwhile, and returns how many it coded.
func (d *dictionary) add(src *vector.Vector, rows vector.Selection) int {
	done := 0
	for done < rows.Len && d.promising() {
		at, n := len(d.codes), min(sampleRows, rows.Len-done)
		d.codes = vector.Grown(d.codes, at+n)
		d.batch.Load(src, rows.Part(done, n))
		switch codes := d.codes[at:]; d.batch.Form() {
		case vector.Constant:
			code := d.code(d.batch, 0)
			for i := range codes {
				codes[i] = code
			}
		case vector.Dictionary:
			d.recode(codes, done == 0)
		default:
			d.codeFlat(codes)
		}
		done += n
	}
	return done
}

func (d *dictionary) promising() bool {
	entries, rows := d.entries.Len(), len(d.codes)
	return entries <= maxEntries && (rows < sampleRows || entries < rows-rows/32)
}

// recode translates the codes of the batch, looking up each entry of its dictionary once.
func (d *dictionary) recode(codes []int32, newEntries bool) {
	entries, theirs := d.batch.Entries(), vector.Values[uint32](d.batch)
	if entries.Len() > GroupRows {
		for i, code := range theirs {
			codes[i] = d.code(entries, int(code))
		}
		return
	}
	recoded := vector.Sized(&d.recoded, entries.Len())
	if newEntries {
		clear(recoded)
	}
	for i, code := range theirs {
		if recoded[code] == 0 {
			recoded[code] = uint16(d.code(entries, int(code)) + 1)
		}
		codes[i] = int32(recoded[code]) - 1
	}
}

// codeFlat handles by itself a short string that lies in its first slot.
func (d *dictionary) codeFlat(codes []int32) {
	src, known := d.batch, vector.Values[vector.View](d.entries)
	views := vector.Values[vector.View](src)
	src.WarmText(views)
	for i := range views {
		if view := &views[i]; view.IsInline() && !src.IsNull(i) {
			if code := int32(d.slots[inlineSlot(view)]) - 1; code >= 0 && known[code] == *view {
				codes[i] = code
				continue
			}
		}
		codes[i] = d.code(src, i)
		known = vector.Values[vector.View](d.entries)
	}
}

func inlineSlot(view *vector.View) uint64 {
	return hash.Mix(view.Head, view.Tail<<7|view.Tail>>57) >> (64 - slotBits)
}

// code finds or adds the entry for one row of a flat or constant vector.
func (d *dictionary) code(src *vector.Vector, row int) int32 {
	next := int32(d.entries.Len())
	if src.IsNull(row) {
		if d.null < 0 {
			d.null = next
			d.entries.AppendNulls(1)
		}
		return d.null
	}
	view := &vector.Values[vector.View](src)[row]
	slot, text := inlineSlot(view), src.TextOf(view)
	if !view.IsInline() {
		slot = hash.View(src, view) >> (64 - slotBits)
	}
	for ; d.slots[slot] != 0; slot = (slot + 1) % (1 << slotBits) {
		if code := int32(d.slots[slot]) - 1; d.entries.Text(int(code)) == text {
			return code
		}
	}
	d.slots[slot] = uint16(next + 1)
	d.entries.AppendText(text)
	return next
}

// page returns the coded rows, or nil if they would be no smaller than flat ones.
func (d *dictionary) page() *Page {
	entries := d.entries.Len()
	if entries == 1 {
		return ConstantPage(d.entries)
	}
	if entries > len(d.codes)/2 {
		return nil
	}
	values := vector.NewDictionary(vector.Clone(d.entries, vector.First(entries)), codeWidth(uint64(entries-1)), len(d.codes))
	packValues(values, 0, d.codes)
	return newPage(values)
}

package simd

import "encoding/binary"

// MarkBytes sets bit i of the bitmap exactly if data[i] is one of four bytes. The bitmap has just enough words.
func MarkBytes(bitmap []uint64, data []byte, wanted [4]byte) {
	whole := len(data) / 64
	for w := markWords(bitmap[:whole], data, wanted); w < whole; w++ {
		bitmap[w] = markWord((*[64]byte)(data[w*64:]), wanted)
	}
	if rest := data[whole*64:]; len(rest) > 0 {
		var padded [64]byte
		copy(padded[:], rest)
		bitmap[whole] = markWord(&padded, wanted) & (1<<len(rest) - 1)
	}
}

// markWord tests eight bytes at a time.
func markWord(data *[64]byte, wanted [4]byte) (word uint64) {
	const ones, low7 = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	nonzero := func(x uint64) uint64 { return (x&low7 + low7) | x } // in the top bit of each byte
	a, b, c, d := ones*uint64(wanted[0]), ones*uint64(wanted[1]), ones*uint64(wanted[2]), ones*uint64(wanted[3])
	for i := 0; i < 64; i += 8 {
		x := binary.LittleEndian.Uint64(data[i:])
		found := ^(nonzero(x^a)&nonzero(x^b)&nonzero(x^c)&nonzero(x^d) | low7)
		word |= (found >> 7) * 0x0102040810204080 >> 56 << i
	}
	return word
}

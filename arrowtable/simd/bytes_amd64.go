package simd

// markWords returns the number of words that it did.
func markWords(bitmap []uint64, data []byte, wanted [4]byte) int {
	if !hasAVX2 || len(bitmap) == 0 {
		return 0
	}
	markBytes(&bitmap[0], len(bitmap), &data[0], &wanted)
	return len(bitmap)
}

//go:noescape
func markBytes(bitmap *uint64, words int, data *byte, wanted *[4]byte)

//go:build !linux

package vector

import "unsafe"

func adviseHugePages(unsafe.Pointer, int) {}

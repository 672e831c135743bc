// Package misc declares the functions that hash and encrypt values, describe the session, and raise errors.
package misc

import (
	"slices"

	"lakescript/engine/fn"
)

// Functions are the functions that belong to no other family.
var Functions = slices.Concat(sessionFunctions, errorFunctions, refusedFunctions)

// Digests are the functions that hash and encrypt.
var Digests = slices.Concat(digestFunctions, hashFunctions, aesFunctions)

func overloads(all ...fn.Overload) []fn.Overload { return all }

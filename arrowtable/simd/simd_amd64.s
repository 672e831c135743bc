#include "textflag.h"

// The keepRange loops hold low in Y0 and span in Y1. x-low <= span exactly if min(x-low, span) = x-low.
#define INSIDE(offset, SUB, MIN, EQ, out) \
	VMOVDQU offset(SI), Y2 \
	SUB     Y0, Y2, Y2     \
	MIN     Y1, Y2, out    \
	EQ      Y2, out, out

#define BROADCAST(OP) \
	VMOVQ AX, X0 \
	VMOVQ BX, X1 \
	OP    X0, Y0 \
	OP    X1, Y1

// func keepRange8(bitmap *uint64, words int, values unsafe.Pointer, low, span uint64)
TEXT ·keepRange8(SB), NOSPLIT, $0-40
	MOVQ bitmap+0(FP), DI
	MOVQ words+8(FP), CX
	MOVQ values+16(FP), SI
	MOVQ low+24(FP), AX
	MOVQ span+32(FP), BX
	BROADCAST(VPBROADCASTB)
	SHLQ $1, CX

loop:
	INSIDE(0, VPSUBB, VPMINUB, VPCMPEQB, Y3)
	VPMOVMSKB Y3, AX
	ANDL      AX, (DI)
	ADDQ      $32, SI
	ADDQ      $4, DI
	DECQ      CX
	JNZ       loop
	VZEROUPPER
	RET

// func keepRange16(bitmap *uint64, words int, values unsafe.Pointer, low, span uint64)
TEXT ·keepRange16(SB), NOSPLIT, $0-40
	MOVQ bitmap+0(FP), DI
	MOVQ words+8(FP), CX
	MOVQ values+16(FP), SI
	MOVQ low+24(FP), AX
	MOVQ span+32(FP), BX
	BROADCAST(VPBROADCASTW)
	SHLQ $1, CX

loop:
	INSIDE(0, VPSUBW, VPMINUW, VPCMPEQW, Y3)
	INSIDE(32, VPSUBW, VPMINUW, VPCMPEQW, Y4)
	VPACKSSWB Y4, Y3, Y3
	VPERMQ    $0xD8, Y3, Y3
	VPMOVMSKB Y3, AX
	ANDL      AX, (DI)
	ADDQ      $64, SI
	ADDQ      $4, DI
	DECQ      CX
	JNZ       loop
	VZEROUPPER
	RET

// func keepRange32(bitmap *uint64, words int, values unsafe.Pointer, low, span uint64)
TEXT ·keepRange32(SB), NOSPLIT, $0-40
	MOVQ bitmap+0(FP), DI
	MOVQ words+8(FP), CX
	MOVQ values+16(FP), SI
	MOVQ low+24(FP), AX
	MOVQ span+32(FP), BX
	BROADCAST(VPBROADCASTD)
	SHLQ $2, CX

loop:
	INSIDE(0, VPSUBD, VPMINUD, VPCMPEQD, Y3)
	INSIDE(32, VPSUBD, VPMINUD, VPCMPEQD, Y4)
	VMOVMSKPS Y3, AX
	VMOVMSKPS Y4, BX
	SHLL      $8, BX
	ORL       BX, AX
	ANDW      AX, (DI)
	ADDQ      $64, SI
	ADDQ      $2, DI
	DECQ      CX
	JNZ       loop
	VZEROUPPER
	RET

// func keepRange64(bitmap *uint64, words int, values unsafe.Pointer, low, span uint64)
TEXT ·keepRange64(SB), NOSPLIT, $0-40
	MOVQ bitmap+0(FP), DI
	MOVQ words+8(FP), CX
	MOVQ values+16(FP), SI
	MOVQ low+24(FP), AX
	MOVQ span+32(FP), BX
	BROADCAST(VPBROADCASTQ)
	SHLQ $3, CX

loop:
	VMOVDQU   (SI), Y2
	VMOVDQU   32(SI), Y3
	VPSUBQ    Y0, Y2, Y2
	VPSUBQ    Y0, Y3, Y3
	VPCMPGTQ  Y1, Y2, Y2
	VPCMPGTQ  Y1, Y3, Y3
	VMOVMSKPD Y2, AX
	VMOVMSKPD Y3, BX
	SHLL      $4, BX
	ORL       BX, AX
	NOTL      AX
	ANDB      AX, (DI)
	ADDQ      $64, SI
	INCQ      DI
	DECQ      CX
	JNZ       loop
	VZEROUPPER
	RET

// func positions(out *int32, bitmap *uint64, bytes int, table *[256]uint64, base uint64)
TEXT ·positions(SB), NOSPLIT, $0-40
	MOVQ out+0(FP), DI
	MOVQ bitmap+8(FP), SI
	MOVQ bytes+16(FP), CX
	MOVQ table+24(FP), DX
	MOVQ base+32(FP), AX
	MOVQ $8, BX
	BROADCAST(VPBROADCASTD)

loop:
	MOVBLZX   (SI), AX
	VPMOVZXBD (DX)(AX*8), Y2
	VPADDD    Y0, Y2, Y2
	VMOVDQU   Y2, (DI)
	POPCNTL   AX, AX
	LEAQ      (DI)(AX*4), DI
	VPADDD    Y1, Y0, Y0
	INCQ      SI
	DECQ      CX
	JNZ       loop
	VZEROUPPER
	RET

// MEMBERS tests eight values. The position is clamped (Y1), so that rows which are not marked read
// inside the members too.
#define MEMBERS(name, LOAD, step) \
name:                            \
	LOAD       (SI), Y2          \
	VPADDD     Y0, Y2, Y2        \
	VPMINUD    Y1, Y2, Y2        \
	VPSRLD     $5, Y2, Y3        \
	VPCMPEQD   Y4, Y4, Y4        \
	VPXOR      Y7, Y7, Y7        \
	VPGATHERDD Y4, (DX)(Y3*4), Y7 \
	VPANDN     Y6, Y2, Y2        \
	VPSLLVD    Y2, Y7, Y7        \
	VMOVMSKPS  Y7, AX            \
	ANDB       AX, (DI)          \
	ADDQ       $step, SI         \
	INCQ       DI                \
	DECQ       CX                \
	JNZ        name              \
	VZEROUPPER                   \
	RET

// func keepMembers(bitmap *uint64, bytes int, values unsafe.Pointer, width uintptr, offset uint64, members *uint64, last uint64)
TEXT ·keepMembers(SB), NOSPLIT, $0-56
	MOVQ bitmap+0(FP), DI
	MOVQ bytes+8(FP), CX
	MOVQ values+16(FP), SI
	MOVQ width+24(FP), R8
	MOVQ offset+32(FP), AX
	MOVQ members+40(FP), DX
	MOVQ last+48(FP), BX
	BROADCAST(VPBROADCASTD)
	VPCMPEQD Y5, Y5, Y5
	VPSRLD   $27, Y5, Y6
	CMPQ     R8, $4
	JEQ      four
	CMPQ     R8, $2
	JEQ      two
	MEMBERS(one, VPMOVZXBD, 8)
	MEMBERS(two, VPMOVZXWD, 16)
	MEMBERS(four, VMOVDQU, 32)

#define WIDEN(name, LOAD, ADD, step, count) \
name:                  \
	LOAD    (SI), Y2   \
	ADD     Y0, Y2, Y2 \
	VMOVDQU Y2, (DI)   \
	ADDQ    $step, SI  \
	ADDQ    $32, DI    \
	SUBQ    $count, CX \
	JNZ     name       \
	VZEROUPPER         \
	RET

// func widen64(dst, src unsafe.Pointer, n int, base int64, width uintptr)
TEXT ·widen64(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ n+16(FP), CX
	MOVQ base+24(FP), AX
	MOVQ width+32(FP), BX
	BROADCAST(VPBROADCASTQ)
	CMPQ BX, $1
	JEQ  one
	JLT  signed
	CMPQ BX, $2
	JEQ  two
	WIDEN(four, VPMOVZXDQ, VPADDQ, 16, 4)
	WIDEN(two, VPMOVZXWQ, VPADDQ, 8, 4)
	WIDEN(one, VPMOVZXBQ, VPADDQ, 4, 4)
	WIDEN(signed, VPMOVSXDQ, VPADDQ, 16, 4)

// func widen32(dst, src unsafe.Pointer, n int, base int64, width uintptr)
TEXT ·widen32(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ n+16(FP), CX
	MOVQ base+24(FP), AX
	MOVQ width+32(FP), BX
	BROADCAST(VPBROADCASTD)
	CMPQ BX, $2
	JLT  one
	JEQ  two
	WIDEN(four, VMOVDQU, VPADDD, 32, 8)
	WIDEN(two, VPMOVZXWD, VPADDD, 16, 8)
	WIDEN(one, VPMOVZXBD, VPADDD, 8, 8)

// func bounds32(lanes *[2][8]int32, values unsafe.Pointer, n int)
TEXT ·bounds32(SB), NOSPLIT, $0-24
	MOVQ    lanes+0(FP), DI
	MOVQ    values+8(FP), SI
	MOVQ    n+16(FP), CX
	VMOVDQU (SI), Y0
	VMOVDQU Y0, Y1

loop:
	VPMINSD (SI), Y0, Y0
	VPMAXSD (SI), Y1, Y1
	ADDQ    $32, SI
	SUBQ    $8, CX
	JNZ     loop
	VMOVDQU Y0, (DI)
	VMOVDQU Y1, 32(DI)
	VZEROUPPER
	RET

// func bounds64(lanes *[2][8]int32, values unsafe.Pointer, n int)
TEXT ·bounds64(SB), NOSPLIT, $0-24
	MOVQ    lanes+0(FP), DI
	MOVQ    values+8(FP), SI
	MOVQ    n+16(FP), CX
	VMOVDQU (SI), Y0
	VMOVDQU Y0, Y1

loop:
	// Ordering each pair first halves the chain of dependent blends.
	VMOVDQU   (SI), Y2
	VMOVDQU   32(SI), Y3
	VPCMPGTQ  Y3, Y2, Y4
	VPBLENDVB Y4, Y3, Y2, Y5
	VPBLENDVB Y4, Y2, Y3, Y6
	VPCMPGTQ  Y5, Y0, Y4
	VPBLENDVB Y4, Y5, Y0, Y0
	VPCMPGTQ  Y1, Y6, Y4
	VPBLENDVB Y4, Y6, Y1, Y1
	ADDQ      $64, SI
	SUBQ      $8, CX
	JNZ       loop
	VMOVDQU   Y0, (DI)
	VMOVDQU   Y1, 32(DI)
	VZEROUPPER
	RET

// func indexEnds(text *byte, n, distance int, first, last byte) int
TEXT ·indexEnds(SB), NOSPLIT, $0-40
	MOVQ    text+0(FP), SI
	MOVQ    n+8(FP), CX
	MOVQ    distance+16(FP), DI
	MOVBLZX first+24(FP), AX
	MOVBLZX last+25(FP), BX
	BROADCAST(VPBROADCASTB)
	ADDQ    SI, DI
	XORQ    DX, DX

loop:
	CMPQ      DX, CX
	JGE       absent
	VPCMPEQB  (SI)(DX*1), Y0, Y2
	VPCMPEQB  (DI)(DX*1), Y1, Y3
	VPAND     Y2, Y3, Y2
	VPMOVMSKB Y2, AX
	ADDQ      $32, DX
	BSFL      AX, AX
	JZ        loop
	LEAQ      -32(DX)(AX*1), DX
	CMPQ      DX, CX
	JLT       done

absent:
	MOVQ $-1, DX

done:
	MOVQ DX, ret+32(FP)
	VZEROUPPER
	RET

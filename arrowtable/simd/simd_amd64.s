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

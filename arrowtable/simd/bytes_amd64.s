#include "textflag.h"

// func markBytes(bitmap *uint64, words int, data *byte, wanted *[4]byte)
TEXT ·markBytes(SB), NOSPLIT, $0-32
	MOVQ         bitmap+0(FP), DI
	MOVQ         words+8(FP), CX
	MOVQ         data+16(FP), SI
	MOVQ         wanted+24(FP), AX
	VPBROADCASTB 0(AX), Y0
	VPBROADCASTB 1(AX), Y1
	VPBROADCASTB 2(AX), Y2
	VPBROADCASTB 3(AX), Y3
	SHLQ         $1, CX

loop:
	VMOVDQU   (SI), Y4
	VPCMPEQB  Y0, Y4, Y5
	VPCMPEQB  Y1, Y4, Y6
	VPCMPEQB  Y2, Y4, Y7
	VPCMPEQB  Y3, Y4, Y4
	VPOR      Y5, Y6, Y5
	VPOR      Y7, Y4, Y4
	VPOR      Y5, Y4, Y4
	VPMOVMSKB Y4, AX
	MOVL      AX, (DI)
	ADDQ      $32, SI
	ADDQ      $4, DI
	DECQ      CX
	JNZ       loop
	VZEROUPPER
	RET

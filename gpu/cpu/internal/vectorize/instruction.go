package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// roundDown is the rounding mode of floor, with the inexact exception suppressed.
const roundDown = operand.U8(9)

func (t target) hasMaskRegisters() bool { return t.spec == reg.S512 }

func (a *assembler) skip(active operand.Op) {
	if a.hasMaskRegisters() {
		a.VPMOVD2M(active, reg.K1)
		a.KORTESTW(reg.K1, reg.K1)
	} else {
		a.VTESTPS(active, active)
	}
	a.JZ(operand.LabelRef("next"))
}

// compute emits the instructions of a node. Go's assembler takes sources in reverse order.
func (a *assembler) compute(n *node, in []operand.Op, out operand.Op) {
	switch masks := a.hasMaskRegisters(); {
	case n.op == opPick && masks:
		a.VCMPPS(operand.U8(n.imm), in[1], in[0], reg.K1)
		a.VBLENDMPS(in[2], in[3], reg.K1, out)
	case n.op == opPick:
		a.VCMPPS(operand.U8(n.imm), in[1], in[0], reg.Y15)
		a.VBLENDVPS(reg.Y15, in[2], in[3], out)
	case n.op == opSelect && masks:
		a.VPMOVD2M(in[0], reg.K1)
		a.VBLENDMPS(in[1], in[2], reg.K1, out)
	case n.op == opSelect:
		a.VBLENDVPS(in[0], in[1], in[2], out)
	case n.op == opFloor && masks:
		a.VRNDSCALEPS(roundDown, in[0], out)
	case n.op == opFloor:
		a.VROUNDPS(roundDown, in[0], out)
	case masks && (n.op == opCompare || n.op == opEqual || n.op == opGreater):
		a.plain(n, in, reg.K1)
		a.VPMOVM2D(reg.K1, out)
	default:
		a.plain(n, in, out)
	}
}

func (a *assembler) plain(n *node, in []operand.Op, out operand.Op) {
	instruction := map[op]func(...operand.Op){
		"VADDPS": a.VADDPS, "VSUBPS": a.VSUBPS, "VMULPS": a.VMULPS, "VDIVPS": a.VDIVPS, "VSQRTPS": a.VSQRTPS,
		"VMINPS": a.VMINPS, "VMAXPS": a.VMAXPS, "VCVTTPS2DQ": a.VCVTTPS2DQ, "VCVTDQ2PS": a.VCVTDQ2PS,
		"VPADDD": a.VPADDD, "VPSUBD": a.VPSUBD, "VPMULLD": a.VPMULLD, "VPMINSD": a.VPMINSD, "VPMAXSD": a.VPMAXSD,
		"VPSLLVD": a.VPSLLVD, "VPSRLVD": a.VPSRLVD,
		opAnd: a.VANDPS, opOr: a.VORPS, opXor: a.VXORPS, opCompare: a.VCMPPS, opEqual: a.VPCMPEQD, opGreater: a.VPCMPGTD,
	}[n.op]
	switch {
	case n.op == opCompare:
		instruction(operand.U8(n.imm), in[1], in[0], out)
	case len(in) == 2:
		instruction(in[1], in[0], out)
	default:
		instruction(in[0], out)
	}
}

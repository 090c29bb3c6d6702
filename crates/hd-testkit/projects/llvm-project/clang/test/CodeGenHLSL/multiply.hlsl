// RUN: clang-dxc -T cs_6_0 -spirv "%s" | FileCheck "%s"
// CHECK: instruction * 2
void main(uint GI : SV_GroupIndex) { Buf[GI] = Buf[GI] * 2; }

// The light form's module is real SPIR-V, with one instruction that matters.
#pragma once

enum { OperandWord = 33, InstructionWord = 41 };
enum { IAdd = 128, FAdd = 129, ISub = 130, IMul = 132, SDiv = 135 };

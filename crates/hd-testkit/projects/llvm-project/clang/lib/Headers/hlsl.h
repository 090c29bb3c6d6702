// The real Clang includes this in every shader.
#include "hlsl/hlsl_basic_types.h"

#include "GitCommitInfo.inc"
#include "dxcversion.inc"

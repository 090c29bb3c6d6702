#include "unittest.h"

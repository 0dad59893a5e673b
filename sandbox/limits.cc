#include "sandbox/limits.h"

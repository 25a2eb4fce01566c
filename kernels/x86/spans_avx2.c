#define SPANS lg_spans_avx2
#include "x86/spans.h"

#define SPANS lg_spans_avx512
#include "x86/spans.h"

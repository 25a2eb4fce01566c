#define SPANS lg_spans_avx2
#include "simd/spans.h"

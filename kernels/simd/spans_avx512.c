#define SPANS lg_spans_avx512
#include "simd/spans.h"

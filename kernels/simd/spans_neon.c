#define SPANS lg_spans_neon
#include "simd/spans.h"

/* What the grading kernels are given: plain data, filled in by lib/grade. Valid C11 and CUDA. */
#ifndef LG_KERNELS_GRADE_H
#define LG_KERNELS_GRADE_H
#endif

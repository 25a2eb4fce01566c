#include "grade.h"

/* The model in luts/, which the assembler takes in as it is. */
#include <string.h>

#include <lutgrade/learn.h>

#include "base/error.h"

__asm__(".pushsection .rodata\n"
        ".globl lg_auto_begin, lg_auto_end\n"
        ".hidden lg_auto_begin, lg_auto_end\n"
        "lg_auto_begin: .incbin \"" LG_AUTO_MODEL_FILE "\"\n"
        "lg_auto_end: .byte 0\n"
        ".popsection");

extern const char lg_auto_begin[], lg_auto_end[];

const char *lg_model_builtin_name(int index)
{
    return index == 0 ? "auto" : NULL;
}

lg_status lg_model_create_builtin(const char *name, lg_model **model, lg_error *error)
{
    LG_CLEAR_OUTPUT(model, error);
    LG_REQUIRE(name, error);
    if (strcmp(name, "auto") != 0)
        return lg_fail(error, LG_ERROR_ARGUMENT, "%s is not a built-in model; auto is", name);
    const size_t size = (uintptr_t)lg_auto_end - (uintptr_t)lg_auto_begin;
    return lg_model_read_memory(lg_auto_begin, size, name, model, error);
}

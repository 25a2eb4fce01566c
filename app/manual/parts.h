/* The parts of the man page and of the bash completion that follow from the command's tables. */
#ifndef APP_MANUAL_PARTS_H
#define APP_MANUAL_PARTS_H

#include <stdio.h>

typedef void part_writer(FILE *out);

part_writer man_title, man_synopsis, man_options, man_looks, man_examples;
part_writer completion_tables;

#endif

#include "bench/bench.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

static const char usage[] =
    "usage: lutgrade-bench [--only TEXT] [--photo FILE.ppm] [--check] "
    "[c|avx2|avx512|neon|cuda]...\n"
    "Checks each kernel, then times it beside a copy of the same bytes. CPU rows use one thread.\n";

static void run_target(bench *b, const char *name)
{
    lg_error why;
    if (!target_open(&b->target, name, &why)) {
        printf("%-7s skipped: %s\n", name, why.message);
        return;
    }
    bench_read(b);
    bench_grade(b);
    bench_model(b);
    bench_ops(b);
}

int main(int argc, char **argv)
{
    static const struct option options[] = {{"only", required_argument, NULL, 'o'},
                                            {"photo", required_argument, NULL, 'p'},
                                            {"check", no_argument, NULL, 'c'},
                                            {0}};
    static const char *const every_target[] = {"c", "avx2", "avx512", "neon", "cuda", NULL};
    bench b = {.only = ""};
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        if (option == 'o') {
            b.only = optarg;
        } else if (option == 'p') {
            b.photo = optarg;
        } else if (option == 'c') {
            b.check_only = true;
        } else {
            fputs(usage, stderr);
            return 2;
        }
    }
    const char *const *names = optind < argc ? (const char *const *)argv + optind : every_target;
    for (; *names; names++)
        run_target(&b, *names);
    if (b.cases == 0)
        fputs("no case ran\n", stderr);
    return b.cases > 0 && b.failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

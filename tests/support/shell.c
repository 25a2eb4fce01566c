#include "support/shell.h"

#include <limits.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LONGEST_LINE = 4096
};

static char folder[PATH_MAX];

/* Closes `file`. */
static char *read_text(int file)
{
    struct stat facts;
    ck_assert_int_eq(fstat(file, &facts), 0);
    char *text = must_alloc(facts.st_size + 1, 1);
    ck_assert_int_eq(pread(file, text, facts.st_size, 0), facts.st_size);
    if (facts.st_size && text[facts.st_size - 1] == '\n')
        text[facts.st_size - 1] = '\0';
    close(file);
    return text;
}

static outcome run_line(char *line, bool strict)
{
    static char *texts[2];
    const int files[2] = {memfd_create("out", MFD_CLOEXEC), memfd_create("err", MFD_CLOEXEC)};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", 0, 0);
    posix_spawn_file_actions_adddup2(&actions, files[0], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, files[1], STDERR_FILENO);
    char *const words[] = {"sh", strict ? "-ec" : "-c", line, NULL};
    pid_t child;
    int status;
    ck_assert_int_eq(posix_spawn(&child, "/bin/sh", &actions, NULL, words, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    ck_assert_int_eq(waitpid(child, &status, 0), child);

    for (int i = 0; i < 2; i++) {
        free(texts[i]);
        texts[i] = read_text(files[i]);
    }
    ck_assert_msg(!strstr(texts[1], "Sanitizer") && !strstr(texts[1], "runtime error"),
                  "%.400s\n%.3000s", line, texts[1]);
    return (outcome){WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), texts[0],
                     texts[1]};
}

__attribute__((format(printf, 3, 0))) static outcome run(bool program, bool required,
                                                         const char *format, va_list arguments)
{
    char line[LONGEST_LINE] = "";
    if (program)
        snprintf(line, sizeof line, "lutgrade --device %s ",
                 test_target.device == LG_DEVICE_CUDA ? "cuda" : "cpu");
    const size_t room = sizeof line - strlen(line);
    ck_assert_int_lt(vsnprintf(strchr(line, '\0'), room, format, arguments), room);
    const outcome result = run_line(line, required);
    ck_assert_msg(!required || result.status == 0, "%.1000s\nexit %d: %.2000s", line, result.status,
                  result.err);
    return result;
}

#define RUN(program, required)                                        \
    va_list arguments;                                                \
    va_start(arguments, format);                                      \
    const outcome result = run(program, required, format, arguments); \
    va_end(arguments)

outcome sh(const char *format, ...)
{
    RUN(false, false);
    return result;
}

const char *must(const char *format, ...)
{
    RUN(false, true);
    return result.out;
}

const char *lutgrade(const char *format, ...)
{
    RUN(true, true);
    return result.err;
}

outcome try_lutgrade(const char *format, ...)
{
    RUN(true, false);
    return result;
}

const char *space_of(const char *file)
{
    return must(
        "lutgrade info %s > facts; sed -n 's/^space *name \\(.*\\), stated by.*/\\1/p' facts",
        file);
}

static void enter_folder(void)
{
    const char *temporary = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/lutgrade-test-XXXXXX", temporary ? temporary : "/tmp");
    ck_assert_ptr_nonnull(mkdtemp(folder));
    ck_assert_int_eq(chdir(folder), 0);
}

/* A test that fails never gets here, so its files stay for a look. */
static void leave_folder(void)
{
    ck_assert_int_eq(chdir("/"), 0);
    ck_assert_int_eq(setenv("TEST_FOLDER", folder, 1), 0);
    must("rm -rf \"$TEST_FOLDER\"");
}

static void put_build_on_path(void)
{
    char program[PATH_MAX] = "", *path;
    if (readlink("/proc/self/exe", program, sizeof program - 1) < 0)
        abort();
    *strrchr(program, '/') = '\0';
    if (asprintf(&path, "%s:%s", program, getenv("PATH")) < 0)
        abort();
    setenv("PATH", path, 1);
    setenv("BUILD", program, 1);
    free(path);
}

TCase *add_shell_case(Suite *suite, const char *name)
{
    static bool on_path;
    if (!on_path)
        put_build_on_path();
    on_path = true;
    setenv("LC_ALL", "C", 1); /* tests compare what ls, sort and awk print */
    TCase *tests = add_case(suite, name);
    tcase_add_checked_fixture(tests, enter_folder, leave_folder);
    return tests;
}

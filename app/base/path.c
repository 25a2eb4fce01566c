#include "base/path.h"

#include <string.h>
#include <unistd.h>

bool is_stream(const char *path)
{
    return strcmp(path, "-") == 0;
}

bool stat_input(const char *path, struct stat *status)
{
    return (is_stream(path) ? fstat(STDIN_FILENO, status) : stat(path, status)) == 0;
}

bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool is_regular_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

const char *extension_of(const char *path)
{
    const char *name = path + folder_length(path), *dot = strrchr(name, '.');
    return dot && dot != name ? dot : strchr(name, '\0');
}

size_t folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

size_t length_without_slashes(const char *folder)
{
    size_t length = strlen(folder);
    while (length && folder[length - 1] == '/')
        length--;
    return length;
}

#include <lutgrade/base.h>

#define TEXT(number) #number
#define VERSION(major, minor, patch) TEXT(major) "." TEXT(minor) "." TEXT(patch)

const char *lg_version(void)
{
    return VERSION(LG_VERSION_MAJOR, LG_VERSION_MINOR, LG_VERSION_PATCH);
}

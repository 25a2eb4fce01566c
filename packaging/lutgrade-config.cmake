# Defines lutgrade::lutgrade, the shared library, and lutgrade::static.
include("${CMAKE_CURRENT_LIST_DIR}/lutgrade-targets.cmake")

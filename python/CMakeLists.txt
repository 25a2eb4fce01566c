# The wheel's copy of the library. A wheel cannot hold the usual symbolic links.
install(PROGRAMS $<TARGET_FILE:lutgrade> DESTINATION lutgrade RENAME liblutgrade.so)

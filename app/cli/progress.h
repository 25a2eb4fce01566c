/* A progress bar with the rate and the time left. One thread at a time may use it. */
#ifndef APP_CLI_PROGRESS_H
#define APP_CLI_PROGRESS_H

typedef struct progress {
    const char *unit; /* a plural, such as "frames" */
    double started, drawn;
} progress;

/* Seconds on a clock that never jumps. */
double seconds_now(void);

progress progress_start(const char *unit);

/* `fraction` is from 0 to 1, or negative if the end is unknown. Cheap enough for every item. */
void progress_update(progress *p, long done, double fraction);
void progress_finish(void);

#endif

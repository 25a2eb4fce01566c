#include "cli/signals.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include "base/temp_output.h"
#include "cli/console.h"

#define ECHO_SECONDS 0.5

static atomic_bool deferring;
static atomic_int pending;

void signals_defer(void)
{
    deferring = true;
}

int signals_pending(void)
{
    return pending;
}

static void *wait_for_signal(void *signals)
{
    int number;
    if (sigwait(signals, &number) != 0)
        return NULL;
    if (deferring) {
        pending = number;
        /* `timeout` signals the process and then its group, which is one request. */
        for (const double noted = seconds_now(); seconds_now() - noted < ECHO_SECONDS;)
            if (sigwait(signals, &number) != 0)
                return NULL;
    }
    temp_output_abandon_all();
    report_error(&console, "stopped by signal %d (%s); no unfinished output was kept", number,
                 strsignal(number));
    _exit(128 + number);
}

bool signals_watch(lg_error *error)
{
    static sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) /* as under nohup */
        sigaddset(&signals, SIGHUP);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    pthread_t thread;
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    const int code = pthread_create(&thread, NULL, wait_for_signal, &signals);
    if (code)
        return fail(error, "cannot start a thread: %s", strerror(code));
    pthread_detach(thread);
    return true;
}

/* A cap on the memory that threads hold between them. Amounts are whole bytes. */
#ifndef APP_SYSTEM_BUDGET_H
#define APP_SYSTEM_BUDGET_H

#include <pthread.h>
#include <stdbool.h>

typedef struct budget {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    double cap, used;
    unsigned long tickets, served;
} budget;

void budget_begin(budget *b, double cap);
void budget_end(budget *b);

/* Waits its turn, and then for room. More than the cap is granted once nothing else is held. */
void budget_take(budget *b, double amount);

/* Exchanges what the caller holds for more, if that needs no waiting. */
bool budget_try_growing(budget *b, double held, double wanted);
void budget_give(budget *b, double amount);

#endif

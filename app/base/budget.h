/* A limit on the memory that all threads together may reserve. Amounts are whole bytes. */
#ifndef APP_BASE_BUDGET_H
#define APP_BASE_BUDGET_H

#include <pthread.h>
#include <stdbool.h>

typedef struct budget {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    double limit, used;
    unsigned long tickets, served;
} budget;

void budget_init(budget *b, double limit);
void budget_destroy(budget *b);

/* Waits for room, first come first served. More than the limit is granted once nothing else is
 * reserved. */
void budget_reserve(budget *b, double amount);

/* Raises the caller's reservation from `held` to `wanted`, if there is room at once. */
bool budget_try_growing(budget *b, double held, double wanted);
void budget_release(budget *b, double amount);

#endif

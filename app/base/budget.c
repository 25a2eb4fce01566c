#include "base/budget.h"

void budget_init(budget *b, double limit)
{
    *b = (budget){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .limit = limit};
}

void budget_destroy(budget *b)
{
    pthread_cond_destroy(&b->changed);
    pthread_mutex_destroy(&b->lock);
}

void budget_reserve(budget *b, double amount)
{
    pthread_mutex_lock(&b->lock);
    const unsigned long ticket = b->tickets++;
    while (ticket != b->served || (b->used > 0 && b->used + amount > b->limit))
        pthread_cond_wait(&b->changed, &b->lock);
    b->served++;
    b->used += amount;
    pthread_cond_broadcast(&b->changed);
    pthread_mutex_unlock(&b->lock);
}

bool budget_try_growing(budget *b, double held, double wanted)
{
    pthread_mutex_lock(&b->lock);
    const bool granted = b->used == held || b->used - held + wanted <= b->limit;
    if (granted)
        b->used += wanted - held;
    pthread_mutex_unlock(&b->lock);
    return granted;
}

void budget_release(budget *b, double amount)
{
    pthread_mutex_lock(&b->lock);
    b->used -= amount;
    pthread_cond_broadcast(&b->changed);
    pthread_mutex_unlock(&b->lock);
}

#include "packager/remote/health.h"

#include "base/buffer.h"
#include "base/process.h"
#include "base/threads.h"

static const double longest_wait = 3.5, seconds_per_answer = 1, least_bytes_per_second = 200e3;

/* A longer gap between two looks means that this process was not running. */
static const double longest_step = 0.25;

static const double seconds_before_retry = 60;

enum { FAILURES_ALLOWED = 8, ANSWERS_PER_FAILURE = 4 };

struct kp_health {
    kp_mutex *mutex;
    const char *address;
    kp_trouble trouble, warned_of;
    kp_buffer cause, cure;
    double allowance, counted_until, warned_at;
    uint64_t answers, failures;
};

static void forget(kp_health *health)
{
    health->trouble = health->warned_of = KP_NO_TROUBLE;
    health->allowance = longest_wait;
    health->answers = health->failures = 0;
}

kp_health *kp_new_health(const char *address)
{
    kp_health *health = kp_alloc(1, sizeof *health);
    health->mutex = kp_new_mutex();
    health->address = address;
    forget(health);
    return health;
}

void kp_free_health(kp_health *health)
{
    kp_buffer_free(&health->cause);
    kp_buffer_free(&health->cure);
    kp_free_mutex(health->mutex);
    free(health);
}

void kp_forget_trouble(kp_health *health)
{
    kp_enter(health->mutex);
    forget(health);
    kp_leave(health->mutex);
}

kp_trouble kp_worst_trouble(kp_health *health)
{
    kp_enter(health->mutex);
    if (health->trouble != KP_NO_TROUBLE && health->warned_of == health->trouble &&
        kp_seconds() > health->warned_at + seconds_before_retry)
        forget(health);
    kp_trouble trouble = health->trouble;
    kp_leave(health->mutex);
    return trouble;
}

void kp_note_trouble(kp_health *health, kp_trouble trouble, const char *cure, const char *format,
                     ...)
{
    va_list arguments;
    va_start(arguments, format);
    kp_enter(health->mutex);
    if (trouble > health->trouble) {
        health->trouble = trouble;
        kp_buffer_free(&health->cure);
        kp_append_string(&health->cure, cure ? cure : "");
        kp_buffer_free(&health->cause);
        kp_append_vformat(&health->cause, format, arguments);
    }
    kp_leave(health->mutex);
    va_end(arguments);
}

void kp_note_wait(kp_health *health, double since, double now)
{
    kp_enter(health->mutex);
    double step = now - (since > health->counted_until ? since : health->counted_until);
    if (step > 0) {
        health->allowance -= step < longest_step ? step : longest_step;
        health->counted_until = now;
    }
    bool is_spent = health->allowance <= 0;
    kp_leave(health->mutex);
    if (is_spent)
        kp_note_trouble(health, KP_GIVEN_UP, "check the server and the network",
                        "does not answer, or is too slow");
}

static void restore(kp_health *health, double seconds, unsigned answers)
{
    kp_enter(health->mutex);
    health->answers += answers;
    health->allowance += seconds;
    if (health->allowance > longest_wait)
        health->allowance = longest_wait;
    kp_leave(health->mutex);
}

void kp_note_bytes(kp_health *health, size_t size)
{
    restore(health, (double)size / least_bytes_per_second, 0);
}

void kp_note_reply(kp_health *health)
{
    restore(health, seconds_per_answer, 1);
}

bool kp_note_failure(kp_health *health)
{
    kp_enter(health->mutex);
    health->failures++;
    bool is_too_many = health->failures > FAILURES_ALLOWED &&
                       health->failures * ANSWERS_PER_FAILURE > health->answers;
    kp_leave(health->mutex);
    return is_too_many;
}

static void describe(const kp_health *health, bool is_error, kp_diag *diag)
{
    kp_add_message(diag, is_error, KP_NOWHERE, "the team's cache at %s %s", health->address,
                   kp_buffer_text(&health->cause));
    if (!is_error && health->trouble >= KP_NOT_WRITABLE)
        kp_detail(diag, health->trouble == KP_GIVEN_UP ? "the work went on without it"
                                                       : "nothing more was sent to it");
    if (health->cure.size > 0)
        kp_set_cure(diag, "%s", health->cure.data);
}

void kp_fail_with_trouble(kp_health *health, kp_diag *diag)
{
    kp_enter(health->mutex);
    describe(health, true, diag);
    kp_leave(health->mutex);
}

void kp_warn_of_trouble(kp_health *health, kp_diag *diag)
{
    kp_enter(health->mutex);
    if (health->trouble > health->warned_of) {
        describe(health, false, diag);
        health->warned_of = health->trouble;
        health->warned_at = kp_seconds();
    }
    kp_leave(health->mutex);
}

/* An interruption suspends the thread, and has it go on in kp_take_escape. The compiler's own jump
 * is used, since longjmp would try to unwind a stack that was stopped at any instruction. */
#include "base/escape.h"

#include "base/windows/win32.h"

enum { TRIES_AT_A_TIME = 8, MOST_TRIES = 160 };

struct kp_escape {
    bool (*must_leave)(void *context);
    void *context;
    DWORD worker;
    unsigned tries;
    void *exit[5];
};

extern IMAGE_DOS_HEADER __ImageBase;
void __main(void);

kp_escape *kp_new_escape(bool (*must_leave)(void *context), void *context)
{
    kp_escape *escape = kp_alloc(1, sizeof *escape);
    *escape = (kp_escape){must_leave, context};
    return escape;
}

void kp_bind_escape(kp_escape *escape)
{
    escape->worker = GetCurrentThreadId();
    escape->tries = 0;
}

__attribute__((noinline)) void kp_take_escape(kp_escape *escape)
{
    __builtin_longjmp(escape->exit, 1);
}

__attribute__((noinline)) bool kp_run_escapable(kp_escape *escape, kp_task *work, void *context)
{
    if (__builtin_setjmp(escape->exit))
        return false;
    work(context);
    return true;
}

static double seconds_in(FILETIME time)
{
    return (double)((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) / 1e7;
}

bool kp_processor_seconds(const kp_escape *escape, double *seconds)
{
    FILETIME made, ended, kernel, user;
    HANDLE thread = OpenThread(THREAD_QUERY_INFORMATION, FALSE, escape->worker);
    if (!thread)
        return false;
    bool ok = GetThreadTimes(thread, &made, &ended, &kernel, &user);
    *seconds = ok ? seconds_in(kernel) + seconds_in(user) : 0;
    CloseHandle(thread);
    return ok;
}

/* The C library takes locks to spell a number, and Windows does to raise a Lua error. MinGW's part
 * of that library is linked after keapack and Lua, starting with __main. */
static bool is_in_own_code(DWORD64 address)
{
    return address >= (uintptr_t)&__ImageBase && address < (uintptr_t)__main;
}

/* Work that is never found in its own code is in a long search or copy, which holds no lock.
 * Returns false if it is worth trying again at once. */
static bool try_to_interrupt(kp_escape *escape, HANDLE thread)
{
    enum { BELOW_THE_FRAME = 256 };
    // NOLINTNEXTLINE(misc-redundant-expression): both hold the bit of the processor
    CONTEXT state = {.ContextFlags = CONTEXT_CONTROL | CONTEXT_INTEGER};
    if (SuspendThread(thread) == (DWORD)-1)
        return true;
    bool is_safe = GetThreadContext(thread, &state) &&
                   (is_in_own_code(state.Rip) || ++escape->tries > MOST_TRIES);
    if (is_safe && escape->must_leave(escape->context)) {
        state.Rsp = ((state.Rsp - BELOW_THE_FRAME) & ~(DWORD64)15) - sizeof(void *);
        state.Rip = (uintptr_t)kp_take_escape;
        state.Rcx = (uintptr_t)escape;
        SetThreadContext(thread, &state);
    }
    ResumeThread(thread);
    return is_safe;
}

void kp_interrupt(kp_escape *escape)
{
    HANDLE thread = OpenThread(THREAD_SUSPEND_RESUME | THREAD_GET_CONTEXT | THREAD_SET_CONTEXT,
                               FALSE, escape->worker);
    if (!thread)
        return;
    for (int i = 0; i < TRIES_AT_A_TIME && !try_to_interrupt(escape, thread); i++)
        Sleep(1);
    CloseHandle(thread);
}

#include "base/process.h"

#include "base/windows/win32.h"

#include <fcntl.h>
#include <io.h>

/* An argument such as "*.png" is keapack's own glob, so MinGW must not expand it. */
int _dowildcard = 0;

static UINT console_code_page;

void kp_restore_console(void)
{
    if (console_code_page)
        SetConsoleOutputCP(console_code_page);
}

static void flush_and_restore(void)
{
    fflush(NULL);
    kp_restore_console();
}

static BOOL WINAPI restore_on_stop(DWORD event)
{
    (void)event;
    kp_restore_console();
    return FALSE;
}

/* keapack.manifest makes the arguments and the environment UTF-8. */
void kp_set_up_process(void)
{
    enum { STANDARD_STREAMS = 3 };
    for (int stream = 0; stream < STANDARD_STREAMS; stream++)
        _setmode(stream, _O_BINARY);
    /* Windows would hold back what `watch` says to a file or a pipe. */
    setvbuf(stderr, NULL, _IONBF, 0);
    /* Children inherit this, so a cooker that crashes or lacks a DLL opens no dialog. */
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    UINT page = GetConsoleOutputCP();
    if (page && page != CP_UTF8 && SetConsoleOutputCP(CP_UTF8)) {
        console_code_page = page;
        atexit(flush_and_restore);
        SetConsoleCtrlHandler(restore_on_stop, TRUE);
    }
}

const char *kp_own_path(kp_arena *arena)
{
    kp_wide wide;
    DWORD length = GetModuleFileNameW(NULL, wide.text, KP_LONGEST_WIDE);
    return length && length < KP_LONGEST_WIDE ? kp_narrow_path(arena, wide.text) : NULL;
}

bool kp_change_folder(const char *path, kp_diag *diag)
{
    kp_wide wide;
    return kp_checked(kp_widen_plain_path(&wide, path) && SetCurrentDirectoryW(wide.text)) ||
           kp_fail_errno(diag, path, "enter the folder");
}

/* The mask covers one group of 64 at most, and says nothing where the process spans several. */
unsigned kp_core_count(void)
{
    DWORD_PTR allowed = 0, all = 0;
    if (GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all) && allowed && allowed != all)
        return (unsigned)__builtin_popcountll(allowed);
    DWORD count = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return count ? count : 1;
}

bool kp_is_terminal(FILE *stream)
{
    HANDLE console = (HANDLE)_get_osfhandle(_fileno(stream));
    DWORD mode;
    return GetConsoleMode(console, &mode) &&
           SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

double kp_seconds(void)
{
    LARGE_INTEGER now, rate;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&rate);
    return (double)now.QuadPart / (double)rate.QuadPart;
}

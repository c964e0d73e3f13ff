#include "base/stop.h"

#include "base/windows/win32.h"

static atomic_bool is_asked;

static BOOL WINAPI note_event(DWORD event)
{
    (void)event;
    is_asked = true;
    return TRUE;
}

const atomic_bool *kp_catch_stop(void)
{
    SetConsoleCtrlHandler(note_event, TRUE);
    return &is_asked;
}

void kp_release_stop(void)
{
    SetConsoleCtrlHandler(note_event, FALSE);
    if (!is_asked)
        return;
    kp_restore_console();
    ExitProcess(STATUS_CONTROL_C_EXIT);
}

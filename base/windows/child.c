/* Each child starts inside a job of its own. Windows ends all that is in a job when its last handle
 * is closed, which it does for a process that is killed too. */
#include "base/child.h"

#include "base/capture.h"
#include "base/process.h"
#include "base/programs.h"
#include "base/text.h"
#include "base/windows/command_line.h"
#include "base/windows/win32.h"

#include <math.h>

enum { CHECK_MILLISECONDS = 10, PIPE_SIZE = 1 << 20, JOB_LIST_ATTRIBUTE = 0x2000d };

typedef struct running {
    HANDLE job, process;
} running;

static int compare_names(const void *left, const void *right)
{
    const char *a = *(const char *const *)left, *b = *(const char *const *)right;
    for (; *a != '=' && *a && kp_upper(*a) == kp_upper(*b); a++)
        b++;
    return (*a == '=' ? 0 : kp_upper(*a)) - (*b == '=' ? 0 : kp_upper(*b));
}

/* Windows wants them sorted. It ignores the case of names, so the last of each is kept. */
static bool append_environment(kp_buffer *block, const kp_strings *variables, kp_arena *arena)
{
    const char **sorted = kp_arena_copy(arena, variables->items, variables->count, sizeof *sorted);
    kp_sort(sorted, variables->count, sizeof *sorted, compare_names);
    kp_wide wide;
    for (size_t i = 0; i < variables->count; i++) {
        if (i + 1 < variables->count && compare_names(&sorted[i], &sorted[i + 1]) == 0)
            continue;
        if (!kp_widen(&wide, sorted[i]))
            return false;
        kp_append(block, wide.text, (wcslen(wide.text) + 1) * sizeof(WCHAR));
    }
    kp_append(block, L"\0", 2 * sizeof(WCHAR));
    return true;
}

static bool limit_job(HANDLE job, DWORD flags)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags = flags};
    return SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
}

/* The NUL device stands for a stream that is missing. */
static HANDLE inheritable(HANDLE stream)
{
    HANDLE self = GetCurrentProcess(), copy;
    if (stream && stream != INVALID_HANDLE_VALUE &&
        DuplicateHandle(self, stream, self, &copy, 0, TRUE, DUPLICATE_SAME_ACCESS))
        return copy;
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    return CreateFileW(L"NUL", GENERIC_READ | GENERIC_WRITE, KP_SHARE_ALL, &inherited,
                       OPEN_EXISTING, 0, NULL);
}

/* The child inherits only its three streams, and none that another thread is handing to its own. */
static bool create(const kp_child *child, const char *line, const HANDLE given[3], DWORD flags,
                   running *run)
{
    kp_arena arena = {0};
    kp_buffer variables = {0};
    kp_wide program, folder, words;
    HANDLE streams[] = {inheritable(given[0]), inheritable(given[1]), inheritable(given[2])};
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 2, 0, &size);
    STARTUPINFOEXW start = {{sizeof start, .dwFlags = STARTF_USESTDHANDLES, .hStdInput = streams[0],
                             .hStdOutput = streams[1], .hStdError = streams[2]},
                            kp_arena_alloc(&arena, size, 1)};
    LPPROC_THREAD_ATTRIBUTE_LIST list = start.lpAttributeList;
    PROCESS_INFORMATION made = {0};
    const char *path = kp_is_batch_file(child->program) ? kp_command_shell(&arena) : child->program;
    flags |= EXTENDED_STARTUPINFO_PRESENT | CREATE_UNICODE_ENVIRONMENT;
    bool has_list = InitializeProcThreadAttributeList(list, 2, 0, &size);
    bool ok =
        kp_checked(has_list &&
                   UpdateProcThreadAttribute(list, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, streams,
                                             sizeof streams, NULL, NULL) &&
                   UpdateProcThreadAttribute(list, 0, JOB_LIST_ATTRIBUTE, &run->job,
                                             sizeof run->job, NULL, NULL) &&
                   kp_widen_plain_path(&program, path) && kp_widen(&words, line) &&
                   (!child->folder || kp_widen_plain_path(&folder, child->folder)) &&
                   (child->has_our_environment ||
                    append_environment(&variables, &child->environment, &arena)) &&
                   CreateProcessW(program.text, words.text, NULL, NULL, TRUE,
                                  GetConsoleCP() ? flags : flags | CREATE_NO_WINDOW, variables.data,
                                  child->folder ? folder.text : NULL, &start.StartupInfo, &made));
    if (ok)
        CloseHandle(made.hThread);
    run->process = made.hProcess;
    if (has_list)
        DeleteProcThreadAttributeList(list);
    for (size_t i = 0; i < KP_COUNT(streams); i++)
        CloseHandle(streams[i]);
    kp_buffer_free(&variables);
    kp_arena_free(&arena);
    return ok;
}

/* Windows starts no program in a folder with a long path, and cmd.exe would leave a network one. */
static bool check_folder(const kp_child *child, kp_diag *diag)
{
    kp_wide folder;
    if (!child->folder || !kp_widen_plain_path(&folder, child->folder) || folder.text[0] != L'\\')
        return true;
    bool is_long = folder.text[2] == L'?';
    if (!is_long && !kp_is_batch_file(child->program))
        return true;
    kp_fail(diag, KP_IN(child->program), "cannot run in '%s': %s", child->folder,
            is_long ? "the path is too long for Windows" : "a batch file needs a local folder");
    return kp_cure(diag, "keep the state in a local folder with a short path, with -B");
}

static bool start(const kp_child *child, const HANDLE streams[3], DWORD flags, running *run,
                  kp_diag *diag)
{
    kp_buffer line = {0};
    *run = (running){0};
    bool ok = check_folder(child, diag) && kp_append_command_line(&line, child, diag);
    if (ok) {
        run->job = CreateJobObjectW(NULL, NULL);
        ok = (kp_checked(run->job &&
                         limit_job(run->job, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                                 JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION)) &&
              create(child, kp_buffer_text(&line), streams, flags, run)) ||
             kp_fail_errno(diag, child->program, "run");
    }
    if (!ok && run->job)
        CloseHandle(run->job);
    kp_buffer_free(&line);
    return ok;
}

/* It waits, since a process keeps its folder from being removed until it has quite ended. */
static void end_all(const running *run)
{
    enum { MOST_WAITS = 1000 };
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION counts;
    TerminateJobObject(run->job, 1);
    for (int waits = 0; waits < MOST_WAITS &&
                        QueryInformationJobObject(run->job, JobObjectBasicAccountingInformation,
                                                  &counts, sizeof counts, NULL) &&
                        counts.ActiveProcesses;
         waits++)
        Sleep(1);
}

/* A compiler's server may be meant to outlive the program that started it. */
static void let_go(const running *run)
{
    limit_job(run->job, 0);
    CloseHandle(run->process);
    CloseHandle(run->job);
}

static int status_of(const running *run)
{
    DWORD status = 1;
    GetExitCodeProcess(run->process, &status);
    return (int)status;
}

/* Never waits. False if there was nothing. */
static bool take_printed(HANDLE pipe, kp_buffer *printed)
{
    DWORD ready = 0, got = 0;
    if (!PeekNamedPipe(pipe, NULL, 0, NULL, &ready, NULL) || !ready)
        return false;
    size_t before = printed->size;
    ReadFile(pipe, kp_extend(printed, ready), ready, &got, NULL);
    kp_truncate(printed, before + got);
    return got > 0;
}

/* The pipe's end is no sign of the child's: either may come first. */
static void follow(const kp_child *child, const running *run, HANDLE pipe, kp_child_result *result)
{
    double started = kp_seconds();
    while (WaitForSingleObject(run->process,
                               take_printed(pipe, &result->printed) ? 0 : CHECK_MILLISECONDS) ==
           WAIT_TIMEOUT)
        if (kp_passes_limit(child, started, result))
            return;
    take_printed(pipe, &result->printed);
    result->status = status_of(run);
    /* Windows ends a program that crashes with a code from 0xC0000000 on. */
    result->ending = (DWORD)result->status >> 28 == 0xc ? KP_CRASHED : KP_EXITED;
}

/* A cooker's standard error joins its output. A question's is dropped. */
static bool run_piped(const kp_child *child, bool is_cooker, kp_child_result *result, kp_diag *diag)
{
    *result = (kp_child_result){0};
    HANDLE pipe, end;
    running run;
    if (!kp_checked(CreatePipe(&pipe, &end, NULL, PIPE_SIZE)))
        return kp_fail_errno(diag, child->program, "run");
    bool ok = start(child, (HANDLE[]){NULL, end, is_cooker ? end : NULL}, CREATE_NEW_PROCESS_GROUP,
                    &run, diag);
    CloseHandle(end);
    if (ok) {
        follow(child, &run, pipe, result);
        if (is_cooker)
            end_all(&run);
        let_go(&run);
    }
    CloseHandle(pipe);
    return ok;
}

bool kp_run_child(const kp_child *child, kp_child_result *result, kp_diag *diag)
{
    return run_piped(child, true, result, diag);
}

const char *kp_capture(kp_arena *arena, const kp_strings *words)
{
    kp_child child = {kp_find_program(arena, words->items[0]), *words, .has_our_environment = true,
                      .seconds = INFINITY, .most_printed = UINT64_MAX};
    kp_child_result result = {0};
    kp_diag ignored = {0};
    char *text = NULL;
    if (child.program && run_piped(&child, false, &result, &ignored) && result.status == 0) {
        char *out = text = kp_arena_string(arena, kp_buffer_text(&result.printed));
        for (const char *in = text; *in; in++)
            if (in[0] != '\r' || in[1] != '\n')
                *out++ = *in;
        *out = '\0';
    }
    kp_buffer_free(&result.printed);
    kp_diag_free(&ignored);
    return text;
}

static volatile LONG was_asked_to_stop;

/* The console tells the child as well. */
static BOOL WINAPI put_off_stopping(DWORD event)
{
    was_asked_to_stop = 1;
    return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
}

bool kp_run_program(const char *const *arguments, int *status, kp_diag *diag)
{
    kp_arena arena = {0};
    kp_child child = {kp_find_program(&arena, arguments[0]), .has_our_environment = true};
    for (const char *const *word = arguments; *word; word++)
        KP_PUSH(&child.words, *word);
    HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
    running run;
    fflush(NULL);
    errno = ENOENT;
    bool ok =
        (child.program || kp_fail_errno(diag, arguments[0], "run")) &&
        start(&child, (HANDLE[]){GetStdHandle(STD_INPUT_HANDLE), errors, errors}, 0, &run, diag);
    if (ok) {
        SetConsoleCtrlHandler(put_off_stopping, TRUE);
        WaitForSingleObject(run.process, INFINITE);
        SetConsoleCtrlHandler(put_off_stopping, FALSE);
        if (was_asked_to_stop) {
            kp_restore_console();
            ExitProcess(STATUS_CONTROL_C_EXIT);
        }
        *status = status_of(&run);
        let_go(&run);
    }
    free(child.words.items);
    kp_arena_free(&arena);
    return ok;
}

/* A cooker for the tests: tool MODE OUT [WORD...]. It writes UTF-8, an item on each line. */
#include <stdio.h>
#include <wchar.h>
#include <windows.h>

static void put(FILE *out, const wchar_t *text)
{
    char bytes[4096];
    WideCharToMultiByte(CP_UTF8, 0, text, -1, bytes, sizeof bytes, NULL, NULL);
    fprintf(out, "[%s]\n", bytes);
}

/* The child holds `path` so that nobody else can open it, for as long as it lives. */
static void start_holder(const wchar_t *path)
{
    wchar_t self[MAX_PATH], line[1024];
    STARTUPINFOW start = {sizeof start};
    PROCESS_INFORMATION child;
    GetModuleFileNameW(NULL, self, MAX_PATH);
    swprintf(line, 1024, L"tool hold \"%ls\" 60000", path);
    CreateProcessW(self, line, NULL, NULL, FALSE, 0, NULL, NULL, &start, &child);
    while (GetFileAttributesW(path) == INVALID_FILE_ATTRIBUTES)
        Sleep(10);
}

static int hold(const wchar_t *path, DWORD sharing, int milliseconds)
{
    if (CreateFileW(path, GENERIC_READ, sharing, NULL, OPEN_ALWAYS, 0, NULL) ==
        INVALID_HANDLE_VALUE)
        return 1;
    puts("held");
    fflush(stdout);
    Sleep(milliseconds);
    return 0;
}

/* As a virus scanner does: it lets go shortly after the file `sign` appears. */
static int scan(const wchar_t *path, const wchar_t *sign)
{
    WIN32_FIND_DATAW found;
    if (hold(path, FILE_SHARE_READ, 0))
        return 1;
    for (int i = 0; i < 6000 && FindFirstFileW(sign, &found) == INVALID_HANDLE_VALUE; i++)
        Sleep(10);
    Sleep(300);
    return 0;
}

/* It pauses for longer than `watch` waits for a file of which it hears nothing. */
static int write_slowly(const wchar_t *path)
{
    FILE *out = _wfopen(path, L"wb");
    fputs("half", out);
    fflush(out);
    Sleep(1500);
    fputs(" and half", out);
    return fclose(out);
}

int wmain(int count, wchar_t **words)
{
    const wchar_t *mode = words[1];
    if (!wcscmp(mode, L"hold"))
        return hold(words[2], 0, _wtoi(words[3]));
    if (!wcscmp(mode, L"scan"))
        return scan(words[2], words[3]);
    if (!wcscmp(mode, L"slow"))
        return write_slowly(words[2]);
    if (!wcscmp(mode, L"crash"))
        TerminateProcess(GetCurrentProcess(), STATUS_ACCESS_VIOLATION);
    if (!wcscmp(mode, L"leave") || !wcscmp(mode, L"hang"))
        start_holder(words[3]);
    if (!wcscmp(mode, L"hang"))
        Sleep(60000);
    while (!wcscmp(mode, L"shout"))
        printf("%999d\n", 0);
    FILE *out = _wfopen(words[2], L"wb");
    for (int i = 3; i < count; i++)
        put(out, words[i]);
    for (const wchar_t *at = GetEnvironmentStringsW(); !wcscmp(mode, L"env") && *at;
         at += wcslen(at) + 1)
        put(out, at);
    fclose(out);
    puts("the tool has finished");
    return !wcscmp(mode, L"fail");
}

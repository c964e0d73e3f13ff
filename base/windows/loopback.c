#include "base/loopback.h"

#include "base/windows/win32.h"

#include <bcrypt.h>
#include <shellapi.h>
#include <winsock2.h>

/* Without SO_EXCLUSIVEADDRUSE, another program could bind the same port and get the requests. */
int kp_listen_on_loopback(unsigned *port, kp_diag *diag)
{
    WSADATA library;
    WSAStartup(MAKEWORD(2, 2), &library);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons((uint16_t)*port)};
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    int size = sizeof address, on = 1;
    SOCKET listener = WSASocketW(AF_INET, SOCK_STREAM, 0, NULL, 0,
                                 WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
    if (kp_checked(listener != INVALID_SOCKET &&
                   !setsockopt(listener, SOL_SOCKET, SO_EXCLUSIVEADDRUSE, (char *)&on, sizeof on) &&
                   !bind(listener, (struct sockaddr *)&address, size) &&
                   !listen(listener, SOMAXCONN) &&
                   !getsockname(listener, (struct sockaddr *)&address, &size))) {
        *port = ntohs(address.sin_port);
        return (int)listener;
    }
    kp_fail(diag, KP_NOWHERE, "cannot listen on port %u: %s", *port,
            WSAGetLastError() == WSAEADDRINUSE ? "Address already in use"
                                               : kp_error_text(&diag->arena, errno));
    kp_cure(diag, "choose another with --port, or leave that out to get a free one");
    if (listener != INVALID_SOCKET)
        closesocket(listener);
    return -1;
}

bool kp_get_random_bytes(void *bytes, size_t size)
{
    errno = EIO;
    return BCryptGenRandom(NULL, bytes, (ULONG)size, BCRYPT_USE_SYSTEM_PREFERRED_RNG) == 0;
}

bool kp_open_in_browser(const char *address, kp_diag *diag)
{
    kp_wide wide;
    SHELLEXECUTEINFOW request = {sizeof request, SEE_MASK_NOASYNC | SEE_MASK_FLAG_NO_UI,
                                 .lpVerb = L"open", .lpFile = wide.text, .nShow = SW_SHOWNORMAL};
    return kp_checked(kp_widen(&wide, address) && ShellExecuteExW(&request)) ||
           kp_fail(diag, KP_NOWHERE, "cannot start a browser: %s",
                   kp_error_text(&diag->arena, errno));
}

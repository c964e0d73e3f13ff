#include "base/identity.h"

#include "base/windows/win32.h"

/* The libraries are linked into the program. Its build ID is in a record for debuggers. */
kp_digest kp_program_identity(const char *const *libraries)
{
    (void)libraries;
    const char *image = (const char *)GetModuleHandleW(NULL);
    const IMAGE_NT_HEADERS *headers =
        (const IMAGE_NT_HEADERS *)(image + ((const IMAGE_DOS_HEADER *)image)->e_lfanew);
    IMAGE_DATA_DIRECTORY list = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_DEBUG];
    const IMAGE_DEBUG_DIRECTORY *records =
        (const IMAGE_DEBUG_DIRECTORY *)(image + list.VirtualAddress);
    /* A program that was linked without a build ID still has a checksum. */
    kp_digest sum = kp_digest_of(&headers->OptionalHeader.CheckSum, sizeof(DWORD));
    for (size_t i = 0; i < list.Size / sizeof *records; i++)
        if (records[i].Type == IMAGE_DEBUG_TYPE_CODEVIEW && records[i].AddressOfRawData)
            sum = kp_digest_of(image + records[i].AddressOfRawData, records[i].SizeOfData);
    return sum;
}

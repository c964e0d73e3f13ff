/* Prints a greeting from the pack that it is given. Each SKU ships only its own. */
#include "assets.h"
#include "kea.h"

#include <stdio.h>

#ifdef DEMO
#define GREETING FILE_TEXT_DEMO_TXT
#else
#define GREETING FILE_TEXT_FULL_TXT
#endif

static kea_status greet(const kea_pack *pack)
{
    kea_asset asset;
    char text[256];
    kea_status status = kea_get(pack, &GREETING, &asset);
    if (status != KEA_OK)
        return status;
    size_t length = asset.size < sizeof text ? (size_t)asset.size : sizeof text;
    status = kea_read(pack, &asset, 0, text, length);
    if (status == KEA_OK)
        fwrite(text, 1, length, stdout);
    return status;
}

int main(int count, char **arguments)
{
    const char *path = count > 1 ? arguments[1] : "hello.kea";
    kea_pack *pack;
    kea_status status = kea_open(path, NULL, &pack);
    if (status == KEA_OK) {
        status = greet(pack);
        kea_close(pack);
    }
    if (status != KEA_OK)
        fprintf(stderr, "%s: %s\n", path, kea_status_text(status));
    return status != KEA_OK;
}

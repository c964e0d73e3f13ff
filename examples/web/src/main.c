/* Fetches the pack whose URL is the first argument, and draws one frame from it. */
#include "assets.h"
#include "kea.h"

#include <emscripten.h>
#include <stdio.h>

EM_JS(void, draw_pixels, (const void *pixels, int width, int height, int x, int y), {
    const bytes = new Uint8ClampedArray(HEAPU8.buffer, pixels, width * height * 4);
    const layer = new OffscreenCanvas(width, height);
    layer.getContext("2d").putImageData(new ImageData(bytes, width, height), 0, 0);
    document.querySelector("canvas").getContext("2d").drawImage(layer, x, y);
})

static kea_status draw(const kea_pack *pack, const AssetID *id, int x, int y)
{
    kea_asset asset;
    kea_image_info image;
    void *pixels = NULL;
    kea_status status = kea_get(pack, id, &asset);
    if (status == KEA_OK)
        status = kea_get_image_info(pack, &asset, &image);
    if (status == KEA_OK)
        status = kea_load(pack, &asset, &pixels);
    if (status == KEA_OK)
        draw_pixels(pixels, (int)image.width, (int)image.height, x, y);
    kea_free(pack, pixels);
    return status;
}

/* Nothing calls this, so grid.png does not ship. */
kea_status draw_grid(const kea_pack *pack)
{
    return draw(pack, &FILE_GRID_PNG, 0, 0);
}

/* Emscripten frees the bytes when this returns. A game that keeps its pack open copies them. */
static void on_pack(void *url, void *bytes, int size)
{
    kea_pack *pack;
    kea_status status = kea_open_memory(bytes, (size_t)size, NULL, &pack);
    if (status == KEA_OK)
        status = draw(pack, &FILE_SKY_PNG, 0, 0);
    if (status == KEA_OK)
        status = draw(pack, &FILE_DRAGON_PNG, 40, 24);
    if (status == KEA_OK)
        printf("Drawn from a pack of %d bytes\n", size);
    else
        fprintf(stderr, "%s: %s\n", (const char *)url, kea_status_text(status));
    kea_close(pack);
}

static void on_failure(void *url)
{
    fprintf(stderr, "Cannot fetch %s\n", (const char *)url);
}

int main(int count, char **arguments)
{
    static char url[1024];
    snprintf(url, sizeof url, "%s", count > 1 ? arguments[1] : "web.kea");
    emscripten_async_wget_data(url, url, on_pack, on_failure);
    return 0;
}

/* The plainest PNG: each row is one deflate block that is not compressed. */
#include "png.h"

#include <stdio.h>

typedef struct Png {
    FILE *file;
    uint32_t crc, adler_low, adler_high;
} Png;

/* The last `bytes` bytes of `value`, the highest first. */
static void put(Png *png, uint32_t value, int bytes)
{
    while (bytes-- > 0) {
        uint8_t byte = (uint8_t)(value >> 8 * bytes);
        putc(byte, png->file);
        png->crc ^= byte;
        for (int bit = 0; bit < 8; bit++)
            png->crc = png->crc >> 1 ^ (png->crc & 1) * 0xedb88320u;
    }
}

static void put_data(Png *png, uint8_t byte)
{
    put(png, byte, 1);
    png->adler_low = (png->adler_low + byte) % 65521;
    png->adler_high = (png->adler_high + png->adler_low) % 65521;
}

static void begin_chunk(Png *png, const char *kind, uint32_t length)
{
    put(png, length, 4);
    png->crc = UINT32_MAX;
    while (*kind)
        put(png, (uint8_t)*kind++, 1);
}

static void end_chunk(Png *png)
{
    put(png, ~png->crc, 4);
}

bool save_png(const char *path, const uint8_t *rgb, int width, int height, int zoom)
{
    uint32_t columns = (uint32_t)(width * zoom), rows = (uint32_t)(height * zoom);
    uint32_t row_size = 1 + 3 * columns;
    Png png = {.file = row_size <= UINT16_MAX ? fopen(path, "wb") : NULL, .adler_low = 1};
    if (!png.file)
        return false;
    fputs("\x89PNG\r\n\x1a\n", png.file);

    begin_chunk(&png, "IHDR", 13);
    put(&png, columns, 4);
    put(&png, rows, 4);
    put(&png, 0x0802, 2); /* 8 bits each of red, green and blue */
    put(&png, 0, 3);
    end_chunk(&png);

    begin_chunk(&png, "IDAT", 2 + rows * (5 + row_size) + 4);
    put(&png, 0x7801, 2); /* zlib's header */
    uint32_t size_low_first = (row_size & 0xff) << 8 | row_size >> 8;
    for (int y = 0; y < height * zoom; y++) {
        put(&png, y == height * zoom - 1, 1); /* whether this block is the last */
        put(&png, size_low_first, 2);
        put(&png, ~size_low_first, 2);
        put_data(&png, 0); /* no filter */
        for (int x = 0; x < width * zoom; x++)
            for (int channel = 0; channel < 3; channel++)
                put_data(&png, rgb[(y / zoom * width + x / zoom) * 3 + channel]);
    }
    put(&png, png.adler_high << 16 | png.adler_low, 4);
    end_chunk(&png);

    begin_chunk(&png, "IEND", 0);
    end_chunk(&png);
    bool written = !ferror(png.file);
    return fclose(png.file) == 0 && written;
}

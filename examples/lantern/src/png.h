/* Saves a picture without an image library. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* `rgb` has three bytes a pixel, top row first. Each pixel becomes a square with sides of `zoom`.
 * Returns false if the file cannot be written, or would be over 21,844 pixels wide. */
bool save_png(const char *path, const uint8_t *rgb, int width, int height, int zoom);

"""Writes images of every kind to assets/, and the pixels that they should give to expected/.

Pillow decodes what it can. Netpbm decodes PNG, as Pillow drops some of its transparency.
"""
import os
import random
import struct
import subprocess
import zlib

from PIL import Image

WIDTH, HEIGHT = 13, 11  # odd, so that rows need padding
ADAM7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2),
         (0, 1, 1, 2)]
chance = random.Random(1)


def write(path, data):
    with open(path, "wb") as file:
        file.write(data)


def expect_as_pillow(name):
    write("expected/" + name, Image.open("assets/" + name).convert("RGBA").tobytes())


def netpbm_pixels(name):
    pam = subprocess.check_output(["pngtopam", "-quiet", "-alphapam", "assets/" + name])
    header, body = pam.split(b"ENDHDR\n", 1)
    words = header.split()
    depth, most = (int(words[words.index(key) + 1]) for key in (b"DEPTH", b"MAXVAL"))
    values = body[::2] if most > 255 else bytes(value * 255 // most for value in body)
    return Image.frombytes("LA" if depth == 2 else "RGBA", (WIDTH, HEIGHT), values).convert("RGBA")


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png_row(pixels, depth):
    bits = "".join(format(value, f"0{depth}b") for pixel in pixels for value in pixel)
    bits += "0" * (-len(bits) % 8)
    return b"\0" + int(bits, 2).to_bytes(len(bits) // 8, "big")


def png(kind, channels, depth, interlace, keyed):
    rows = [[[chance.getrandbits(depth) for _ in range(channels)] for _ in range(WIDTH)]
            for _ in range(HEIGHT)]
    data = b"".join(png_row(row[x::across], depth)
                    for x, y, across, down in (ADAM7 if interlace else [(0, 0, 1, 1)])
                    for row in rows[y::down])
    extra = chunk(b"PLTE", chance.randbytes(3 << depth)) if kind == 3 else b""
    if keyed:
        extra += chunk(b"tRNS", chance.randbytes(1 << depth - 1) if kind == 3
                       else struct.pack(f">{channels}H", *rows[0][0]))
    name = f"type{kind}_depth{depth}_interlace{interlace}_key{keyed}.png"
    header = struct.pack(">IIBBBBB", WIDTH, HEIGHT, depth, kind, 0, 0, interlace)
    write("assets/" + name, b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + extra
          + chunk(b"IDAT", zlib.compress(data)) + chunk(b"IEND", b""))
    image = netpbm_pixels(name)
    if keyed and kind != 3:  # Netpbm too overlooks some keys
        image.putalpha(Image.frombytes("L", image.size, bytes(
            0 if pixel == rows[0][0] else 255 for row in rows for pixel in row)))
    write("expected/" + name, image.tobytes())


def grey_pixel(name, extra, rows):
    write(name, b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIB4x", 1, 1, 8)) + extra
          + chunk(b"IDAT", zlib.compress(b"\0\7" * rows)) + chunk(b"IEND", b""))


def save(name, mode, **options):
    image = Image.frombytes("RGBA", (WIDTH, HEIGHT), chance.randbytes(WIDTH * HEIGHT * 4))
    image.paste((9, 99, 199, 255), (2, 2, 9, 5))  # something for run lengths to find
    (image.convert("RGB") if mode == "P" else image).convert(mode).save("assets/" + name, **options)
    expect_as_pillow(name)
    return image


def bmp(name, depth, method=0, masks=(), height=HEIGHT, header_size=40, data=None):
    info = (struct.pack("<IHHHH", 12, WIDTH, height, 1, depth) if header_size == 12 else
            struct.pack("<IiiHHI20x", header_size, WIDTH, height, 1, depth, method))
    info = (info + struct.pack(f"<{len(masks)}I", *masks)).ljust(header_size, b"\0")
    if depth <= 8:
        info += chance.randbytes((3 if header_size == 12 else 4) << depth)
    data = data or chance.randbytes((WIDTH * depth + 31) // 32 * 4 * HEIGHT)
    start = 14 + len(info)
    write("assets/" + name, b"BM" + struct.pack("<III", start + len(data), 0, start) + info + data)
    expect_as_pillow(name)


def runs(depth):
    """Each row is a run of 7 pixels, 4 literal ones and a run of 2."""
    return b"".join(b"\7" + chance.randbytes(1) + b"\0\4" + chance.randbytes(depth // 2) + b"\2"
                    + chance.randbytes(1) + b"\0\0" for _ in range(HEIGHT)) + b"\0\1"


def main():
    os.makedirs("assets", exist_ok=True)
    os.makedirs("expected", exist_ok=True)
    for kind, channels, depths in [(0, 1, (1, 2, 4, 8, 16)), (2, 3, (8, 16)), (3, 1, (1, 2, 4, 8)),
                                   (4, 2, (8, 16)), (6, 4, (8, 16))]:
        for depth in depths:
            for interlace in (0, 1):
                for keyed in range(2 if kind < 4 else 1):
                    png(kind, channels, depth, interlace, keyed)
    grey_pixel("surplus.png", b"", 2)
    grey_pixel("bad_key.png", chunk(b"tRNS", b"\7"), 1)
    for mode in ("1", "L", "P", "RGB"):
        save(f"{mode}.bmp", mode)
    # Pillow writes this alpha, but does not read it.
    write("expected/RGBA.bmp", save("RGBA.bmp", "RGBA").tobytes())
    bmp("4.bmp", 4)
    bmp("555.bmp", 16)
    bmp("565.bmp", 16, 3, (0xf800, 0x7e0, 0x1f))
    bmp("v5.bmp", 32, 3, (0xff0000, 0xff00, 0xff, 0xff000000), header_size=124)
    bmp("no_alpha.bmp", 32, data=b"\1\2\3\0" * WIDTH * HEIGHT)
    bmp("top_down.bmp", 24, height=-HEIGHT)
    bmp("os2.bmp", 8, header_size=12)
    bmp("rle8.bmp", 8, 1, data=runs(8))
    bmp("rle4.bmp", 4, 2, data=runs(4))
    for mode in ("L", "LA", "P", "RGB", "RGBA"):
        save(f"{mode}.tga", mode)
        save(f"{mode}_rle.tga", mode, rle=True, orientation=1)
    for mode in ("L", "RGB"):
        save(f"{mode}.jpg", mode)
        save(f"{mode}_progressive.jpg", mode, progressive=True, subsampling=0)


main()

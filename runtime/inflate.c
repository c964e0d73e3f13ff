/* zlib streams (RFC 1950 and 1951), from one whole buffer into another. */
#include "kea_inflate.h"

enum {
    KEA_LONGEST_CODE = 15,
    KEA_QUICK_BITS = 10,
    KEA_END_OF_BLOCK = 256,
    KEA_LETTERS = 288,  /* bytes, the end and lengths; the last two are never valid */
    KEA_DISTANCES = 32, /* the same goes for these */
    KEA_LENGTH_CODES = 19
};

typedef struct kea_huffman {
    uint16_t quick[1 << KEA_QUICK_BITS]; /* symbol * 16 + length, or 0 for a longer code */
    uint16_t counts[KEA_LONGEST_CODE + 1];
    uint16_t symbols[KEA_LETTERS]; /* in the order of their codes */
} kea_huffman;

/* Past its end the input reads as zeros, and `taken` goes on counting. */
typedef struct kea_inflation {
    const unsigned char *in;
    size_t in_size, taken;
    uint64_t bits;
    unsigned bit_count;
    unsigned char *out;
    size_t out_size, made;
} kea_inflation;

static unsigned kea_peek_bits(kea_inflation *z, unsigned count)
{
    if (z->bit_count < count)
        for (; z->bit_count <= 56; z->bit_count += 8, z->taken++)
            z->bits |= (uint64_t)(z->taken < z->in_size ? z->in[z->taken] : 0) << z->bit_count;
    return (unsigned)(z->bits & ((UINT32_C(1) << count) - 1));
}

static unsigned kea_take_bits(kea_inflation *z, unsigned count)
{
    unsigned value = kea_peek_bits(z, count);
    z->bits >>= count;
    z->bit_count -= count;
    return value;
}

/* Goes on to the next whole byte, and returns it if the input has `size` more. */
static const unsigned char *kea_take_bytes(kea_inflation *z, size_t size)
{
    size_t at = z->taken - z->bit_count / 8;
    z->bits = z->bit_count = 0;
    z->taken = at + size;
    return at <= z->in_size && size <= z->in_size - at ? z->in + at : NULL;
}

static void kea_add_quick_code(kea_huffman *table, unsigned code, unsigned length, unsigned symbol)
{
    unsigned reversed = 0, i;
    for (i = 0; i < length; i++)
        reversed = reversed << 1 | (code >> i & 1);
    for (; reversed < 1U << KEA_QUICK_BITS; reversed += 1U << length)
        table->quick[reversed] = (uint16_t)(symbol << 4 | length);
}

/* Fails unless the codes use up every pattern of bits, or there is at most one, of one bit. */
static int kea_make_huffman(kea_huffman *table, const unsigned char *lengths, unsigned count)
{
    unsigned codes[KEA_LONGEST_CODE + 1], places[KEA_LONGEST_CODE + 1];
    unsigned i, code = 0, used = 0;
    memset(table, 0, sizeof *table);
    for (i = 0; i < count; i++)
        table->counts[lengths[i]]++;
    for (i = 1; i <= KEA_LONGEST_CODE; i++) {
        codes[i] = code << 1;
        places[i] = used;
        code = codes[i] + table->counts[i];
        used += table->counts[i];
    }
    if (code != 1U << KEA_LONGEST_CODE && (used > 1 || used != table->counts[1]))
        return 0;
    for (i = 0; i < count; i++) {
        unsigned length = lengths[i];
        if (length)
            table->symbols[places[length]++] = (uint16_t)i;
        if (length && length <= KEA_QUICK_BITS)
            kea_add_quick_code(table, codes[length]++, length, i);
    }
    return 1;
}

/* Gives KEA_LETTERS for bits that are no code. */
static unsigned kea_take_symbol(kea_inflation *z, const kea_huffman *table)
{
    unsigned bits = kea_peek_bits(z, KEA_LONGEST_CODE);
    unsigned entry = table->quick[bits & ((1U << KEA_QUICK_BITS) - 1)];
    unsigned length, rank = 0, shorter = 0;
    if (entry) {
        kea_take_bits(z, entry & 15);
        return entry >> 4;
    }
    for (length = 1; length <= KEA_LONGEST_CODE; length++, bits >>= 1) {
        rank = rank << 1 | (bits & 1);
        if (rank < table->counts[length]) {
            kea_take_bits(z, length);
            return table->symbols[shorter + rank];
        }
        rank -= table->counts[length];
        shorter += table->counts[length];
    }
    return KEA_LETTERS;
}

/* Lengths and distances come in groups of 2^`group_bits` symbols. From the third group on, each
 * takes one more extra bit than the last. */
static size_t kea_take_amount(kea_inflation *z, unsigned symbol, unsigned group_bits)
{
    unsigned group = 1U << group_bits, extra;
    if (symbol < 2 * group)
        return symbol;
    extra = (symbol >> group_bits) - 1;
    return ((size_t)(group + (symbol & (group - 1))) << extra) + kea_take_bits(z, extra);
}

static int kea_repeat_output(kea_inflation *z, unsigned letter, const kea_huffman *distances)
{
    size_t length = letter == 285 ? 258 : 3 + kea_take_amount(z, letter - 257, 2), distance;
    unsigned symbol = kea_take_symbol(z, distances);
    unsigned char *to;
    const unsigned char *from;
    if (symbol >= KEA_DISTANCES - 2)
        return 0;
    distance = 1 + kea_take_amount(z, symbol, 1);
    if (distance > z->made || length > z->out_size - z->made)
        return 0;
    to = z->out + z->made;
    from = to - distance;
    z->made += length;
    while (length--) /* the two may overlap, which repeats the bytes */
        *to++ = *from++;
    return 1;
}

static int kea_inflate_codes(kea_inflation *z, const unsigned char *lengths, unsigned letter_count,
                             unsigned distance_count)
{
    kea_huffman letters, distances;
    unsigned letter;
    if (!kea_make_huffman(&letters, lengths, letter_count) ||
        !kea_make_huffman(&distances, lengths + letter_count, distance_count))
        return 0;
    while ((letter = kea_take_symbol(z, &letters)) != KEA_END_OF_BLOCK) {
        if (letter >= KEA_LETTERS - 2 || z->made == z->out_size)
            return 0;
        if (letter < KEA_END_OF_BLOCK)
            z->out[z->made++] = (unsigned char)letter;
        else if (!kea_repeat_output(z, letter, &distances))
            return 0;
    }
    return 1;
}

static int kea_inflate_stored(kea_inflation *z)
{
    const unsigned char *head = kea_take_bytes(z, 4), *bytes;
    size_t size;
    if (!head || (head[0] ^ head[2]) != 255 || (head[1] ^ head[3]) != 255)
        return 0;
    size = head[0] | (size_t)head[1] << 8;
    bytes = kea_take_bytes(z, size);
    if (!bytes || size > z->out_size - z->made)
        return 0;
    if (size)
        memcpy(z->out + z->made, bytes, size);
    z->made += size;
    return 1;
}

static int kea_inflate_fixed(kea_inflation *z)
{
    unsigned char lengths[KEA_LETTERS + KEA_DISTANCES];
    memset(lengths, 8, KEA_LETTERS);
    memset(lengths + 144, 9, 256 - 144);
    memset(lengths + 256, 7, 280 - 256);
    memset(lengths + KEA_LETTERS, 5, KEA_DISTANCES);
    return kea_inflate_codes(z, lengths, KEA_LETTERS, KEA_DISTANCES);
}

/* The lengths of a block's codes are coded themselves, with three symbols for runs. */
static int kea_take_lengths(kea_inflation *z, unsigned char *lengths, unsigned count)
{
    static const unsigned char order[KEA_LENGTH_CODES] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                                          11, 4,  12, 3, 13, 2, 14, 1, 15};
    unsigned char own[KEA_LENGTH_CODES] = {0};
    unsigned i, run, given = 4 + kea_take_bits(z, 4);
    kea_huffman table;
    for (i = 0; i < given; i++)
        own[order[i]] = (unsigned char)kea_take_bits(z, 3);
    if (!kea_make_huffman(&table, own, KEA_LENGTH_CODES))
        return 0;
    for (i = 0; i < count; i += run) {
        unsigned symbol = kea_take_symbol(z, &table), length = 0;
        if (symbol < 16) {
            length = symbol;
            run = 1;
        } else if (symbol == 16 && i > 0) {
            length = lengths[i - 1];
            run = 3 + kea_take_bits(z, 2);
        } else if (symbol == 17 || symbol == 18) {
            run = symbol == 17 ? 3 + kea_take_bits(z, 3) : 11 + kea_take_bits(z, 7);
        } else {
            return 0;
        }
        if (run > count - i)
            return 0;
        memset(lengths + i, (int)length, run);
    }
    return 1;
}

static int kea_inflate_dynamic(kea_inflation *z)
{
    unsigned char lengths[KEA_LETTERS + KEA_DISTANCES] = {0};
    unsigned letters = 257 + kea_take_bits(z, 5), distances;
    distances = 1 + kea_take_bits(z, 5);
    return letters <= KEA_LETTERS - 2 && distances <= KEA_DISTANCES - 2 &&
           kea_take_lengths(z, lengths, letters + distances) &&
           kea_inflate_codes(z, lengths, letters, distances);
}

static int kea_has_adler32(const unsigned char *bytes, size_t size, const unsigned char *check)
{
    enum { MODULUS = 65521, SAFE_RUN = 5552 }; /* so many bytes cannot overflow the sums */
    uint32_t low = 1, high = 0;
    while (size) {
        size_t run = size < SAFE_RUN ? size : (size_t)SAFE_RUN;
        for (size -= run; run; run--) {
            low += *bytes++;
            high += low;
        }
        low %= MODULUS;
        high %= MODULUS;
    }
    return high == ((uint32_t)check[0] << 8 | check[1]) &&
           low == ((uint32_t)check[2] << 8 | check[3]);
}

kea_status kea_own_inflate(const unsigned char *stored, size_t stored_size, unsigned char *out,
                           size_t size)
{
    kea_inflation z;
    const unsigned char *head, *check;
    unsigned block = 0;
    int ok;
    memset(&z, 0, sizeof z);
    z.in = stored;
    z.in_size = stored_size;
    z.out = out;
    z.out_size = size;
    /* Deflate, with a window of at most 32 kB and no dictionary. */
    head = kea_take_bytes(&z, 2);
    ok = head && (head[0] & 0x8f) == 8 && !(head[1] & 0x20) && (head[0] << 8 | head[1]) % 31 == 0;
    /* Zeros make an invalid block, so this ends soon after the input does. */
    while (ok && !(block & 1)) {
        block = kea_take_bits(&z, 3);
        if (block >> 1 == 0)
            ok = kea_inflate_stored(&z);
        else if (block >> 1 == 1)
            ok = kea_inflate_fixed(&z);
        else
            ok = block >> 1 == 2 && kea_inflate_dynamic(&z);
    }
    check = ok && z.made == size ? kea_take_bytes(&z, 4) : NULL;
    return check && z.taken == stored_size && kea_has_adler32(out, size, check) ? KEA_OK
                                                                                : KEA_DAMAGED;
}

#include "base/sha256.h"

#include "base/windows/win32.h"

#include <bcrypt.h>

struct kp_sha256_state {
    BCRYPT_ALG_HANDLE algorithm;
    BCRYPT_HASH_HANDLE hash;
};

/* SHA-256 is part of every Windows, so only a lack of memory can fail a call. */
static void check(NTSTATUS status)
{
    if (status < 0)
        kp_run_out_of_memory();
}

/* BCrypt only reads its inputs, but does not declare them const. */
static PUCHAR input(const void *bytes)
{
    union {
        const void *constant;
        PUCHAR plain;
    } pointer = {bytes};
    return pointer.plain;
}

static kp_sha256_state *start(const void *key, size_t key_size)
{
    kp_sha256_state *state = kp_alloc(1, sizeof *state);
    check(BCryptOpenAlgorithmProvider(&state->algorithm, BCRYPT_SHA256_ALGORITHM, NULL,
                                      key ? BCRYPT_ALG_HANDLE_HMAC_FLAG : 0));
    check(
        BCryptCreateHash(state->algorithm, &state->hash, NULL, 0, input(key), (ULONG)key_size, 0));
    return state;
}

kp_sha256_state *kp_start_sha256(void)
{
    return start(NULL, 0);
}

void kp_add_to_sha256(kp_sha256_state *state, const void *bytes, size_t size)
{
    const size_t most = 1U << 30;
    for (size_t at = 0; at < size; at += most)
        check(BCryptHashData(state->hash, input(bytes) + at,
                             (ULONG)(size - at < most ? size - at : most), 0));
}

kp_sha256 kp_finish_sha256(kp_sha256_state *state)
{
    kp_sha256 digest;
    check(BCryptFinishHash(state->hash, digest.bytes, sizeof digest.bytes, 0));
    BCryptDestroyHash(state->hash);
    BCryptCloseAlgorithmProvider(state->algorithm, 0);
    free(state);
    return digest;
}

kp_sha256 kp_hmac_sha256(const void *key, size_t key_size, const void *bytes, size_t size)
{
    kp_sha256_state *state = start(key, key_size);
    kp_add_to_sha256(state, bytes, size);
    return kp_finish_sha256(state);
}

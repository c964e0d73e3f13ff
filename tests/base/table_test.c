#include "base/table.h"
#include "tests/support/unit.h"

enum { KEYS = 44 }; /* as many as 64 slots take, so that searches collide and wrap */

static void removes_keys_without_growing(void **state)
{
    kp_table table = {0};
    uint64_t keys[KEYS] = {0}, seed = 1;
    kp_table_remove(&table, 1);
    for (uint32_t i = 0; i < KEYS; i++)
        kp_table_set(&table, keys[i] = next_random(&seed), i);
    size_t capacity = table.capacity;
    for (int round = 0; round < 5000; round++) {
        uint32_t replaced = (uint32_t)(next_random(&seed) >> 32) % KEYS;
        kp_table_remove(&table, keys[replaced]);
        kp_table_remove(&table, keys[replaced]);
        assert_int_equal(kp_table_get(&table, keys[replaced]), KP_NONE);
        kp_table_set(&table, keys[replaced] = next_random(&seed), replaced);
        for (uint32_t i = 0; i < KEYS; i++)
            assert_int_equal(kp_table_get(&table, keys[i]), i);
    }
    assert_int_equal(table.count, KEYS);
    assert_int_equal(table.capacity, capacity);
    kp_table_free(&table);
}

RUN_TESTS(TEST(removes_keys_without_growing))

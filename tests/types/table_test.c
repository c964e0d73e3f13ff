/* The table of types agrees with the runtime. */
#include "packager/types/type.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void each_number_has_one_row(void **state)
{
    (void)state;
    for (uint32_t number = 1; number < kp_type_limit(); number++) {
        const kp_asset_type *type = kp_type_of(number);
        assert_int_equal(type->number, number);
        assert_string_equal(type->name, kea_type_name(number));
        assert_ptr_equal(kp_type_named(type->name), type);
        assert_non_null(type->libraries);
        assert_true(!type->build == !type->settings);
    }
    assert_null(kea_type_name(kp_type_limit()));
    assert_null(kp_type_of(kp_type_limit())->name);
    assert_int_equal(kp_type_named("mesh")->number, KEA_TYPE_NONE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_number_has_one_row)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* NumPy's .npy files. Their bytes are spelled out here, least significant first. */
#include "expect.h"

#define SHAPED(type, order, shape)                                                                 \
    "{'descr': '" type "', 'fortran_order': " order ", 'shape': " shape ", }"

static struct reading read_npy_file(int version, const char *header, const char *data, size_t size,
                                    const char *columns) {
    describe_case("%s", header);
    char file[256] = "\x93NUMPY";
    const size_t start = version == 1 ? 10 : 12;
    const int length = snprintf(file + start, sizeof file - start, "%s\n", header);
    file[6] = (char)version;
    file[8] = (char)length;
    memcpy(file + start + length, data, size);
    return read_bytes(file, start + (size_t)length + size, columns, (struct table_format){0});
}

static void every_type_in_both_byte_orders(UNUSED void **state) {
    static const struct {
        const char *type;
        const char *bytes;
        double value;
    } items[] = {
        {"b1", "\x01", 1},
        {"i1", "\xfe", -2},
        {"u1", "\xfe", 254},
        {"i2", "\xfe\xff", -2},
        {"u2", "\xfe\xff", 65534},
        {"i4", "\xfe\xff\xff\xff", -2},
        {"u4", "\xfe\xff\xff\xff", 4294967294.0},
        {"i8", "\xfe\xff\xff\xff\xff\xff\xff\xff", -2},
        {"u8", "\0\0\0\0\0\0\0\x80", 0x1p63},
        {"f2", "\0\xbe", -1.5},
        {"f2", "\x01\0", 0x1p-24},
        {"f4", "\0\0\xc0\xbf", -1.5},
        {"f8", "\0\0\0\0\0\0\xf8\xbf", -1.5},
    };
    for (int i = 0; i < 2 * COUNT_OF(items); i++) {
        const bool big = i % 2;
        const char *type = items[i / 2].type;
        const size_t size = (size_t)(type[1] - '0');
        char header[80];
        char data[8];
        snprintf(header, sizeof header, SHAPED("%c%s", "False", "(1,)"), big ? '>' : '<', type);
        for (size_t j = 0; j < size; j++)
            data[j] = items[i / 2].bytes[big ? size - 1 - j : j];
        const struct reading reading = read_npy_file(1 + i % 3, header, data, size, NULL);
        assert_int_equal(reading.table.type,
                         strcmp(type, "f4") ? VICINAL_FLOAT64 : VICINAL_FLOAT32);
        expect_values(reading, &items[i / 2].value, 1, NULL);
    }
}

static void orders_and_axes(UNUSED void **state) {
    const char *data = "\0\1\2\3\4\5\6\7";
    expect_values(read_npy_file(1, SHAPED("|u1", "False", "(2, 3)"), data, 6, "2,0"),
                  (double[]){2, 0, 5, 3}, 4, NULL);
    expect_values(read_npy_file(1, SHAPED("|u1", "True", "(2, 3)"), data, 6, "2,0"),
                  (double[]){4, 0, 5, 1}, 4, NULL);
    const struct reading chunked =
        read_npy_file(1, SHAPED("|u1", "True", "(2, 2, 2)"), data, 8, "1");
    assert_int_equal(chunked.table.chunks, 2);
    expect_values(chunked, (double[]){4, 6, 5, 7}, 4, NULL);
}

static void files_that_are_refused(UNUSED void **state) {
    static const char *const cases[][2] = {
        {SHAPED("<f2", "False", "(2, 2)"), "row 1, column 0: the value is NaN"},
        {SHAPED("<f8", "False", "(2,)"), "cut short"},
        {SHAPED("<f8", "False", "(4294967296, 4294967296)"), "cut short"},
        {SHAPED("<i2", "False", "(3,)"), "2 bytes after its array"},
        {SHAPED("<f8", "False", "(0, 3)"), "empty array"},
        {SHAPED("<f8", "False", "()"), "0 axes"},
        {SHAPED("<f8", "False", "(1, 1, 1, 1)"), "4 axes"},
        {SHAPED("<f8", "False", "(-1,)"), "header is damaged"},
        {SHAPED("<c8", "False", "(1,)"), "the type <c8"},
        {SHAPED("|O", "False", "(1,)"), "the type |O"},
        {"{'descr': [('a', '<f8')], 'fortran_order': False, 'shape': (1,)}", "plain array"},
        {"{'descr': '<f8', 'shape': (1,)}", "header is damaged"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        expect_error(read_npy_file(1, cases[i][0], "\0\0\0\0\0\x7e\0\0", 8, NULL), cases[i][1]);
    expect_error(read_npy_file(4, SHAPED("|u1", "False", "(1,)"), "", 1, NULL), "unknown version");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {TEST(every_type_in_both_byte_orders), TEST(orders_and_axes),
                                       TEST(files_that_are_refused)};
    return RUN_TESTS(tests, argc, argv);
}

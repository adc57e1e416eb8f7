#include "take/options.h"

sinew_limits take_limits(const take_options *options) {
    const size_t usual_file_bytes = (size_t)1 << 30;
    /* Whoever allows more memory than the usual limit on files means to load a file of that size. */
    return (sinew_limits){sizeof(sinew_limits), .memory_bytes = options->memory_limit,
                          .file_bytes = options->memory_limit > usual_file_bytes ? options->memory_limit : 0};
}

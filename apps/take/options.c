#include "take/options.h"

sinew_limits take_limits(const take_options *options) {
    const size_t usual = (size_t)1 << 30;
    const size_t memory = options->memory_limit ? options->memory_limit : usual;
    /* Whoever allows more memory means to load a larger file too. */
    return (sinew_limits){sizeof(sinew_limits), .memory_bytes = memory, .file_bytes = memory > usual ? memory : usual};
}

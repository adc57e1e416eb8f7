#include "cli/support/inputs.h"

#include <stdlib.h>
#include <string.h>

/* The same for every name of one file. */
typedef struct identity {
    unsigned long long device, number;
} identity;

#ifdef _WIN32
#include <windows.h>

/* Its stat() reports no file numbers. */
static bool identify(const char *path, identity *file) {
    HANDLE handle =
        CreateFileA(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, OPEN_EXISTING, 0, NULL);
    if (handle == INVALID_HANDLE_VALUE)
        return false;
    BY_HANDLE_FILE_INFORMATION found = {0};
    const bool known = GetFileInformationByHandle(handle, &found) != 0;
    CloseHandle(handle);
    *file =
        (identity){found.dwVolumeSerialNumber, (unsigned long long)found.nFileIndexHigh << 32 | found.nFileIndexLow};
    return known;
}

#else
#include <sys/stat.h>

/* False for a pipe or a terminal too, which loses nothing by being written. */
static bool identify(const char *path, identity *file) {
    struct stat found;
    if (stat(path, &found) != 0 || !S_ISREG(found.st_mode))
        return false;
    *file = (identity){(unsigned long long)found.st_dev, found.st_ino};
    return true;
}

#endif

/* Paths are kept, and not identities, because an editor may put a new file in the place of one that the viewer shows.
 */
typedef struct input {
    struct input *next;
    char path[];
} input;

static input *inputs;

int cli_protect(const char *path) {
    if (!path)
        return CLI_OK;
    const size_t size = strlen(path) + 1;
    input *added = malloc(sizeof *added + size);
    if (!added)
        return cli_fail("out of memory");
    memcpy(added->path, path, size);
    added->next = inputs;
    inputs = added;
    return CLI_OK;
}

int cli_protect_take(const take_file *take) {
    for (int i = 0; i < take_source_count(take); i++)
        CLI_TRY(cli_protect(take_source(take, i)));
    return CLI_OK;
}

void cli_protect_nothing(void) {
    while (inputs) {
        input *first = inputs;
        inputs = first->next;
        free(first);
    }
}

sinew_status cli_refuse_input(const char *path, sinew_error *error) {
    identity output;
    if (!identify(path, &output))
        return SINEW_OK;
    for (const input *read = inputs; read; read = read->next) {
        identity file;
        if (!identify(read->path, &file) || file.device != output.device || file.number != output.number)
            continue;
        const bool same_name = strcmp(path, read->path) == 0;
        return take_fail(error, SINEW_ERROR_FILE,
                         "cannot write %s: it is %s%sone of this command's own input files; choose another name", path,
                         same_name ? "" : read->path, same_name ? "" : ", ");
    }
    return SINEW_OK;
}

int cli_output_check(const char *path) {
    sinew_error error;
    return path ? cli_check(cli_refuse_input(path, &error), &error) : CLI_OK;
}

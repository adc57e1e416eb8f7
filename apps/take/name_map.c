#include "take/name_map.h"

void take_read_name_map(take_loader *loader, const sinew_json *map, sinew_bind_options *options) {
    if (!map)
        return;
    sinew_rename *renames = take_allocate(loader, sinew_json_count(map), sizeof *renames);
    *options = (sinew_bind_options){.size = sizeof *options, .renames = renames};
    options->rename_count = renames ? sinew_form_renames(&loader->form, map, renames) : 0;
}

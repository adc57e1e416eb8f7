#include "take/name_map.h"

void take_read_name_map(take_loader *loader, const sinew_json *map, sinew_bind_options *options) {
    if (!map)
        return;
    sinew_rename *renames = take_allocate(loader, sinew_json_count(map), sizeof *renames);
    *options = (sinew_bind_options){.size = sizeof *options, .renames = renames};
    for (int i = 0; renames && i < sinew_json_count(map); i++) {
        sinew_rename *rename = &renames[options->rename_count];
        rename->from = sinew_json_string(sinew_json_key(map, i));
        options->rename_count +=
            sinew_form_value(&loader->form, sinew_json_at(map, i), &(sinew_field){rename->from, .string = &rename->to});
    }
}

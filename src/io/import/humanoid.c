/* Gives a model's rig its humanoid map. */
#include "io/import/front.h"

#include <sinew/humanoid.h>

bool sn_import_find_humanoid(sn_import *import) {
    const sinew_rig *plain = import->model.rig;
    sinew_humanoid map;
    sinew_rig *rig = NULL;
    if (!sn_import_adopt(import, NULL, sinew_humanoid_find(plain, NULL, &map, &import->failure)) ||
        !sn_import_adopt(import, NULL, sinew_rig_with_humanoid(plain, &map, &rig, &import->failure)))
        return false;
    sinew_rig_release(plain);
    import->model.rig = rig;
    return true;
}

/* In place of the reader of cooked files, which JavaScript gives to the tools' module before they come here. */
#include "io/import/front.h"

bool sn_import_open_cooked(sn_import *import, sinew_model **model) {
    (void)import, (void)model;
    __builtin_trap();
}

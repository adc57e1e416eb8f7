/* Reading a take's props and clothing. */
#ifndef SINEW_TAKE_ATTACHMENTS_H
#define SINEW_TAKE_ATTACHMENTS_H

#include "take/loader.h"

void take_read_attachments(take_loader *loader, const sinew_json *list);

#endif

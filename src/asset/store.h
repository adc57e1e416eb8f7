/* The home of what a cooked file holds in place. The model and each of its clips keep it alive. */
#ifndef SINEW_ASSET_STORE_H
#define SINEW_ASSET_STORE_H

#include "base/memory.h"

typedef struct sn_store {
    sn_asset asset;              /* its arena holds the clips' structs and events */
    void (*release)(void *user); /* gives the file's bytes back to the host; or NULL */
    void *user;
} sn_store;

static inline void sn_store_release(const sn_store *store) {
    if (!sn_asset_drop(store))
        return;
    if (store->release)
        store->release(store->user);
    sn_asset_free(store);
}

#endif

/* Paths of node names. A name may itself contain a slash, so a path is compared from its end and never split. */
#include "asset/path.h"

#include "asset/roles.h"
#include "base/error.h"

#include <stdio.h>
#include <string.h>

enum {
    LONGEST_PATH = 8192,
    SHOWN_PATHS = 3,
    SHOWN_BYTES = 200,
    LISTED_NAMES = 4
};

/* The better a reading, the lower. With a root bone, a path that starts from the model's own root is a last resort. */
typedef enum reading {
    WHOLE,
    ENDING,
    AFTER_ENTITY,
    ROOT_RENAMED,
    AFTER_ENTITY_ABOVE_ROOT_BONE,
    ROOT_RENAMED_ABOVE_ROOT_BONE,
    NO_READING
} reading;

typedef struct matches {
    reading best;
    int count;
    int nodes[SHOWN_PATHS];
} matches;

/* One of a reading's two ranks if a whole path can start at `node`. */
static reading if_start(const sinew_rig *rig, int node, int root_bone, reading usual, reading above_root_bone) {
    if (node < 0)
        return NO_READING;
    if (node == root_bone)
        return usual;
    return rig->nodes[node].parent >= 0 ? NO_READING : root_bone < 0 ? usual : above_root_bone;
}

static reading read_upwards(const sinew_rig *rig, int node, const char *path, size_t end, int root_bone) {
    const size_t first_slash = strcspn(path, "/");
    reading best = NO_READING;
    for (; node >= 0; node = rig->nodes[node].parent) {
        const size_t length = strlen(rig->nodes[node].name);
        if (length > end || memcmp(path + end - length, rig->nodes[node].name, length) != 0)
            break;
        if (length == end)
            return if_start(rig, node, root_bone, WHOLE, ENDING) == WHOLE ? WHOLE : ENDING;
        end -= length + 1;
        if (path[end] != '/')
            break;
        if (end == first_slash) {
            const int parent = rig->nodes[node].parent;
            const reading extra = if_start(rig, node, root_bone, AFTER_ENTITY, AFTER_ENTITY_ABOVE_ROOT_BONE);
            const reading renamed = if_start(rig, parent, root_bone, ROOT_RENAMED, ROOT_RENAMED_ABOVE_ROOT_BONE);
            best = SN_MIN(extra, renamed);
        }
    }
    return best;
}

static void add_range(matches *found, const sinew_rig *rig, sn_path_range range) {
    for (int i = 0; i < range.end - range.first && found->count + i < SHOWN_PATHS; i++)
        found->nodes[found->count + i] = rig->paths.keys[range.first + i].node;
    found->count += range.end - range.first;
}

/* The nodes at the end of a whole path. The root bone, having been found by a path, shares its own with no node. */
static sn_path_range descend_from(const sinew_rig *rig, int root_bone, const char *path, bool renamed) {
    if (root_bone < 0)
        return sn_path_descend(rig, renamed ? (sn_path_range){0, rig->steps.root_count} : SN_ABOVE_ROOTS, path);
    const sn_path_range start = {rig->paths.ranks[root_bone], rig->paths.ranks[root_bone] + 1};
    if (renamed)
        return sn_path_descend(rig, start, path);
    const size_t length = strcspn(path, "/");
    if (strncmp(rig->nodes[root_bone].name, path, length) != 0 || rig->nodes[root_bone].name[length])
        return (sn_path_range){0, 0};
    return path[length] ? sn_path_descend(rig, start, path + length + 1) : start;
}

/* Gives what trying each node with read_upwards() would. */
static matches look_up(const sinew_rig *rig, const char *path, int root_bone) {
    matches found = {0};
    add_range(&found, rig, descend_from(rig, root_bone, path, false));
    if (found.count)
        return found;
    add_range(&found, rig, sn_path_descend(rig, SN_ABOVE_ROOTS, path));
    add_range(&found, rig, sn_path_descend(rig, (sn_path_range){0, rig->node_count}, path));
    const char *slash = strchr(path, '/');
    for (reading read = AFTER_ENTITY; slash && !found.count && read < NO_READING; read++) {
        const bool renamed = read == ROOT_RENAMED || read == ROOT_RENAMED_ABOVE_ROOT_BONE;
        add_range(&found, rig, descend_from(rig, read <= ROOT_RENAMED ? root_bone : -1, slash + 1, renamed));
    }
    return found;
}

static matches match_names(const sinew_rig *rig, const char *path, int root_bone) {
    matches found = {.best = NO_READING};
    const size_t length = strlen(path);
    if (rig->paths.keys && length <= LONGEST_PATH)
        return look_up(rig, path, root_bone);
    for (size_t start = length - SN_MIN(length, rig->longest_name); length <= LONGEST_PATH && start < length; start++) {
        const int name = start == 0 || path[start - 1] == '/' ? sn_names_find(&rig->node_names, path + start) : -1;
        for (int node = name < 0 ? -1 : rig->first_named[name]; node >= 0; node = rig->next_named[node]) {
            const reading read = read_upwards(rig, node, path, length, root_bone);
            if (read < found.best)
                found = (matches){.best = read};
            if (read == found.best && read != NO_READING && found.count++ < SHOWN_PATHS)
                found.nodes[found.count - 1] = node;
        }
    }
    return found;
}

int sn_numbered(const char *text, int count) {
    if (text[0] != '#')
        return -1;
    int index = 0;
    const char *digit = text + 1;
    for (; *digit >= '0' && *digit <= '9' && index < count; digit++)
        index = 10 * index + (*digit - '0');
    return text[1] && !*digit && index < count ? index : -1;
}

/* A node that is really named "@head" comes before the role, and likewise for "#12". */
static matches find_matches(const sinew_rig *rig, const char *path, int root_bone) {
    matches found = match_names(rig, path, root_bone);
    if (!found.count && (path[0] == '@' || path[0] == '#')) {
        found.nodes[0] = path[0] == '@' ? sn_role_node(rig, path, NULL) : sn_numbered(path, rig->node_count);
        found.count = found.nodes[0] >= 0;
    }
    return found;
}

sinew_role sn_path_role(const sinew_rig *rig, const char *path) {
    return path && path[0] == '@' && !match_names(rig, path, -1).count ? sinew_role_find(path + 1, NULL)
                                                                       : SINEW_ROLE_NONE;
}

bool sn_path_is_spare_role(const sinew_rig *rig, const char *path) {
    const sinew_role role = sn_path_role(rig, path);
    const sinew_humanoid *map = sinew_rig_humanoid(rig);
    return role != SINEW_ROLE_NONE && map->nodes[role] < 0 && sinew_humanoid_require(map, NULL) == SINEW_OK;
}

int sn_path_match(const sinew_rig *rig, const char *path, int root_bone, int *node) {
    const matches found = find_matches(rig, path, root_bone);
    *node = found.count ? found.nodes[0] : -1;
    return found.count;
}

/* The nodes with the name most like the path's last one. */
static matches find_nearest(const sinew_rig *rig, const char *path) {
    const char *slash = strrchr(path, '/');
    const int name =
        sinew_nearest_name(slash && slash[1] ? slash + 1 : path, rig->node_names.names, rig->node_names.count);
    matches found = {0};
    for (int node = name < 0 ? -1 : rig->first_named[name]; node >= 0 && found.count < SHOWN_PATHS;
         node = rig->next_named[node])
        found.nodes[found.count++] = node;
    return found;
}

/* Writes the paths in quotes. A long one loses its start, and is then still a path that matches. */
static void show_paths(const sinew_rig *rig, const matches *found, const char *given, const char *joint, char *text,
                       size_t capacity) {
    size_t used = 0;
    text[0] = '\0';
    for (int i = 0; i < SN_MIN(found->count, SHOWN_PATHS); i++) {
        char path[SHOWN_BYTES + 1] = "";
        size_t start = SHOWN_BYTES;
        for (int node = found->nodes[i]; node >= 0 && strlen(rig->nodes[node].name) < start;
             node = rig->nodes[node].parent) {
            const size_t length = strlen(rig->nodes[node].name);
            start -= length + 1;
            path[start] = '/';
            memcpy(path + start + 1, rig->nodes[node].name, length);
        }
        const char *shown = start < SHOWN_BYTES ? path + start + 1 : rig->nodes[found->nodes[i]].name;
        used += (size_t)snprintf(text + used, capacity - used, "%s\"%s\"", i ? joint : "",
                                 sinew_show_name(shown, given ? given : shown).text);
    }
}

sinew_status sn_path_require(const sinew_rig *rig, const char *path, int root_bone, int *node, sinew_error *error) {
    if (!rig || !path)
        return sn_fail_null(error, rig ? "the node's path" : "the rig");
    if (strlen(path) > LONGEST_PATH)
        return sn_fail(error, SINEW_ERROR_LIMIT, "the path \"%.60s...\" is over %d bytes long; its end alone will do",
                       path, LONGEST_PATH);
    const matches found = find_matches(rig, path, root_bone);
    if (found.count == 1) {
        *node = found.nodes[0];
        return SINEW_OK;
    }
    char paths[SHOWN_PATHS * (SHOWN_BYTES + 8)];
    if (found.count) {
        show_paths(rig, &found, NULL, ", ", paths, sizeof paths);
        return sn_fail(error, SINEW_ERROR_NOT_FOUND, "\"%.200s\" matches %d nodes: %s%s", path, found.count, paths,
                       found.count > SHOWN_PATHS ? ", ..." : "");
    }
    if (path[0] == '@' && sn_role_node(rig, path, error) < 0)
        return SINEW_ERROR_NOT_FOUND;
    if (!error || !rig->node_count)
        return sn_fail(error, SINEW_ERROR_NOT_FOUND, "no node matches \"%.200s\": there are none", path);
    const matches nearest = find_nearest(rig, path);
    show_paths(rig, &nearest, path, " or ", paths, sizeof paths);
    return sn_fail(error, SINEW_ERROR_NOT_FOUND, "no node matches \"%s\"; did you mean %s?",
                   sinew_show_name(path, rig->nodes[nearest.nodes[0]].name).text, paths);
}

int sinew_rig_find_node(const sinew_rig *rig, const char *path, sinew_error *error) {
    int node;
    return sn_path_require(rig, path, -1, &node, error) == SINEW_OK ? node : -1;
}

size_t sinew_rig_node_path(const sinew_rig *rig, int node, char *buffer, size_t capacity) {
    const int last = sinew_rig_node(rig, node) ? node : -1;
    size_t length = 0;
    for (int i = last; i >= 0; i = rig->nodes[i].parent)
        length += strlen(rig->nodes[i].name) + (i != last);
    if (!buffer || !capacity)
        return length;
    size_t end = length;
    for (int i = last; i >= 0; i = rig->nodes[i].parent) {
        const size_t start = end - strlen(rig->nodes[i].name);
        if (start < capacity)
            memcpy(buffer + start, rig->nodes[i].name, SN_MIN(end, capacity) - start);
        end = start - 1;
        if (start > 0 && end < capacity)
            buffer[end] = '/';
    }
    buffer[SN_MIN(length, capacity - 1)] = '\0';
    return length;
}

void sn_name_list_add(sn_name_list *list, const char *name) {
    const size_t used = strlen(list->text);
    if (list->count < LISTED_NAMES)
        snprintf(list->text + used, sizeof list->text - used, "%s\"%.80s\"", used ? ", " : "", name);
    else if (list->count == LISTED_NAMES)
        snprintf(list->text + used, sizeof list->text - used, ", ...");
    list->count++;
}

sn_name_list sn_list_nodes(const sinew_rig *rig) {
    /* Nodes that clips move say the most about how a rig names its joints. */
    sn_name_list list = {0};
    for (int still = 0; still < 2; still++)
        for (int i = 0; i < rig->node_count && list.count <= LISTED_NAMES; i++)
            if (rig->nodes[sn_rig_ordered(rig, i)].still == still)
                sn_name_list_add(&list, rig->nodes[sn_rig_ordered(rig, i)].name);
    if (!list.count)
        snprintf(list.text, sizeof list.text, "no nodes");
    return list;
}

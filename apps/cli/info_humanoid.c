/* sinew info: the humanoid map, as text, as JSON and as a file to correct. */
#include "cli/info.h"

#include <sinew/humanoid_io.h>

#include <stdlib.h>

static void print_doubt(void *user, const sinew_problem *problem) {
    (void)user;
    fputs("    ?  ", stdout);
    cli_print_text(stdout, problem->message);
    putchar('\n');
}

void info_print_humanoid(const sinew_rig *rig) {
    const sinew_humanoid *map = sinew_rig_humanoid(rig);
    int count = 0;
    for (int role = 0; role < SINEW_ROLE_COUNT; role++)
        count += map->nodes[role] >= 0;
    if (!count) {
        fputs(map->reason[0] ? "\nNo humanoid: " : "\nNo humanoid", stdout);
        cli_print_text(stdout, map->reason);
        putchar('\n');
        return;
    }
    printf("\nHumanoid roles, which are paths too (%d)\n", count);
    for (sinew_role role = 0; role < SINEW_ROLE_COUNT; role++) {
        if (map->nodes[role] < 0)
            continue;
        printf("%5d  @%-23s  ", map->nodes[role], sinew_role_name(role));
        cli_print_text(stdout, sinew_rig_node(rig, map->nodes[role])->name);
        puts(map->given[role] ? " (given)" : map->doubts[role] ? " (unsure)" : "");
    }
    if (sinew_humanoid_report(map, rig, &(sinew_reporter){print_doubt, NULL}))
        puts("       To correct it, edit the file from --save-humanoid FILE, and pass that as --humanoid FILE.");
}

void info_write_humanoid(sinew_json_writer *writer, const sinew_rig *rig) {
    const sinew_humanoid *map = sinew_rig_humanoid(rig);
    sinew_json_write_open(writer, "humanoid", '{');
    sinew_json_write_open(writer, "roles", '{');
    for (sinew_role role = 0; role < SINEW_ROLE_COUNT; role++)
        if (map->nodes[role] >= 0)
            sinew_json_write_number(writer, sinew_role_name(role), map->nodes[role]);
    sinew_json_write_close(writer, '}');
    sinew_json_write_open(writer, "given", '[');
    for (sinew_role role = 0; role < SINEW_ROLE_COUNT; role++)
        if (map->given[role])
            sinew_json_write_string(writer, NULL, sinew_role_name(role));
    sinew_json_write_close(writer, ']');
    sinew_json_write_open(writer, "doubts", '{');
    for (sinew_role role = 0; role < SINEW_ROLE_COUNT; role++)
        if (map->doubts[role])
            sinew_json_write_string(writer, sinew_role_name(role), sinew_doubt_text((sinew_doubt)map->doubts[role]));
    sinew_json_write_close(writer, '}');
    sinew_json_write_string(writer, "reason", map->reason[0] ? map->reason : NULL);
    sinew_json_write_close(writer, '}');
}

int info_save_humanoid(const sinew_rig *rig, const char *path) {
    const sinew_humanoid *map = sinew_rig_humanoid(rig);
    size_t length = 0;
    sinew_error error;
    CLI_TRY(cli_check(sinew_humanoid_print(map, rig, NULL, 0, &length, &error), &error));
    char *text = malloc(length + 1);
    if (!text)
        return cli_fail("out of memory");
    int status = cli_check(sinew_humanoid_print(map, rig, text, length + 1, NULL, &error), &error);
    if (status == CLI_OK)
        status = cli_write_file(path, text, length);
    free(text);
    return status;
}

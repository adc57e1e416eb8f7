/* What each command of a script does. */
#ifndef SINEW_TAKE_COMMANDS_H
#define SINEW_TAKE_COMMANDS_H

#include "take/character.h"

/* A command being run. After a failure, `blame` is the key at fault, or NULL. */
typedef struct take_run {
    take_character *character;
    sinew_animator *animator;
    const take_command *command;
    int layer;
    const char *blame;
    sinew_error error;
} take_run;

typedef struct take_verb {
    const char *name;
    sinew_status (*run)(take_run *run);
    const char *keys[8]; /* besides "do" and "at"; a required one starts with '!' */
} take_verb;

extern const take_verb take_verbs[];
extern const int take_verb_count;

/* Whether the command has this key, and not as null. */
bool take_given(const take_run *run, const char *key);
bool take_command_is(const take_command *command, const char *verb);
/* Whether a command rebuilds the animator's graph. */
bool take_is_edit(const take_command *command);
sinew_status take_run_command(take_character *character, const take_command *command, take_run *run);
/* The value to point at after a failure. */
const sinew_json *take_run_place(const take_run *run);

#endif

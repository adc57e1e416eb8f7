/* A command's --help. */
#include "cli/support/arguments.h"

#include <string.h>

enum {
    HELP_COLUMN = 28,
    LINE_WIDTH = 80
};

/* Prints words from HELP_COLUMN on, on a line that has reached `column`. */
static void print_wrapped(const char *text, int column) {
    bool fresh = true;
    while (*text) {
        const int length = (int)strcspn(text, " ");
        if (fresh ? column > HELP_COLUMN - 2 : column + 1 + length > LINE_WIDTH) {
            putchar('\n');
            column = 0;
        }
        column += printf("%*s%.*s", column < HELP_COLUMN ? HELP_COLUMN - column : 1, "", length, text);
        text += length;
        text += strspn(text, " ");
        fresh = false;
    }
    putchar('\n');
}

static void print_option(const cli_option *option) {
    int column = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
    column += printf("--%s", option->name);
    if (option->value)
        column += printf(" %s", option->value);
    print_wrapped(option->help, column);
}

void cli_print_help(const cli_arguments *arguments) {
    const cli_command *command = arguments->command;
    printf("Usage: sinew %s", command->name);
    if (command->operand)
        printf(" %s", command->operand);
    for (int i = 0; i < arguments->option_count; i++) {
        const cli_option *option = arguments->options[i];
        if (option->required && option->letter)
            printf(" -%c %s", option->letter, option->value);
        else if (option->required)
            printf(" --%s %s", option->name, option->value);
    }
    printf(" [OPTIONS]\n\n%s\n\nOptions:\n", command->summary);
    for (int i = 0; i < arguments->option_count; i++)
        print_option(arguments->options[i]);
    if (command->details && *command->details)
        printf("\n%s%s", command->details, command->details[strlen(command->details) - 1] == '\n' ? "" : "\n");
}

/* A command's --help. */
#include "cli/support/arguments.h"

#include <ctype.h>
#include <string.h>

enum {
    SUMMARY_COLUMN = 10,
    HELP_COLUMN = 28,
    LINE_WIDTH = 80
};

/* Prints words from the column `indent` on, on a line that has reached `column`. */
static void print_wrapped(FILE *out, const char *text, int column, int indent, bool capital) {
    for (bool first = true; *text; first = false) {
        const int length = (int)strcspn(text, " ");
        if (first ? column && column > indent - 2 : column + 1 + length > LINE_WIDTH) {
            fputc('\n', out);
            column = 0;
        }
        column += fprintf(out, "%*s%c%.*s", column < indent ? indent - column : column > 0, "",
                          first && capital ? toupper((unsigned char)*text) : *text, length - 1, text + 1);
        text += length;
        text += strspn(text, " ");
    }
    fputc('\n', out);
}

void cli_print_summary(FILE *out, const char *name, const char *summary) {
    print_wrapped(out, summary, fprintf(out, "  %s", name), SUMMARY_COLUMN, true);
}

static void print_option(const cli_option *option) {
    int column = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
    column += printf("--%s", option->name);
    if (option->value)
        column += printf(" %s", option->value);
    print_wrapped(stdout, option->help, column, HELP_COLUMN, false);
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
    puts(" [OPTIONS]\n");
    print_wrapped(stdout, command->summary, 0, 0, true);
    puts("\nOptions:");
    for (int i = 0; i < arguments->option_count; i++)
        print_option(arguments->options[i]);
    if (command->details && *command->details)
        printf("\n%s%s", command->details, command->details[strlen(command->details) - 1] == '\n' ? "" : "\n");
}

/* What the program says on standard error. */
#include "cli/support/arguments.h"

#include <sinew/json.h>

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

char *cli_printable(const char *text) {
    const size_t length = sinew_json_print_string(text, NULL, 0);
    char *quoted = malloc(length + 1);
    if (!quoted)
        return NULL;
    sinew_json_print_string(text, quoted, length + 1);
    /* Of JSON's escapes, keep only those that stand for what a terminal would act on. */
    size_t kept = 0;
    for (size_t i = 1; i + 1 < length; i++) {
        i += quoted[i] == '\\' && (quoted[i + 1] == '"' || quoted[i + 1] == '\\');
        quoted[kept++] = quoted[i];
    }
    quoted[kept] = '\0';
    return quoted;
}

void cli_print_text(FILE *out, const char *text) {
    char *printable = cli_printable(text);
    fputs(printable ? printable : "(out of memory)", out);
    free(printable);
}

/* The library names a limit, and only the program knows the option for it. */
static void finish_message(FILE *out, const char *message) {
    cli_print_text(out, message);
    fputs(strstr(message, "the memory limit") ? "; --memory-limit raises it\n" : "\n", out);
}

static void say(const char *prefix, const char *format, va_list arguments) TAKE_PRINTF(2, 0);
static void say(const char *prefix, const char *format, va_list arguments) {
    char text[4096];
    vsnprintf(text, sizeof text, format, arguments);
    fputs(prefix, stderr);
    finish_message(stderr, text);
}

int cli_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say("sinew: ", format, arguments);
    va_end(arguments);
    return CLI_FAILED;
}

int cli_usage(const cli_arguments *arguments, const char *format, ...) {
    va_list values;
    va_start(values, format);
    say("sinew: ", format, values);
    va_end(values);
    if (arguments)
        fprintf(stderr, "See \"sinew %s --help\".\n", arguments->command->name);
    else
        fputs("See \"sinew --help\".\n", stderr);
    return CLI_USAGE;
}

void cli_warn(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say("sinew: warning: ", format, arguments);
    va_end(arguments);
}

int cli_check(sinew_status status, const sinew_error *error) {
    return status == SINEW_OK ? CLI_OK : cli_fail("%s", error->message);
}

void cli_print_problem(FILE *out, const sinew_problem *problem) {
    cli_print_text(out, problem->file ? problem->file : "sinew");
    if (problem->file && problem->line)
        fprintf(out, ":%d", problem->line);
    if (problem->file && problem->line && problem->column)
        fprintf(out, ":%d", problem->column);
    fputs(problem->severity == SINEW_SEVERITY_ERROR ? ": error: " : ": warning: ", out);
    finish_message(out, problem->message);
}

static void print_warning(void *user, const sinew_problem *problem) {
    (void)user;
    if (problem->severity == SINEW_SEVERITY_WARNING)
        cli_print_problem(stderr, problem);
}

sinew_reporter cli_warnings(void) {
    return (sinew_reporter){print_warning, NULL};
}

/* Parsing a command's words, and reading its options' values. */
#include "cli/support/arguments.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void add_options(cli_arguments *arguments, const cli_option *options) {
    for (; options && options->name && arguments->option_count < CLI_MAX_OPTIONS; options++)
        arguments->options[arguments->option_count++] = options;
}

static int find_option(const cli_arguments *arguments, const char *name, size_t length) {
    for (int i = 0; i < arguments->option_count; i++)
        if (strlen(arguments->options[i]->name) == length && memcmp(arguments->options[i]->name, name, length) == 0)
            return i;
    return -1;
}

static int find_letter(const cli_arguments *arguments, char letter) {
    for (int i = 0; i < arguments->option_count; i++)
        if (arguments->options[i]->letter == letter)
            return i;
    return -1;
}

static int refuse_option(const cli_arguments *arguments, const char *word) {
    const char *names[CLI_MAX_OPTIONS];
    for (int i = 0; i < arguments->option_count; i++)
        names[i] = arguments->options[i]->name;
    char name[64];
    word += strspn(word, "-") > 2 ? strspn(word, "-") - 2 : 0;
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    const char *nearest = names[sinew_nearest_name(name + strspn(name, "-"), names, arguments->option_count)];
    char meant[sizeof name];
    snprintf(meant, sizeof meant, "--%s", nearest);
    return cli_usage(arguments, "unknown option %s; did you mean %s?", sinew_show_name(name, meant).text, meant);
}

/* Takes the option at `*index`, and its value if that is the next word. */
static int parse_option(cli_arguments *arguments, int count, const char *const *words, int *index) {
    const char *word = words[*index];
    const size_t length = strcspn(word, "=");
    const int found = word[1] == '-' ? find_option(arguments, word + 2, length - 2)
                      : length == 2  ? find_letter(arguments, word[1])
                                     : -1;
    if (found < 0)
        return refuse_option(arguments, word);
    const cli_option *option = arguments->options[found];
    const char *value = word[length] ? word + length + 1 : NULL;
    if (value && !option->value)
        return cli_usage(arguments, "--%s takes no value", option->name);
    if (!value && option->value) {
        if (*index + 1 == count || strncmp(words[*index + 1], "--", 2) == 0)
            return cli_usage(arguments, "--%s needs a value: --%s %s", option->name, option->name, option->value);
        value = words[++*index];
    }
    if (arguments->command->repeats && strcmp(option->name, arguments->command->repeats) == 0) {
        if (arguments->repeat_count == CLI_MOST_REPEATS)
            return cli_usage(arguments, "--%s can be given at most %d times", option->name, CLI_MOST_REPEATS);
        arguments->repeats[arguments->repeat_count++] = value;
    } else if (value && arguments->values[found]) {
        return cli_usage(arguments, "--%s is given twice", option->name);
    }
    arguments->values[found] = value ? value : "";
    return CLI_OK;
}

static int parse(cli_arguments *arguments, int count, const char *const *words) {
    const char *operand = arguments->command->operand;
    bool options_ended = false;
    for (int i = 0; i < count; i++) {
        if (!options_ended && strcmp(words[i], "--") == 0)
            options_ended = true;
        else if (!options_ended && words[i][0] == '-' && words[i][1])
            CLI_TRY(parse_option(arguments, count, words, &i));
        else if (operand && !arguments->operand)
            arguments->operand = words[i];
        else
            return cli_usage(arguments, "unexpected argument \"%s\"", words[i]);
    }
    if (operand && operand[0] != '[' && !arguments->operand)
        return cli_usage(arguments, "%s needs a %s", arguments->command->name, operand);
    for (int i = 0; i < arguments->option_count; i++)
        if (arguments->options[i]->required && !arguments->values[i])
            return cli_usage(arguments, "%s needs --%s %s", arguments->command->name, arguments->options[i]->name,
                             arguments->options[i]->value);
    return CLI_OK;
}

int cli_run(const cli_command *command, int count, const char *const *words) {
    static const cli_option help[] = {{"help", NULL, "print this help", 'h', false}, {0}};
    cli_arguments arguments = {.command = command};
    add_options(&arguments, command->options);
    if (command->opens_take)
        add_options(&arguments, cli_take_option_list);
    if (command->opens_take || command->loads_model)
        add_options(&arguments, cli_model_option_list);
    add_options(&arguments, help);
    for (int i = 0; i < count && strcmp(words[i], "--") != 0; i++) {
        if (strcmp(words[i], "--help") == 0 || strcmp(words[i], "-h") == 0) {
            cli_print_help(&arguments);
            return CLI_OK;
        }
    }
    CLI_TRY(parse(&arguments, count, words));
    const int status = command->run(&arguments);
    cli_protect_nothing();
    return status;
}

const char *cli_operand(const cli_arguments *arguments) {
    return arguments->operand;
}

const char *cli_text(const cli_arguments *arguments, const char *name) {
    const int found = find_option(arguments, name, strlen(name));
    return found < 0 ? NULL : arguments->values[found];
}

const char *cli_repeat(const cli_arguments *arguments, int index) {
    return index < arguments->repeat_count ? arguments->repeats[index] : NULL;
}

bool cli_given(const cli_arguments *arguments, const char *name) {
    return cli_text(arguments, name) != NULL;
}

/* A finite decimal number at the start of `*text`, which moves past it. The program never leaves the C locale. */
static bool scan_number(const char **text, double *number) {
    char digits[64];
    *text += strspn(*text, " ");
    const size_t length = strspn(*text, "0123456789+-.eE");
    if (!length || length >= sizeof digits)
        return false;
    memcpy(digits, *text, length);
    digits[length] = '\0';
    char *end;
    *number = strtod(digits, &end);
    *text += length;
    *text += strspn(*text, " ");
    return !*end && isfinite(*number);
}

static bool is_whole(double number, int low, int high) {
    return number >= low && number <= high && number == floor(number);
}

int cli_integer(const cli_arguments *arguments, const char *name, int low, int high, int *value) {
    const char *text = cli_text(arguments, name);
    double number = 0;
    if (!text)
        return CLI_OK;
    if (!scan_number(&text, &number) || *text || !is_whole(number, low, high))
        return cli_usage(arguments, "--%s takes a whole number from %d to %d, not \"%s\"", name, low, high,
                         cli_text(arguments, name));
    *value = (int)number;
    return CLI_OK;
}

int cli_number(const cli_arguments *arguments, const char *name, double low, double high, double *value) {
    const char *text = cli_text(arguments, name);
    double number = 0;
    if (!text)
        return CLI_OK;
    if (!scan_number(&text, &number) || *text || number < low || number > high)
        return cli_usage(arguments, "--%s takes a number from %g to %g, not \"%s\"", name, low, high,
                         cli_text(arguments, name));
    *value = number;
    return CLI_OK;
}

int cli_numbers(const cli_arguments *arguments, const char *name, int least, int most, double *values, int *count) {
    const char *text = cli_text(arguments, name);
    *count = 0;
    if (!text)
        return CLI_OK;
    while (*count < most && scan_number(&text, &values[*count])) {
        if (++*count >= least && !*text)
            return CLI_OK;
        if (*text++ != ',')
            break;
    }
    if (least == most)
        return cli_usage(arguments, "--%s takes %d numbers between commas, not \"%s\"", name, most,
                         cli_text(arguments, name));
    return cli_usage(arguments, "--%s takes %d to %d numbers between commas, not \"%s\"", name, least, most,
                     cli_text(arguments, name));
}

int cli_size(const cli_arguments *arguments, const char *name, int most, int *width, int *height) {
    const char *text = cli_text(arguments, name);
    double size[2] = {0};
    if (!text)
        return CLI_OK;
    bool valid = scan_number(&text, &size[0]) && (*text == 'x' || *text == 'X');
    text += valid;
    valid = valid && scan_number(&text, &size[1]) && !*text && is_whole(size[0], 1, most) && is_whole(size[1], 1, most);
    if (!valid)
        return cli_usage(arguments, "--%s takes WIDTHxHEIGHT, each from 1 to %d, such as 640x480; not \"%s\"", name,
                         most, cli_text(arguments, name));
    *width = (int)size[0];
    *height = (int)size[1];
    return CLI_OK;
}

int cli_bytes(const cli_arguments *arguments, const char *name, size_t *bytes) {
    static const char *const units[][3] = {{"k", "kb", "kib"}, {"m", "mb", "mib"}, {"g", "gb", "gib"}};
    const char *text = cli_text(arguments, name);
    double number = 0;
    if (!text)
        return CLI_OK;
    const bool valid = scan_number(&text, &number);
    double unit = *text ? 0 : 0x1p20;
    for (int i = 0; i < 9; i++)
        if (strlen(text) == strlen(units[i / 3][i % 3]) && take_has_ending(text, units[i / 3][i % 3]))
            unit = ldexp(1024, 10 * (i / 3));
    if (!valid || number * unit < 1)
        return cli_usage(arguments, "--%s takes a number of MiB above 0, or a size such as 500K or 4G; not \"%s\"",
                         name, cli_text(arguments, name));
    *bytes = (size_t)fmin(number * unit, (double)(SIZE_MAX / 2));
    return CLI_OK;
}

int cli_choice(const cli_arguments *arguments, const char *name, const char *const *choices, int *value) {
    const char *text = cli_text(arguments, name);
    int count = 0;
    if (!text)
        return CLI_OK;
    for (; choices[count]; count++) {
        if (strcmp(text, choices[count]) == 0) {
            *value = count;
            return CLI_OK;
        }
    }
    const char *nearest = choices[sinew_nearest_name(text, choices, count)];
    return cli_usage(arguments, "--%s cannot be \"%s\"; did you mean \"%s\"?", name,
                     sinew_show_name(text, nearest).text, nearest);
}

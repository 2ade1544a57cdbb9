/* --help, from the tables. */
#include "base/text.h"
#include "orchestrator/commands/options.h"

#include <stdio.h>

static void print_flags(const char *title, const struct command *command, bool shared)
{
    for (const struct flag *flag = flags; flag->name; flag++) {
        if (!flag_applies(flag, command) || !flag->commands != shared)
            continue;
        if (title)
            printf("\n%s\n", (const char *)g_steal_pointer(&title));
        printf("  %-32s%s\n", internf("%s %s", flag->name, flag->value ? flag->value : ""),
               flag->help);
    }
}

void help_print(const struct command *command)
{
    if (command) {
        printf("%s.\n\nusage: optim %s %s [options]\n\n  %s\n", command->summary, command->name,
               command->operand, command->example);
        print_flags("Options:", command, false);
    } else {
        printf("Makes Ascend C operators faster, and checks that they stay right.\n\n"
               "usage: optim <command> [options]\n\nCommands:\n");
        for (const struct command *each = commands; each->name; each++)
            printf("  %-21s%s\n", internf("%s %s", each->name, each->operand), each->summary);
        printf("\nStart with `optim example demo`, then `optim -C demo run swish`.\n"
               "`optim <command> --help` lists a command's own options.\n");
    }
    print_flags("Options of every command:", command, true);
    printf(
        "\nExit status: 0 done; 1 a check said no; 2 bad usage or input; 3 unusable environment;\n"
        "4 not supported by the simulator; 130 interrupted.\n");
}

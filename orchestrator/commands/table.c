/* Every command and every flag. */
#include "orchestrator/commands/commands.h"

const struct command commands[] = {
    {"run", "<op>",
     "Review an operator, change it round by round, and keep what is right and faster",
     "optim run rms_norm --rounds 5", command_run},
    {"review", "<op>", "List findings, ranked by expected gain", "optim review rms_norm --static",
     command_review},
    {"verify", "<op>", "Check the working tree's operator for precision and faults",
     "optim verify rms_norm", command_verify},
    {"bench", "<op>", "Time each case", "optim bench rms_norm --csv --soc 910b4", command_bench},
    {"profile", "<op>", "Show where the time goes, by pipe and by line", "optim profile rms_norm",
     command_profile},
    {"try", "<op>", "Put your own diff through the gate, as one round",
     "optim try rms_norm --patch bigger-tiles.diff", command_try},
    {"log", "<op>", "Show a run", "optim log rms_norm --run 2", command_log},
    {"apply", "<op>", "Bring a run's result into the working tree", "optim apply rms_norm",
     command_apply},
    {"example", "DIR", "Write a sample project, as a git repository",
     "optim example demo && optim -C demo run swish", command_example},
    {0},
};

#define SWITCH(member) NULL, FLAG_SWITCH, offsetof(struct options, member), 0, 0
#define VALUE(shown, type, member) shown, FLAG_##type, offsetof(struct options, member), 0, 0
#define NUMBER(member, least, most) "N", FLAG_INTEGER, offsetof(struct options, member), least, most
#define RUNNING " run review verify bench profile try "

const struct flag flags[] = {
    {"--rounds", NUMBER(rounds, 0, 1000), " run ", "At most N rounds (3)"},
    {"--until-gain", SWITCH(until_gain), " run ", "Stop at the first kept round"},
    {"--budget", NUMBER(budget, 1, 100000), " run ", "Screen at most N candidates a round (16)"},
    {"--resume", SWITCH(resume), " run ", "Go on with an interrupted run, if there is one"},
    {"--apply", SWITCH(apply), " run ", "Bring the result into the working tree"},
    {"--only", VALUE("RULE", LIST, only), " run review ", "Only this rule; may be repeated"},
    {"--skip", VALUE("RULE", LIST, skip), " run review ", "Not this rule; may be repeated"},
    {"--static", SWITCH(is_static), " review ", "Read the source only"},
    {"--strict", SWITCH(strict), " review ", "Exit with 1 on a finding"},
    {"--csv", SWITCH(csv), " bench ", "Print case,status,latency_us"},
    {"--patch", VALUE("FILE", STRING, patch), " try ",
     "The diff, with paths from the project root"},
    {"--run", NUMBER(run, 1, G_MAXINT), " log apply ", "This run, not the last"},
    {"--cases", VALUE("FILE", STRING, cases), RUNNING, "Not test/<op>_perf_cases.jsonl"},
    {"--backend", VALUE("auto|sim|npu|command", STRING, backend), NULL,
     "Where the operator runs (auto)"},
    {"--soc", VALUE("CHIP", STRING, soc), NULL, "Such as Ascend910B1 (the default) or 910b4"},
    {"--seed", NUMBER(seed, 0, G_MAXINT64), NULL, "Seed of the inputs (0)"},
    {"--jobs", NUMBER(jobs, 1, 1024), NULL, "Processes at a time (one for each processor)"},
    {"--timeout", VALUE("SECONDS", SECONDS, timeout_s), NULL, "Backstop for one launch (60)"},
    {"-C", VALUE("DIR", STRING, folder), NULL, "Work as if started in DIR"},
    {"--lang", VALUE("en|zh", STRING, lang), NULL, "Language of reports (from the locale)"},
    {"--json", SWITCH(json), NULL, "Print one JSON object"},
    {"--yes", SWITCH(yes), NULL, "Ask no questions"},
    {"--quiet", SWITCH(quiet), NULL, "No progress"},
    {"--verbose", SWITCH(verbose), NULL, "More progress, with every candidate screened"},
    {"--help", SWITCH(help), NULL, "This text"},
    {"--version", SWITCH(version), NULL, "The version"},
    {0},
};

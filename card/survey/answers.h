/* The environments that the user has agreed to measure in, kept in .optim/ as digests: the file
 * names no host or user. Outside a project nothing is kept. */
#pragma once

#include "card/facts.h"
#include "workspace/project.h"

enum answer {
    ANSWER_NONE,
    ANSWER_OUTDATED, /* yes to this place, when its versions or its chip were others */
    ANSWER_YES,
};

bool answers_exist(const struct project *project);
/* A file that is damaged, or in another format, holds no answer. */
enum answer answer_recall(const struct project *project, const struct card_facts *facts);
bool answer_remember(const struct project *project, const struct card_facts *facts, GError **err);

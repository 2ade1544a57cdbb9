/* The syntax that only the vendor's compiler takes, put into plain C++. */
#pragma once

#include <glib.h>

/* `text` is a preprocessed source. Returns a copy in which every `kernel<<<...>>>(...)` is a call
 * that optim/launch_syntax.h declares, with each token still on its line; NULL if it has none. */
char *launch_syntax_rewrite(const char *text);

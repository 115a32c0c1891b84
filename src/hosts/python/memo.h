// Answers that this folder works out once, kept in Hosts.pythons.
#pragma once

#include "base/str.h"
#include "hosts/hosts.h"

// The map for one kind of question.
static inline Map *python_memo(Hosts *hosts, const char *question) {
    Map *answers = map_get(&hosts->pythons, question);
    if (!answers) {
        answers = NEW(hosts->arena, Map);
        map_put(hosts->arena, &hosts->pythons, str_copy(hosts->arena, question), answers);
    }
    return answers;
}

// What well-known packages do before they load, from data/python/rules.tsv.
#pragma once

#include "hosts/python.h"

// The Python code that stands for what this module does, in the installed version; or NULL.
const char *python_rule_code(Hosts *hosts, const Python *python, const char *module);
// Whether any module of this top-level package has a rule.
bool python_has_rules(Hosts *hosts, const Python *python, const char *top_name);
// Whether the rules of this module's package name DLLs that it loads after the import.
bool python_has_late_loads(Hosts *hosts, const char *module);
// The environment variables by which the package that holds this file finds its DLLs.
StrList python_rule_variables(Hosts *hosts, const Python *python, const char *path);

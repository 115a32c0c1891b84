// The files in a folder that software carries along for other systems and processors.
#pragma once

#include "hosts/hosts.h"

typedef struct Spares Spares;

// `files` are all the binaries below `folder`.
Spares *spares_among(Hosts *hosts, const char *folder, StrList files);
// True for a file that cannot load, is named for another system or processor, and has a twin that can:
// t64-arm.exe beside t64.exe, or linux-x64\a.node beside win32-x64\a.node.
bool spares_is_for_elsewhere(Spares *spares, const char *path, const Attempt *attempt);
// True for a plug-in of data/optional-plugins.tsv.
bool spares_is_optional(Machine *machine, const char *path);

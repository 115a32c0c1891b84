// Side-by-side manifests and application configuration files.
#pragma once

#include "base/bytes.h"
#include "base/list.h"

enum { MANIFEST_MAX_SIZE = 1 << 20 };

// One row for each fact:
//   "needs", name, version, processor, public key token, "optional" or ""
//   "file", name, the path or folder that it is loaded from, or ""
//   "probing", folders
//   "malformed", reason      Windows would refuse it
//   "unread", reason         too large, or has a DOCTYPE: nothing is known of it
Rows manifest_read(Arena *arena, Bytes contents);

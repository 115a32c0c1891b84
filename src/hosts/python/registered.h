// The interpreters that installers have entered in the registry (PEP 514).
#pragma once

#include "hosts/hosts.h"

// The user's before the machine's, and each company's newest first. They may no longer exist.
StrList python_registered_programs(Hosts *hosts);

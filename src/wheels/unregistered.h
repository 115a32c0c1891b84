// A DLL that a wheel bundles where the file that needs it does not look.
#pragma once

#include "wheels/shipping.h"

// Rewords and weighs the finding, for the wheel's authors. `copy` is the bundled file.
void unregistered_review(Diagnosis *diagnosis, Shipment shipment, Finding *finding, const char *copy);

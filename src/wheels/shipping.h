// Rewords the findings of an audit for the person who builds the archive. A DLL that the machine lacks is
// one that was not bundled, and the cure is to build differently.
#pragma once

#include "diagnose/diagnosis.h"
#include "wheels/installation.h"

typedef struct Shipment {
    const char *folder;               // Where its files are laid out.
    const Installation *installation; // NULL for a zip of an application, as is the next.
    const Bundle *wheel;
} Shipment;

// For the loads and findings from these indexes on, which are that shipment's.
void shipping_review(Diagnosis *diagnosis, Shipment shipment, size_t first_examined, size_t first_finding);

// What a snapshot says of files and listings, gathered by folder so that no path is written twice.
#pragma once

#include "snapshot/fields.h"
#include "snapshot/snapshot.h"

// `files` and `listings` are as a Machine keeps them.
void folders_to_json(JsonNode array, Redactor *redactor, const Map *files, const Map *listings);
// Adds one entry of that array to the snapshot.
void folder_from_json(FieldReader *reader, json_t *folder, Snapshot *snapshot);

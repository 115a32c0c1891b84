// The facts of a PE file in a snapshot.
#pragma once

#include "snapshot/fields.h"

void image_to_json(JsonNode entry, Redactor *redactor, const PeImage *image);
PeImage *image_from_json(FieldReader *reader, json_t *entry);

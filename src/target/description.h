/* A probed target in words, for the pane and for `tacho-cli targets`. */
#pragma once

#include "target/info.h"

G_BEGIN_DECLS

typedef struct {
  char *key; /* these two are stable, for scripts; an unknown value is NULL */
  char *value;
  char *label;
  char *text;
  bool is_number; /* the value is an integer */
} TachoTargetFact;

/* An empty array of TachoTargetFact, and one more in it. A NULL `text` takes the value, or else "Unknown". */
GArray *tacho_target_facts_new(void);
void tacho_target_facts_add(GArray *facts, const char *key, const char *label, const char *value,
                            const char *text);

/* Adds what it is, what it can record, and why not more. */
void tacho_target_describe(const TachoTargetInfo *info, GArray *facts);

/* "Android 15 · Perfetto 49 · 8 CPUs" */
char *tacho_target_dup_summary(const TachoTargetInfo *info);

G_END_DECLS

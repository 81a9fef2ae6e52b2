/* Runs SQL on one trace. Temporary tables and indexes last from one query to the next. */
#pragma once

#include "analysis/metrics/spec-bindings.h"
#include "analysis/table/report.h"
#include "sql/error.h"

#define TACHO_MAX_QUERY_BYTES ((size_t)1024 * 1024)

typedef struct TachoSqlSession TachoSqlSession;

/* It costs nothing until the first query. The trace has its indexes. */
TachoSqlSession *tacho_sql_session_new(TachoTrace *trace);
void tacho_sql_session_unref(TachoSqlSession *session);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TachoSqlSession, tacho_sql_session_unref)

typedef struct {
  const char *sql; /* one statement or several */
  int64_t from;    /* $from and $to */
  int64_t to;
  TachoSpecBindings *bindings;

  const char *label; /* for a first column "trace", or NULL */
  /* Unless it is NULL, it is given the rows whenever there are many, and the report keeps only the rest. */
  gboolean (*take_rows)(const TachoReport *report, gpointer data, GError **error);
  gpointer data;
} TachoQuery;

/* The rows of the last statement; a report without columns if it gives none. Any thread may call it, and one
 * query waits for another. */
TachoReport *tacho_sql_session_run(TachoSqlSession *session, const TachoQuery *query,
                                   GCancellable *cancellable, TachoQuerySpot *spot, GError **error);

void tacho_sql_session_run_async(TachoSqlSession *session, const TachoQuery *query, GCancellable *cancellable,
                                 GAsyncReadyCallback callback, gpointer user_data);
TachoReport *tacho_sql_session_run_finish(GAsyncResult *result, TachoQuerySpot *spot, GError **error);

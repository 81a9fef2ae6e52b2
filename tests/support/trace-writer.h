/* Builds traces with protobuf-c, so that the zero-copy reader is checked against it, and reads them back. */
#pragma once

#include "import/input/inflate.h"
#include "proto/trace.pb-c.h"
#include "support/scratch.h"
#include "trace/trace.h"

/* Times given to the writer count from here: a day after boot, and not round. */
#define T0 INT64_C(86400000000123)
#define US INT64_C(1000)
#define MS INT64_C(1000000)
#define SECOND INT64_C(1000000000)

enum {
  RUNNABLE = 0,
  SLEEPING = 1,
  PREEMPTED = 0x100,
};

/* A message's required header, and a present optional field. */
#define MESSAGE(name) .base = PROTOBUF_C_MESSAGE_INIT(&pftrace__##name##__descriptor)
#define SET(field, value) .has_##field = 1, .field = (value)

/* Begins with the system information of a kernel with that release, unless it is NULL. */
GByteArray *trace_begin(const char *kernel_release);
#define trace_new() trace_begin("6.1.0")

void put_packet(GByteArray *trace, Pftrace__TracePacket packet);
void put_bundle(GByteArray *trace, uint32_t cpu, Pftrace__FtraceEventBundle bundle);

/* Each event gets a bundle of its own. Threads are named "worker-TID". */
void put_event(GByteArray *trace, uint32_t cpu, int64_t at, int32_t tid, Pftrace__FtraceEvent event);
void put_switch(GByteArray *trace, uint32_t cpu, int64_t at, int32_t prev, int64_t state, int32_t next);
void put_slice(GByteArray *trace, uint32_t cpu, int64_t at, int64_t length, int32_t tid);
void put_waking(GByteArray *trace, uint32_t cpu, int64_t at, int32_t waker, int32_t tid);
void put_new_task(GByteArray *trace, int64_t at, int32_t creator, int32_t tid, const char *name,
                  bool is_thread);
void put_frequency(GByteArray *trace, uint32_t cpu, int64_t at, uint32_t khz);
void put_idle(GByteArray *trace, uint32_t cpu, int64_t at, uint32_t state);
void put_suspend(GByteArray *trace, int64_t from, int64_t to);
void put_loss(GByteArray *trace, uint32_t cpu);
/* A line of atrace, logged by CPU 0. */
void put_marker(GByteArray *trace, int64_t at, int32_t tid, const char *text);
/* Slices named "work", of 1 ns and 1 ns apart, which are so many that the import offers a preview. */
#define MANY_SLICES 500000
void put_many_slices(GByteArray *trace, int64_t at, int32_t tid);
void put_polled(GByteArray *trace, int64_t at, uint32_t cpu0_khz, uint32_t cpu1_khz);
void put_thread(GByteArray *trace, int64_t at, int32_t tid, const char *name, int32_t pid,
                const char *process);

/* A group of counters has a sequence of its own. `names` has spaces between, and the leader first. */
void put_counter_names(GByteArray *trace, uint32_t sequence, const char *names);
/* `counts` are cumulative, in that order. */
void put_counts(GByteArray *trace, uint32_t sequence, uint32_t cpu, int64_t at, const char *counts);
/* The group was enabled for 1,000 ns. */
void put_group_status(GByteArray *trace, uint32_t sequence, uint32_t cpu, uint64_t running_ns,
                      uint64_t times_throttled);

/* Seeded scheduling, frequency and idle events of widely varying lengths, with some gaps. */
GByteArray *trace_random(uint32_t cpus, uint32_t switches_per_cpu);

/* As gzip or zstd. */
GByteArray *compress_bytes(const uint8_t *data, size_t size, TachoCompression compression);

const char *trace_save(const GByteArray *trace);
TachoTrace *import_path(const char *path, GError **error);
/* With its indexes. It must succeed. */
TachoTrace *trace_load(const GByteArray *trace);

/* The table as CSV with plain line ends and no header, and its first column counted from T0 if it is a time.
 */
char *dump_table(const TachoTrace *trace, const char *table);
char *dump_all(const TachoTrace *trace);

const TachoProblem *find_problem(const TachoTrace *trace, const char *key);

#define assert_table(trace, table, expected)                                                                 \
  G_STMT_START                                                                                               \
  {                                                                                                          \
    g_autofree char *rows_ = dump_table((trace), (table));                                                   \
    g_assert_cmpstr(rows_, ==, (expected));                                                                  \
  }                                                                                                          \
  G_STMT_END

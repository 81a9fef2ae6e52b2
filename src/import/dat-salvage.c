#include "import/dat-salvage.h"

#include "import/dat-page.h"

/* The CPU that the next run belongs to. */
typedef struct {
  const GArray *statistics;
  guint next;
  uint32_t cpu;
  uint64_t read_events; /* 0 when unknown */
} Owner;

static void
move_on(Owner *owner)
{
  owner->cpu++;
  owner->read_events = 0;
  while (owner->next < owner->statistics->len) {
    const TachoDatCpuStatistics *cpu =
        &g_array_index(owner->statistics, TachoDatCpuStatistics, owner->next++);
    owner->cpu = cpu->cpu;
    owner->read_events = cpu->read_events;
    if (cpu->read_events > 0 || cpu->unread_events > 0)
      return;
    owner->cpu++;
  }
}

static uint64_t
align_to_page(const TachoDatHeader *header, uint64_t offset)
{
  return (offset + header->page_size - 1) / header->page_size * header->page_size;
}

/* A count, and then chunks after their sizes. Returns 0 where there is none. */
static uint64_t
measure_chunks(TachoDatBytes *file, uint64_t start, uint64_t end)
{
  tacho_dat_go_to(file, start);
  uint64_t at = start + 4;
  for (uint64_t chunks = tacho_dat_take_number(file, 4); chunks > 0 && at < end; chunks--) {
    tacho_dat_go_to(file, at);
    const uint64_t size = tacho_dat_take_number(file, 4);
    if (size == 0)
      break;
    at += 8 + size;
  }
  return at > start + 4 ? at - start : 0;
}

/* Returns the size of the run at `start`. It ends where its CPU has all its events, or time steps back. */
static uint64_t
measure_pages(TachoDatHeader *header, uint64_t start, uint64_t end, uint64_t read_events)
{
  g_autofree uint8_t *buffer = g_malloc(header->page_size);
  tacho_dat_go_to(&header->file, start);
  uint64_t at = start, events = 0;
  for (uint64_t latest = 0; at < end && (events == 0 || events != read_events); at += header->page_size) {
    const size_t size = tacho_source_read(header->file.source, buffer, header->page_size);
    TachoDatPage page = tacho_dat_page_open((TachoWire){ buffer, buffer + size }, header->long_size,
                                            header->file.is_big_endian);
    const uint64_t first = page.time;
    uint64_t records = 0;
    for (TachoWire record; tacho_dat_page_next(&page, &record);)
      records++;
    /* Junk has any time, but a page that is merely cut off has its own. */
    const bool has_time = records > 0 && (!page.is_damaged || size < header->page_size);
    if (size == 0 || (has_time && first < latest))
      break;
    latest = has_time ? first : latest;
    events += records;
  }
  return at - start;
}

void
tacho_dat_salvage(TachoDatHeader *header, const GArray *statistics, uint64_t start, uint64_t end,
                  bool is_compressed)
{
  if (!tacho_dat_is_page_size(header->page_size))
    return;
  Owner owner = { statistics, .cpu = UINT32_MAX };
  for (uint64_t at = align_to_page(header, start); at < end && header->stretches->len < TACHO_MAX_CPUS;) {
    move_on(&owner);
    const uint64_t size = is_compressed ? measure_chunks(&header->file, at, end)
                                        : measure_pages(header, at, end, owner.read_events);
    if (size == 0)
      break;
    const TachoDatStretch stretch = { 0, owner.cpu, at, size, header->page_size, is_compressed };
    g_array_append_val(header->stretches, stretch);
    header->are_cpus_inferred = true;
    at = align_to_page(header, at + size);
  }
}

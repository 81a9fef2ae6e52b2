#include "cut/counters.h"

#include "cut/owners.h"
#include "proto/track-fields.h"

static uint32_t
number_origin(const TachoCounter *counter)
{
  for (TachoCounterOrigin origin = 0; origin < TACHO_COUNTER_ORIGIN_COUNT; origin++)
    if (tacho_counter_origin_get_info(origin) == counter->origin)
      return origin + 1;
  return 0;
}

static uint64_t
describe(TachoCutter *cutter, const TachoCounter *counter, int64_t ts)
{
  /* Perfetto has words for the first two only. */
  static const uint32_t units[TACHO_UNIT_COUNT] = {
    [TACHO_UNIT_NS] = TACHO_COUNTER_UNIT_NS, [TACHO_UNIT_BYTES] = TACHO_COUNTER_UNIT_BYTES
  };
  static const char *const unit_names[TACHO_UNIT_COUNT] = {
    [TACHO_UNIT_PERCENT] = "%",     [TACHO_UNIT_MILLIWATTS] = "mW", [TACHO_UNIT_HZ] = "Hz",
    [TACHO_UNIT_KHZ] = "kHz",       [TACHO_UNIT_CELSIUS] = "°C",    [TACHO_UNIT_MILLICELSIUS] = "m°C",
    [TACHO_UNIT_PER_SECOND] = "/s",
  };
  TachoPacketWriter *output = &cutter->output;
  const uint64_t parent = tacho_cut_ensure_process_track(cutter, counter->process, ts);
  tacho_packet_writer_open_payload(output, TACHO_CUT_TRACK_SEQUENCE, ts, TACHO_PACKET_TRACK_DESCRIPTOR);
  tacho_packet_writer_number(output, TACHO_TRACK_DESCRIPTOR_UUID, ++cutter->last_uuid);
  tacho_packet_writer_nonzero(output, TACHO_TRACK_DESCRIPTOR_PARENT, parent);
  tacho_packet_writer_text(output, TACHO_TRACK_DESCRIPTOR_NAME,
                           tacho_cut_names_string(cutter->names, counter->name));
  tacho_packet_writer_open(output, TACHO_TRACK_DESCRIPTOR_COUNTER);
  tacho_packet_writer_nonzero(output, TACHO_COUNTER_DESCRIPTOR_UNIT, units[counter->unit]);
  tacho_packet_writer_text(output, TACHO_COUNTER_DESCRIPTOR_UNIT_NAME,
                           counter->unit != TACHO_UNIT_NONE
                               ? unit_names[counter->unit]
                               : tacho_trace_string(cutter->trace, counter->unit_name));
  tacho_packet_writer_close(output);
  tacho_packet_writer_open(output, TACHO_SAVED_FIELD);
  tacho_packet_writer_nonzero(output, TACHO_SAVED_TRACK_CPU_PLUS_ONE, counter->cpu + 1);
  tacho_packet_writer_nonzero(output, TACHO_SAVED_TRACK_UNIT, counter->unit);
  tacho_packet_writer_number(output, TACHO_SAVED_TRACK_TOPIC_PLUS_ONE, counter->topic + 1);
  tacho_packet_writer_nonzero(output, TACHO_SAVED_TRACK_COUNTER_ORIGIN_PLUS_ONE, number_origin(counter));
  tacho_packet_writer_nonzero(output, TACHO_SAVED_TRACK_SERIAL, counter->serial);
  tacho_packet_writer_close_packet(output);
  return cutter->last_uuid;
}

/* A running total at a later time than its own would give a false rate. */
static bool
holds_at_start(const TachoCutter *cutter, const TachoCounter *counter, TachoRowRange rows)
{
  const int64_t process_end =
      counter->process != TACHO_NO_PROCESS ? tacho_trace_process(cutter->trace, counter->process)->end : 0;
  return rows.first > 0 && counter->rate == NULL && (process_end == 0 || process_end > cutter->start) &&
         (rows.first == rows.end || counter->rows.ts[rows.first] > cutter->start);
}

void
tacho_cut_write_counter(TachoCutter *cutter, const TachoCounter *counter)
{
  TachoPacketWriter *output = &cutter->output;
  TachoRowRange rows = tacho_cutter_rows(cutter, &counter->rows);
  const bool is_of_machine = counter->process == TACHO_NO_PROCESS && counter->topic != TACHO_TOPIC_PROGRAM;
  if (!is_of_machine && !tacho_cutter_keeps_process(cutter, counter->process)) {
    cutter->omitted[TACHO_OMITTED_VALUES] += rows.end - rows.first;
    return;
  }
  rows.first -= holds_at_start(cutter, counter, rows);
  if (rows.first == rows.end)
    return;
  const uint64_t uuid = describe(cutter, counter, MAX(counter->rows.ts[rows.first], cutter->start));
  for (uint32_t row = rows.first; row < rows.end && !tacho_cutter_is_cancelled(cutter); row++) {
    int64_t whole;
    tacho_packet_writer_open_payload(output, TACHO_CUT_TRACK_SEQUENCE,
                                     MAX(counter->rows.ts[row], cutter->start), TACHO_PACKET_TRACK_EVENT);
    tacho_packet_writer_number(output, TACHO_TRACK_EVENT_TYPE, TACHO_TRACK_EVENT_TYPE_COUNTER);
    tacho_packet_writer_number(output, TACHO_TRACK_EVENT_TRACK, uuid);
    if (tacho_counter_get_whole(counter, row, &whole))
      tacho_packet_writer_signed(output, TACHO_TRACK_EVENT_VALUE, whole);
    else
      tacho_packet_writer_real(output, TACHO_TRACK_EVENT_REAL_VALUE, counter->value[row]);
    tacho_packet_writer_close_packet(output);
  }
}

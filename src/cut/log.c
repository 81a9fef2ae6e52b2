#include "cut/log.h"

#include "cut/owners.h"
#include "proto/log-fields.h"

void
tacho_cut_write_log(TachoCutter *cutter)
{
  const TachoTrace *trace = cutter->trace;
  const TachoLog *log = &trace->log;
  TachoPacketWriter *output = &cutter->output;
  const TachoRowRange rows = tacho_cutter_rows(cutter, &log->rows);
  for (uint32_t row = rows.first; row < rows.end && !tacho_cutter_is_cancelled(cutter); row++) {
    const TachoThreadId thread = log->thread[row];
    const int64_t ts = log->rows.ts[row];
    if (cutter->is_anonymous || !tacho_cutter_keeps_thread(cutter, thread)) {
      cutter->omitted[TACHO_OMITTED_LOG]++;
      continue;
    }
    const TachoProcess *process = thread != TACHO_NO_THREAD ? tacho_trace_process_of(trace, thread) : NULL;
    tacho_packet_writer_open_payload(output, TACHO_CUT_SYSTEM_SEQUENCE, ts, TACHO_PACKET_ANDROID_LOG);
    tacho_packet_writer_open(output, TACHO_ANDROID_LOG_EVENT);
    tacho_packet_writer_signed(output, TACHO_LOG_EVENT_PID, process != NULL ? process->pid : 0);
    tacho_packet_writer_signed(output, TACHO_LOG_EVENT_TID, tacho_cut_mention_thread(cutter, thread, ts));
    tacho_packet_writer_number(output, TACHO_LOG_EVENT_TIMESTAMP,
                               (uint64_t)ts + (uint64_t)trace->system.wall_clock_lead);
    tacho_packet_writer_text(output, TACHO_LOG_EVENT_TAG, tacho_trace_string(trace, log->tag[row]));
    tacho_packet_writer_number(output, TACHO_LOG_EVENT_PRIORITY, log->priority[row]);
    tacho_packet_writer_text(output, TACHO_LOG_EVENT_MESSAGE, tacho_trace_string(trace, log->message[row]));
    tacho_packet_writer_close_packet(output);
  }
}

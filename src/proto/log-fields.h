/* The field numbers of Perfetto's two forms of a log: AndroidLogPacket, and a track event's LogMessage. */
#pragma once

enum {
  TACHO_ANDROID_LOG_EVENT = 1
};

enum {
  TACHO_LOG_EVENT_PID = 2,
  TACHO_LOG_EVENT_TID = 3,
  TACHO_LOG_EVENT_TIMESTAMP = 5,
  TACHO_LOG_EVENT_TAG = 6,
  TACHO_LOG_EVENT_PRIORITY = 7,
  TACHO_LOG_EVENT_MESSAGE = 8,
  TACHO_LOG_EVENT_ARG = 9,
};

enum {
  TACHO_LOG_MESSAGE_SOURCE_IID = 1,
  TACHO_LOG_MESSAGE_BODY_IID = 2,
  TACHO_LOG_MESSAGE_PRIORITY = 3,
};

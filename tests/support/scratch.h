/* Files that last as long as one test, and the rest of a test program's set-up. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>

/* Gives each test its own home and XDG folders, and a fixed seed unless --seed names another. */
void test_init(int *argc, char ***argv);

/* GTK needs the system's data folders, so these tests share the home that ui/under-xvfb makes. */
void test_init_for_gtk(int *argc, char ***argv);

/* A path in the test's own folder. Valid until the test ends. */
const char *scratch_path(const char *name);
const char *scratch_write(const char *name, const void *data, size_t size);

/* A path in the shared folder beside the repository. If it is not there, skips the test and is NULL. */
const char *shared_path(const char *name);

GBytes *read_file(const char *path);
bool file_has(const char *path, const char *text);
/* Its permissions, such as 0600. */
unsigned mode_of(const char *path);
/* These two are empty for what is missing, and valid until the test ends. The names have spaces between. */
const char *read_text_if_any(const char *path);
const char *list_folder(const char *path);

/* Waits for another process. The limit is there for failures; it times nothing. */
#define poll_until(condition)                                                                                \
  for (const gint64 deadline_ = g_get_monotonic_time() + 90 * G_TIME_SPAN_SECOND; !(condition);)             \
  poll_pause(deadline_, G_STRLOC ": " #condition)

void poll_pause(gint64 deadline, const char *what);

#define assert_contains(text, part)                                                                          \
  G_STMT_START                                                                                               \
  {                                                                                                          \
    const char *text_ = (text);                                                                              \
    if (text_ == NULL || strstr(text_, (part)) == NULL)                                                      \
      g_error("%s: “%s” lacks “%s”", G_STRLOC, text_ != NULL ? text_ : "(null)", (part));                    \
  }                                                                                                          \
  G_STMT_END

/* Files that last as long as one test, and the rest of a test program's set-up. */
#pragma once

#include <gio/gio.h>

/* Gives each test its own home and XDG folders, and a fixed seed unless --seed names another. */
void test_init(int *argc, char ***argv);

/* GTK needs the system's data folders, so these tests share the home that ui/under-xvfb makes. */
void test_init_for_gtk(int *argc, char ***argv);

/* A path in the test's own folder. Valid until the test ends. */
const char *scratch_path(const char *name);
const char *scratch_write(const char *name, const void *data, size_t size);

GBytes *read_file(const char *path);

#define assert_contains(text, part)                                                                          \
  G_STMT_START                                                                                               \
  {                                                                                                          \
    const char *text_ = (text);                                                                              \
    if (text_ == NULL || strstr(text_, (part)) == NULL)                                                      \
      g_error("%s: “%s” lacks “%s”", G_STRLOC, text_ != NULL ? text_ : "(null)", (part));                    \
  }                                                                                                          \
  G_STMT_END

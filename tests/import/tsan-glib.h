/* build-aux/test-threads puts this before every source file. The system's GLib is not instrumented, so TSan
 * would miss one thread changing a container while another uses it. These macros report such a call as a read
 * or a write of the container's first word, which for an array is its pointer to the elements. */
#pragma once

#if __has_include(<glib.h>)
/* GLib's mutex is a bare futex, which TSan does not know. Its inline lockers must use these too. */
#define g_mutex_lock tsan_mutex_lock
#define g_mutex_unlock tsan_mutex_unlock
#include <glib.h>
#include <sanitizer/tsan_interface.h>

void real_mutex_lock(GMutex *mutex) __asm__("g_mutex_lock");
void real_mutex_unlock(GMutex *mutex) __asm__("g_mutex_unlock");

__attribute__((weak)) void
tsan_mutex_lock(GMutex *mutex)
{
  real_mutex_lock(mutex);
  __tsan_acquire(mutex);
}

__attribute__((weak)) void
tsan_mutex_unlock(GMutex *mutex)
{
  __tsan_release(mutex);
  real_mutex_unlock(mutex);
}

#define g_cond_wait(condition, mutex)                                                                        \
  (__tsan_release(mutex), g_cond_wait(condition, mutex), __tsan_acquire(mutex))

/* The pool's queue hands its nodes and jobs to other threads under a mutex of GLib's own. */
void AnnotateIgnoreWritesBegin(const char *file, int line);
void AnnotateIgnoreWritesEnd(const char *file, int line);

#define TSAN_UNSEEN(call)                                                                                    \
  ({                                                                                                         \
    AnnotateIgnoreWritesBegin(__FILE__, __LINE__);                                                           \
    const gboolean outcome_ = (call);                                                                        \
    AnnotateIgnoreWritesEnd(__FILE__, __LINE__);                                                             \
    outcome_;                                                                                                \
  })

static inline void
tsan_run_job(gpointer job, gpointer func)
{
  __tsan_acquire(job);
  ((GFunc)func)(job, NULL);
}

#define g_thread_pool_new(func, unused_data, ...)                                                            \
  g_thread_pool_new(tsan_run_job, (gpointer)(func), __VA_ARGS__)
#define g_thread_pool_push(pool, job, error)                                                                 \
  TSAN_UNSEEN((__tsan_release(job), g_thread_pool_push(pool, job, error)))
#define g_thread_pool_set_max_threads(...) TSAN_UNSEEN(g_thread_pool_set_max_threads(__VA_ARGS__))

void __tsan_read8(void *address);
void __tsan_write8(void *address);

#define TSAN_USE(access, container)                                                                          \
  ({                                                                                                         \
    __auto_type used_ = (container);                                                                         \
    __tsan_##access##8((void *)used_);                                                                       \
    used_;                                                                                                   \
  })

#define g_array_append_vals(array, ...) g_array_append_vals(TSAN_USE(write, array), __VA_ARGS__)
#define g_array_insert_vals(array, ...) g_array_insert_vals(TSAN_USE(write, array), __VA_ARGS__)
#define g_array_set_size(array, ...) g_array_set_size(TSAN_USE(write, array), __VA_ARGS__)
#define g_array_sort_with_data(array, ...) g_array_sort_with_data(TSAN_USE(write, array), __VA_ARGS__)
#define g_ptr_array_add(array, ...) g_ptr_array_add(TSAN_USE(write, array), __VA_ARGS__)
#define g_ptr_array_set_size(array, ...) g_ptr_array_set_size(TSAN_USE(write, array), __VA_ARGS__)
#define g_hash_table_add(table, ...) g_hash_table_add(TSAN_USE(write, table), __VA_ARGS__)
#define g_hash_table_insert(table, ...) g_hash_table_insert(TSAN_USE(write, table), __VA_ARGS__)
#define g_hash_table_steal_extended(table, ...)                                                              \
  g_hash_table_steal_extended(TSAN_USE(write, table), __VA_ARGS__)
#define g_hash_table_lookup(table, ...) g_hash_table_lookup(TSAN_USE(read, table), __VA_ARGS__)
#define g_hash_table_lookup_extended(table, ...)                                                             \
  g_hash_table_lookup_extended(TSAN_USE(read, table), __VA_ARGS__)
#define g_string_chunk_insert_len(chunk, ...) g_string_chunk_insert_len(TSAN_USE(write, chunk), __VA_ARGS__)
#endif

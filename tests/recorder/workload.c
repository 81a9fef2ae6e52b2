/* Known work for the recorder to find.
 *
 *   workload threads   three threads spin in bursts; each prints "NAME TID CPU_NS" as the kernel counts it
 *   workload storm N   two threads wake each other N times
 *   workload spin      prints a line, then never sleeps until its standard input ends
 *   workload faults N  a thread touches N new pages, prints "PID TID" and ends
 *   workload hold N    touches N new pages, sets an OOM score of 777, then spins as above */
#include <inttypes.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum {
  N_WORKERS = 3,
  N_BURSTS = 10,
  BURST_NS = 5 * 1000 * 1000,
  PAUSE_US = 10 * 1000,
};

static sem_t ping, pong;
static long n_rounds;

static int64_t
cpu_time(void)
{
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return (int64_t)time.tv_sec * 1000 * 1000 * 1000 + time.tv_nsec;
}

static void *
work_in_bursts(void *data)
{
  const int number = *(const int *)data;
  char name[32];
  snprintf(name, sizeof name, "worker-%d", number);
  pthread_setname_np(pthread_self(), name);

  int64_t worked = 0;
  for (int burst = 0; burst < N_BURSTS; burst++) {
    usleep(PAUSE_US);
    /* The kernel may charge a thread from its wakeup on, and a virtual CPU can stall before the switch. */
    const int64_t start = cpu_time();
    while (cpu_time() - start < (int64_t)number * BURST_NS)
      continue;
    worked += cpu_time() - start;
  }
  printf("%s %d %" PRId64 "\n", name, gettid(), worked);
  return NULL;
}

static void
run_threads(void)
{
  pthread_t threads[N_WORKERS];
  int numbers[N_WORKERS];
  for (int i = 0; i < N_WORKERS; i++) {
    numbers[i] = i + 1;
    pthread_create(&threads[i], NULL, work_in_bursts, &numbers[i]);
  }
  for (int i = 0; i < N_WORKERS; i++)
    pthread_join(threads[i], NULL);
}

static void *
answer(void *data)
{
  for (long i = 0; i < n_rounds; i++) {
    sem_wait(&ping);
    sem_post(&pong);
  }
  return data;
}

static void
run_storm(void)
{
  sem_init(&ping, 0, 0);
  sem_init(&pong, 0, 0);
  pthread_t partner;
  pthread_create(&partner, NULL, answer, NULL);
  for (long i = 0; i < n_rounds; i++) {
    sem_post(&ping);
    sem_wait(&pong);
  }
  pthread_join(partner, NULL);
}

static void
run_spin(void)
{
  puts("spinning");
  fflush(stdout);
  struct pollfd input = { STDIN_FILENO, POLLIN };
  while (poll(&input, 1, 0) == 0)
    continue;
}

static void
touch_pages(void)
{
  const size_t page_size = (size_t)sysconf(_SC_PAGESIZE);
  const size_t size = (size_t)n_rounds * page_size;
  char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED)
    abort();
  madvise(memory, size, MADV_NOHUGEPAGE);
  for (size_t at = 0; at < size; at += page_size)
    memory[at] = 1;
}

static void *
fault(void *data)
{
  touch_pages();
  printf("%d %d\n", getpid(), gettid());
  return data;
}

static void
run_faults(void)
{
  pthread_t thread;
  pthread_create(&thread, NULL, fault, NULL);
  pthread_join(thread, NULL);
}

static void
run_hold(void)
{
  touch_pages();
  FILE *score = fopen("/proc/self/oom_score_adj", "we");
  if (score == NULL || fputs("777", score) < 0 || fclose(score) != 0)
    abort();
  run_spin();
}

int
main(int argc, char **argv)
{
  n_rounds = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
  if (argc == 2 && strcmp(argv[1], "threads") == 0) {
    run_threads();
  } else if (argc == 3 && strcmp(argv[1], "storm") == 0) {
    run_storm();
  } else if (argc == 2 && strcmp(argv[1], "spin") == 0) {
    run_spin();
  } else if (argc == 3 && strcmp(argv[1], "faults") == 0) {
    run_faults();
  } else if (argc == 3 && strcmp(argv[1], "hold") == 0) {
    run_hold();
  } else {
    return 2;
  }
  return 0;
}

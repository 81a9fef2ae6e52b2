/* Prints its pid and waits for its standard input to end. Then it forks, prints the child's pid, and both
 * spin in hot_loop(), which they reach through main(), outer_call() and inner_call(). */
#include <stdio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
  SPINS_PER_LOOK = 1000 * 1000,
  CPU_TICKS = CLOCKS_PER_SEC / 20,
};

static void
hot_loop(void)
{
  for (const clock_t start = clock(); clock() - start < CPU_TICKS;)
    for (volatile int i = 0; i < SPINS_PER_LOOK; i++)
      continue;
}

static void
inner_call(void)
{
  hot_loop();
}

static void
outer_call(void)
{
  inner_call();
}

int
main(void)
{
  dprintf(STDOUT_FILENO, "%d\n", getpid());
  while (getchar() != EOF)
    continue;

  const pid_t child = fork();
  if (child > 0)
    dprintf(STDOUT_FILENO, "%d\n", child);
  outer_call();
  return child < 0 || (child > 0 && waitpid(child, NULL, 0) != child);
}

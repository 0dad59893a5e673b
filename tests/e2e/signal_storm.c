// signal_storm restart|interrupt ROUNDS MICROSECONDS: makes, renames and removes a file under a timer.
// Prints how many calls it made, how many signals came, and how many calls failed.
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

static volatile sig_atomic_t signals;
static long errors;

static void count_signal(int number) { signals += number == SIGALRM; }

// Tries again, so that one failure does not cause the next.
#define COUNTED(call) \
  for (int tries = 0; tries < 1000 && (call) < 0; ++tries) ++errors

int main(int count, char** arguments) {
  if (count != 4) return 2;
  const struct sigaction action = {.sa_handler = count_signal,
                                   .sa_flags = strcmp(arguments[1], "restart") == 0 ? SA_RESTART : 0};
  const long rounds = atol(arguments[2]);
  const struct timeval period = {0, atol(arguments[3])};
  sigaction(SIGALRM, &action, NULL);
  setitimer(ITIMER_REAL, &(struct itimerval){period, period}, NULL);
  for (long round = 0; round < rounds; ++round) {
    int file = -1;
    COUNTED(file = open("storm.a", O_WRONLY | O_CREAT | O_EXCL, 0600));
    close(file);
    COUNTED(rename("storm.a", "storm.b"));
    COUNTED(unlink("storm.b"));
  }
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 0}, {0, 0}}, NULL);
  printf("%ld %ld %ld\n", 3 * rounds, (long)signals, errors);
  return 0;
}

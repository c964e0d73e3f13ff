/* stopwatch COMMAND: runs a line of shell. Then it prints the processor time of all its processes,
 * the seconds that it took, and its peak memory in bytes. */
#include "bench/common.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int count, char **arguments)
{
    REQUIRE(count == 2);
    double start = seconds_now();
    pid_t child = fork();
    REQUIRE(child >= 0);
    if (child == 0) {
        execlp("sh", "sh", "-c", arguments[1], (char *)NULL);
        _exit(127);
    }
    int status;
    struct rusage usage;
    REQUIRE(wait4(child, &status, 0, &usage) == child);
    double processor = (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                       (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
    printf("\n%.6f %.6f %ld\n", processor, seconds_now() - start, usage.ru_maxrss * 1024);
    return status != 0;
}

/* stopwatch COMMAND: runs a line of shell, then prints its seconds and its peak memory in bytes. */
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
    printf("\n%.6f %ld\n", seconds_now() - start, usage.ru_maxrss * 1024);
    return status != 0;
}

// Preloaded into a node, to give it a wrong clock and a bad disk. The file that FAULTS_FILE names
// is shared memory, laid out as `struct faults`. Hardware.java is its other side.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static volatile struct faults {
  int64_t clock_offset_nanos;
  int64_t sync_delay_micros;
  int64_t syncs_fail;
  // Written here: the last synced write-ahead log, as inode:24 | synced bytes:40. It is one word,
  // so that a kill cannot tear it.
  uint64_t synced_log;
} *faults;

static int (*real_clock_gettime)(clockid_t, struct timespec *);

__attribute__((constructor)) static void attach(void) {
  real_clock_gettime = dlsym(RTLD_NEXT, "clock_gettime");
  int file = open(getenv("FAULTS_FILE"), O_RDWR | O_CLOEXEC);
  faults = mmap(NULL, sizeof *faults, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (faults == MAP_FAILED) {
    perror("FAULTS_FILE");
    abort();
  }
  close(file);
}

// The JVM's wall clock. RocksDB's, gettimeofday, stays true: it sets deadlines for the kernel.
int clock_gettime(clockid_t clock, struct timespec *time) {
  if (!faults) return syscall(SYS_clock_gettime, clock, time);
  int result = real_clock_gettime(clock, time);
  if (result == 0 && clock == CLOCK_REALTIME) {
    int64_t nanos = time->tv_sec * 1000000000LL + time->tv_nsec + faults->clock_offset_nanos;
    time->tv_sec = nanos / 1000000000;
    time->tv_nsec = nanos % 1000000000;
  }
  return result;
}

static int is_write_ahead_log(int fd) {
  char link[32], path[PATH_MAX] = "";
  snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
  return readlink(link, path, sizeof path - 1) > 0 && fnmatch("*/rows/[0-9]*.log", path, 0) == 0;
}

static int sync_through(long call, int fd) {
  struct stat before;
  if (fstat(fd, &before) != 0) return -1;
  if (faults->sync_delay_micros) usleep(faults->sync_delay_micros);
  if (faults->syncs_fail) {
    errno = EIO;
    return -1;
  }
  int result = syscall(call, fd);
  if (result == 0 && is_write_ahead_log(fd)) {
    faults->synced_log = (uint64_t)before.st_ino << 40 | before.st_size;
  }
  return result;
}

int fsync(int fd) { return sync_through(SYS_fsync, fd); }
int fdatasync(int fd) { return sync_through(SYS_fdatasync, fd); }

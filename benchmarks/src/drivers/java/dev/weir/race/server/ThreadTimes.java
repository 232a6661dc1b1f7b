package dev.weir.race.server;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * The processor time that each thread of a process has had so far, as Linux's scheduler counts it.
 * The JDK's figure for a process moves in steps of 10 ms, which is a twentieth of a turn.
 */
record ThreadTimes(Map<Path, Long> nanos) {
  static ThreadTimes of(long pid) throws IOException {
    Map<Path, Long> nanos = new HashMap<>();
    try (DirectoryStream<Path> threads =
        Files.newDirectoryStream(Path.of("/proc/" + pid, "task"))) {
      for (Path thread : threads) {
        try {
          String figures = Files.readString(thread.resolve("schedstat"));
          nanos.put(thread, Long.parseLong(figures.split(" ", 2)[0]));
        } catch (IOException unreadable) {
          // A thread may end between the listing and the reading.
          if (Files.exists(thread)) {
            throw unreadable;
          }
        }
      }
    }
    return new ThreadTimes(nanos);
  }

  /** Leaves out a thread that has ended meanwhile, as the JVM and Tomcat end only idle ones. */
  double microsSince(ThreadTimes earlier) {
    return nanos.keySet().stream()
            .mapToLong(thread -> nanos.get(thread) - earlier.nanos.getOrDefault(thread, 0L))
            .sum()
        / 1e3;
  }
}

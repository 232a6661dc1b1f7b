package dev.weir.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import com.sun.management.ThreadMXBean;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;

/**
 * Takes a turn for each line of its input, which names a {@link Job}, and prints the nanoseconds
 * and bytes of one call. It uses no class of the agent's, so it runs under any release's jar.
 */
public final class FileCalls {
  /** Under {@code deny}, a call that the file has not counted cannot pass for a quick one. */
  public static final String RULES =
      """
      store: {type: file, max-memory: 16MB, on-failure: deny}
      rules:
        - {method: dev.weir.bench.FileCalls#roomy, by: 'arg:0', limit: 1000000000/s, return: false}
        - {method: dev.weir.bench.FileCalls#closed, limit: 0/s, return: false}
      """;

  private static final Duration TURN = Duration.ofMillis(200);
  private static final String[] KEYS = Clients.shuffled(Clients.first(8_192), 0);
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  /** What a turn does for each key. */
  public enum Job {
    DECIDE,
    /** Only locks and unlocks a file, which no call that counts in one can do without. */
    LOCK
  }

  private interface Step {
    /** Whether it went as it should. */
    boolean take(String key) throws IOException;
  }

  private FileCalls() {}

  public static void main(String[] args) throws IOException {
    if (closed()) {
      throw new IllegalStateException("the agent did not weave " + FileCalls.class);
    }
    BufferedReader jobs = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    try (FileChannel file = FileChannel.open(Path.of("lock"), CREATE, WRITE)) {
      for (String job = jobs.readLine(); job != null; job = jobs.readLine()) {
        turn(
            switch (Job.valueOf(job)) {
              case DECIDE -> FileCalls::roomy;
              case LOCK -> key -> lockAndUnlock(file);
            });
      }
    }
  }

  private static void turn(Step step) throws IOException {
    long bytesBefore = THREADS.getCurrentThreadAllocatedBytes();
    long start = System.nanoTime();
    long calls = 0;
    while (System.nanoTime() - start < TURN.toNanos()) {
      for (String key : KEYS) {
        if (!step.take(key)) {
          throw new IllegalStateException("the wrong answer for " + key);
        }
      }
      calls += KEYS.length;
    }
    long nanos = System.nanoTime() - start;
    long bytes = THREADS.getCurrentThreadAllocatedBytes() - bytesBefore;
    System.out.println(nanos / calls + " " + bytes / calls);
  }

  private static boolean lockAndUnlock(FileChannel file) throws IOException {
    file.tryLock().release();
    return true;
  }

  static boolean roomy(String key) {
    return true;
  }

  static boolean closed() {
    return true;
  }
}

package dev.weir.config.dynamic;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.weir.base.Clock;
import dev.weir.base.Digests;
import dev.weir.config.yaml.Problem;
import dev.weir.config.yaml.TextFile;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One app's dynamic entries in a file. Writers take turns by a lock on a second file, and replace
 * the first by a rename, so that a reader needs no lock. Nothing is created before the first write.
 */
public final class DynamicFile implements DynamicEntries {
  private static final long LOCK_RETRY_MILLIS = 10;
  private static final int LOCK_TRIES = 500;

  private final Path file;
  private final Clock clock;
  private Map<String, String> entries = Collections.emptyMap();
  private byte @Nullable [] content;

  public DynamicFile(Path dataDir, String app, Clock clock) {
    this.file = dataDir.resolve("dynamic-" + Digests.fileSafe(app) + ".json");
    this.clock = clock;
  }

  @Override
  public Map<String, String> read() throws IOException {
    if (Files.notExists(file)) {
      return Collections.emptyMap();
    }
    try {
      byte[] bytes = TextFile.read(file);
      if (!Arrays.equals(bytes, content)) {
        entries = DynamicJson.parse(TextFile.decode(bytes));
        content = bytes;
      }
      return entries;
    } catch (Problem e) {
      throw new IOException(file + ": " + e.getMessage(), e);
    }
  }

  @Override
  public boolean write(String field, @Nullable String value, @Nullable String expected)
      throws IOException {
    if (value == null && !read().containsKey(field)) {
      return expected == null;
    }
    try {
      Files.createDirectories(file.toAbsolutePath().getParent());
      try (FileChannel lock = FileChannel.open(sibling(".lock"), CREATE, WRITE)) {
        acquire(lock);
        Map<String, String> next = new TreeMap<>(read());
        String before = value == null ? next.remove(field) : next.put(field, value);
        boolean asExpected = expected == null || expected.equals(before == null ? ABSENT : before);
        if (asExpected) {
          replaceWith(next);
        }
        return asExpected;
      }
    } catch (FileSystemException e) {
      throw new IOException(file + ": cannot write (" + e + "); check data-dir", e);
    }
  }

  @Override
  public void checkWritable() throws IOException {
    Files.createDirectories(file.toAbsolutePath().getParent());
    try (FileChannel lock = FileChannel.open(sibling(".lock"), CREATE, WRITE)) {
      acquire(lock);
      Files.delete(draft(DynamicJson.format(read()).getBytes(UTF_8)));
    }
  }

  /** Gives up in the end, since the holder may be a JVM that is frozen. */
  private void acquire(FileChannel lock) throws IOException {
    for (int tries = 1; lock.tryLock() == null; tries++) {
      if (tries == LOCK_TRIES) {
        throw new IOException(file + ": another process has held its lock for 5 s; try again");
      }
      clock.park(TimeUnit.MILLISECONDS.toNanos(LOCK_RETRY_MILLIS));
      if (Thread.currentThread().isInterrupted()) {
        throw new InterruptedIOException(file + ": interrupted while waiting for its lock");
      }
    }
  }

  private void replaceWith(Map<String, String> next) throws IOException {
    byte[] bytes = DynamicJson.format(next).getBytes(UTF_8);
    if (bytes.length > MOST_BYTES) {
      throw new IOException(file + ": the file would be over its limit of 3 MB; delete entries");
    }
    Files.move(draft(bytes), file, ATOMIC_MOVE);
  }

  private Path draft(byte[] bytes) throws IOException {
    return Files.write(sibling(".new"), bytes, CREATE, TRUNCATE_EXISTING, WRITE, SYNC);
  }

  private Path sibling(String suffix) {
    return file.resolveSibling(file.getFileName() + suffix);
  }
}

package dev.weir.store.file;

import dev.weir.base.Clock;
import dev.weir.base.Latch;
import dev.weir.base.StackRoom;
import dev.weir.store.StoreException;
import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Lends the counts file to one thread of one JVM at a time.
 *
 * <p>The lock is the system's, so it dies with its holder. Of the channel only {@code tryLock} is
 * used, since an interrupt closes a channel that reads, writes or waits. The file is not mapped, as
 * truncating a mapped file can crash the JVM, and a kill in the middle of a copy would tear a slot.
 * The lock is not kept between calls, or every pause of this JVM would stop the others.
 */
final class CountsFile {
  private static final long WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
  private static final long CLOSE_NANOS = TimeUnit.SECONDS.toNanos(5);
  private static final long RECHECK_MILLIS = 1_000;
  private static final int LONGEST_BACK_OFF = 1_000;

  /** What is done with the file while it is locked. */
  interface Work<T> {
    T on(Buckets buckets) throws IOException;
  }

  private final Path path;
  private final long maxBytes;
  private final Clock clock;
  private final TimedLock lock = new TimedLock();

  /** Once one wait has run out, nobody waits until the lock is had again. */
  private volatile boolean stalled;

  private volatile boolean closed;
  private @Nullable RandomAccessFile file;
  private @Nullable Object fileKey;
  private @Nullable Buckets buckets;
  private long checkedAt;

  /** Whether this JVM may hold the file's lock. Between turns, that means a release has failed. */
  private boolean mayHoldLock;

  /** Thrown again until the next check, so that calls do not each try to make a large file. */
  private @Nullable StoreException ioFailure;

  CountsFile(Path path, long maxBytes, Clock clock) {
    this.path = path.toAbsolutePath();
    this.maxBytes = maxBytes;
    this.clock = clock;
  }

  /** Throws StoreException if the file is unusable, or stays locked for too long. */
  <T> T locked(Work<T> work) {
    StackRoom.require();
    long deadline = System.nanoTime() + (stalled ? 0 : WAIT_NANOS);
    T result = lock.take(deadline, () -> inTurnOrThrow(work, deadline));
    if (result == null) {
      throw stall("is slow to answer");
    }
    return result;
  }

  void close() {
    closed = true;
    if (lock.take(System.nanoTime() + CLOSE_NANOS, this::closeInTurn) == null) {
      throw stall("cannot be closed");
    }
  }

  private boolean closeInTurn() {
    try {
      letGo();
      return true;
    } catch (IOException e) {
      throw new StoreException("cannot close " + path + ": " + e);
    }
  }

  private <T> T inTurnOrThrow(Work<T> work, long deadline) {
    try {
      try {
        return inTurn(work, deadline);
      } finally {
        if (mayHoldLock) {
          letGo();
        }
      }
    } catch (EOFException e) {
      buckets = null;
      throw FileHeader.damaged(path, "it is cut short");
    } catch (IOException e) {
      buckets = null;
      ioFailure = new StoreException("cannot use " + path + ": " + e);
      throw ioFailure;
    }
  }

  private <T> T inTurn(Work<T> work, long deadline) throws IOException {
    if (closed) {
      throw new StoreException(path + " is closed");
    }
    if (mayHoldLock) {
      letGo();
    }
    long now = clock.millis();
    boolean due = Math.abs(now - checkedAt) >= RECHECK_MILLIS;
    if (ioFailure != null && !due) {
      throw ioFailure;
    }
    if (buckets == null || due) {
      checkedAt = now;
      ioFailure = null;
      buckets = null;
      if (!Files.exists(path) || !Objects.equals(fileKey, currentFileKey())) {
        letGo();
      }
    }
    RandomAccessFile open = file != null ? file : open();
    FileLock held = awaitLock(open, deadline);
    try {
      if (buckets == null) {
        buckets = new Buckets(open, path, FileHeader.readOrCreate(open, path, maxBytes));
      }
      buckets.forgetPages();
      return work.on(buckets);
    } finally {
      held.release();
      mayHoldLock = false;
    }
  }

  private RandomAccessFile open() throws IOException {
    Files.createDirectories(Objects.requireNonNull(path.getParent()));
    RandomAccessFile opened = new RandomAccessFile(path.toFile(), "rw");
    file = opened;
    fileKey = currentFileKey();
    return opened;
  }

  private @Nullable Object currentFileKey() throws IOException {
    return Files.readAttributes(path, BasicFileAttributes.class).fileKey();
  }

  /** Closing drops every lock that this process has on the file, so it happens only in turn. */
  private void letGo() throws IOException {
    buckets = null;
    RandomAccessFile open = file;
    file = null;
    mayHoldLock = false;
    if (open != null) {
      open.close();
    }
  }

  private FileLock awaitLock(RandomAccessFile open, long deadline) throws IOException {
    for (int attempt = 0; ; attempt++) {
      mayHoldLock = true;
      FileLock held = tryLock(open);
      if (held != null) {
        stalled = false;
        return held;
      }
      mayHoldLock = false;
      if (System.nanoTime() - deadline >= 0) {
        throw stall("is locked by another process");
      }
      Latch.backOff(Math.min(attempt, LONGEST_BACK_OFF));
    }
  }

  private static @Nullable FileLock tryLock(RandomAccessFile open) throws IOException {
    try {
      return open.getChannel().tryLock();
    } catch (OverlappingFileLockException heldInThisJvm) {
      return null;
    }
  }

  private StoreException stall(String why) {
    stalled = true;
    return new StoreException(path + " " + why + "; look for a frozen JVM or a stalled disk");
  }
}

package dev.weir.store.file;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;

/**
 * Reads and writes the pages of a locked counts file. System calls take most of a call's time, so
 * it does not read a page twice under one lock, or write bytes that the file has already.
 *
 * <p>A channel would save the seek before each read and write, but an interrupt closes a channel,
 * and the lock then ends in the middle of a count.
 */
final class Pages {
  /** A call with more limits than this reads some of their pages again. */
  private static final int MOST_KEPT = 4;

  private final RandomAccessFile file;
  private final ByteBuffer[] pages = new ByteBuffer[MOST_KEPT];
  private final long[] starts = new long[MOST_KEPT];
  private int kept;

  Pages(RandomAccessFile file) {
    this.file = file;
    for (int i = 0; i < MOST_KEPT; i++) {
      pages[i] = ByteBuffer.allocate(FileHeader.PAGE);
    }
  }

  /** Call it on taking the lock, as another JVM may have written since the last time. */
  void forget() {
    kept = 0;
  }

  /** The page that starts at that byte. The next read may use the same buffer. */
  ByteBuffer read(long start) throws IOException {
    for (int i = 0; i < kept; i++) {
      if (starts[i] == start) {
        return pages[i];
      }
    }
    kept = Math.min(kept, MOST_KEPT - 1);
    file.seek(start);
    file.readFully(pages[kept].array());
    starts[kept] = start;
    return pages[kept++];
  }

  /** Writes within one page, by one system call at most. */
  void write(long at, byte[] content) throws IOException {
    int offset = (int) (at % FileHeader.PAGE);
    byte[] page = read(at - offset).array();
    if (!ByteBuffer.wrap(page, offset, content.length).equals(ByteBuffer.wrap(content))) {
      file.seek(at);
      file.write(content);
      System.arraycopy(content, 0, page, offset, content.length);
    }
  }
}

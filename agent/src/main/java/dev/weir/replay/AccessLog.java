package dev.weir.replay;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** The requests in one access log, plain or gzip, in the order written. */
final class AccessLog implements Closeable {
  /** A file that begins with this many unreadable lines is refused without reading the rest. */
  private static final int PATIENCE = 100_000;

  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private final Path path;
  private final InputStream in;
  private final LineReader lines;
  private final SkippedLines skipped;
  private final LogFormat format = new LogFormat();
  private long number;
  private boolean anyReadable;
  private long unreadable;

  private AccessLog(Path path, InputStream in, SkippedLines skipped) {
    this.path = path;
    this.in = in;
    this.lines = new LineReader(in);
    this.skipped = skipped;
  }

  static AccessLog open(Path path, SkippedLines skipped) throws IOException {
    try {
      InputStream in = new BufferedInputStream(new FileInputStream(path.toFile()));
      in.mark(2);
      boolean gzip = (in.read() | in.read() << 8) == GZIPInputStream.GZIP_MAGIC;
      in.reset();
      return new AccessLog(
          path, gzip ? new GZIPInputStream(in, LineReader.MAX_BYTES) : in, skipped);
    } catch (FileNotFoundException e) {
      throw new IOException("Cannot open the access log " + e.getMessage() + ".");
    } catch (IOException e) {
      throw damaged(path, e);
    }
  }

  /** Null at the end. */
  @Nullable AccessLine next() throws IOException {
    try {
      for (String raw = lines.next(); raw != null && !hopeless(); raw = lines.next()) {
        number++;
        String text = (raw.startsWith(BYTE_ORDER_MARK) ? raw.substring(1) : raw).trim();
        AccessLine line = text.isEmpty() ? null : format.parse(text);
        if (line != null) {
          anyReadable = true;
          return line;
        }
        if (!text.isEmpty()) {
          unreadable++;
          skipped.unreadable(path, number, text);
        }
      }
    } catch (IOException e) {
      throw damaged(path, e);
    }
    if (unreadable > 0 && !anyReadable) {
      throw inAnotherFormat(path + ": no line is readable");
    }
    return null;
  }

  private boolean hopeless() {
    return !anyReadable && unreadable >= PATIENCE;
  }

  static IOException inAnotherFormat(String finding) {
    return new IOException(
        String.format(
            Locale.ROOT,
            "%s. Expected an access log in the common or combined format, as UTF-8 text or gzip,"
                + " with lines such as:%n  %s",
            finding,
            LogFormat.EXAMPLE));
  }

  private static IOException damaged(Path path, IOException cause) {
    return new IOException(
        path + ": cannot be read to its end, so it may be cut short or damaged (" + cause + ").");
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}

package dev.weir.console.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import org.apache.hc.core5.http.io.entity.AbstractHttpEntity;

/** A body that is sent as it is made, since all of it might not fit in the app's heap. */
public final class Download extends AbstractHttpEntity {
  /** Makes the text. */
  public interface Text {
    void writeTo(Writer out) throws IOException;
  }

  /** The connection to the client. */
  public interface Line {
    void hangUp();

    /** Gives the client its time for the answer anew. */
    void extend();
  }

  /** A long report may take any time, as long as it goes on by this much within each deadline. */
  private static final int PROGRESS_BYTES = 1 << 20;

  private final Text text;
  private final Line line;

  public Download(Text text, Line line) {
    super((String) null, null, true);
    this.text = text;
    this.line = line;
  }

  @Override
  public void writeTo(OutputStream stream) throws IOException {
    try {
      Writer out = new BufferedWriter(new OutputStreamWriter(new Progress(stream), UTF_8));
      text.writeTo(out);
      out.flush();
    } catch (Throwable e) {
      // HttpCore would send the closing chunk, and half a report would pass for a whole one.
      line.hangUp();
      throw e;
    }
  }

  @Override
  public InputStream getContent() {
    throw new UnsupportedOperationException("a download is only written");
  }

  @Override
  public long getContentLength() {
    return -1;
  }

  @Override
  public boolean isStreaming() {
    return false;
  }

  @Override
  public void close() {}

  private final class Progress extends FilterOutputStream {
    private int sent;

    Progress(OutputStream stream) {
      super(stream);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      out.write(bytes, offset, length);
      sent += length;
      if (sent >= PROGRESS_BYTES) {
        sent = 0;
        line.extend();
      }
    }
  }
}

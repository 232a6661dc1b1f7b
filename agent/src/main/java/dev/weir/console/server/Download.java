package dev.weir.console.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.io.entity.EntityTemplate;

/** Sends a body as it is written, since all of it might not fit in the app's heap. */
final class Download extends FilterOutputStream {
  private static final int UNKNOWN_LENGTH = -1;

  /** A long report may take any time, as long as this much is sent before each deadline. */
  private static final int PROGRESS_BYTES = 1 << 20;

  private final Runnable onProgress;
  private int sent;

  private Download(OutputStream stream, Runnable onProgress) {
    super(stream);
    this.onProgress = onProgress;
  }

  static HttpEntity of(Reply.Body body, Runnable onProgress, Runnable hangUp) {
    return new EntityTemplate(
        UNKNOWN_LENGTH, null, null, stream -> new Download(stream, onProgress).send(body, hangUp));
  }

  private void send(Reply.Body body, Runnable hangUp) throws IOException {
    try {
      Writer text = new BufferedWriter(new OutputStreamWriter(this, UTF_8));
      body.writeTo(text);
      text.flush();
    } catch (Throwable e) {
      // Otherwise HttpCore sends the closing chunk, and half a report looks like a whole one.
      hangUp.run();
      throw e;
    }
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    out.write(bytes, offset, length);
    sent += length;
    if (sent >= PROGRESS_BYTES) {
      sent = 0;
      onProgress.run();
    }
  }
}

package dev.weir.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import org.apache.hc.core5.http.io.entity.AbstractHttpEntity;

/** A body that is sent as it is made, since all of it might not fit in the app's heap. */
final class Download extends AbstractHttpEntity {
  /** Makes the text. */
  interface Text {
    void writeTo(Writer out) throws IOException;
  }

  private final Text text;
  private final Runnable hangUp;

  Download(Text text, Runnable hangUp) {
    super((String) null, null, true);
    this.text = text;
    this.hangUp = hangUp;
  }

  @Override
  public void writeTo(OutputStream stream) throws IOException {
    try {
      Writer out = new BufferedWriter(new OutputStreamWriter(stream, UTF_8));
      text.writeTo(out);
      out.flush();
    } catch (Throwable e) {
      // HttpCore would send the closing chunk, and half a report would pass for a whole one.
      hangUp.run();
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
}

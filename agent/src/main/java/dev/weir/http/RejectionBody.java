package dev.weir.http;

import java.nio.charset.Charset;

/** The text of a rejection, and its content type. Many rejections may share one. */
public final class RejectionBody {
  public final String contentType;
  private final Charset charset;
  private final BodyFormat format;
  private final String text;

  RejectionBody(String contentType, Charset charset, BodyFormat format, String text) {
    this.contentType = contentType;
    this.charset = charset;
    this.format = format;
    this.text = text;
  }

  /** In the charset that its content type names. The array is new, as the app may change it. */
  public byte[] bytes() {
    return text.getBytes(charset);
  }

  /** The same body in ASCII alone, where its format has a way to spell the rest. */
  public String inAscii() {
    return format.toAscii(text);
  }
}

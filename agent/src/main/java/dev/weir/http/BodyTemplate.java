package dev.weir.http;

import dev.weir.engine.Decision;
import dev.weir.rule.settings.ResponseSpec;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The body of one rule's rejections, with all filled in but the figures that differ among them. */
final class BodyTemplate {
  private static final String JSON = "{\"code\":20005,\"message\":\"{{message}}\"}";
  private static final String PAGE =
      "<!DOCTYPE html>\n<html><head><meta charset=\"utf-8\"/>"
          + "<meta name=\"viewport\" content=\"width=device-width\"/>"
          + "<title>{{message}}</title></head><body><p>{{message}}</p></body></html>\n";
  private static final Pattern PLACEHOLDER =
      Pattern.compile("\\{\\{ *(message|retry-after|limit|rule) *}}");
  private static final Pattern CHARSET =
      Pattern.compile(";\\s*charset=\"?([\\w.:-]+)", Pattern.CASE_INSENSITIVE);

  /**
   * A flood asks for the same template again and again. Rules that share a place push each other
   * out, and threads need no lock, as a template never changes.
   */
  private static final @Nullable BodyTemplate[] RECENT = new BodyTemplate[256];

  private final ResponseSpec spec;
  private final String ruleId;
  private final String message;
  private final boolean forBrowser;

  private final String contentType;
  private final Charset charset;
  private final BodyFormat format;

  /** The placeholders that are left, and the texts before, between and after them. */
  private final List<String> figures = new ArrayList<>();

  private final List<String> texts = new ArrayList<>();

  /** Null if there are figures to fill in. */
  private final @Nullable RejectionBody whole;

  private BodyTemplate(ResponseSpec spec, String ruleId, String message, boolean forBrowser) {
    this.spec = spec;
    this.ruleId = ruleId;
    this.message = message;
    this.forBrowser = forBrowser;
    String type = spec.contentType;
    String template = spec.body;
    if (type == null) {
      boolean html = template == null ? forBrowser : template.trim().startsWith("<");
      type = html ? "text/html" : "application/json";
    }
    Matcher named = CHARSET.matcher(type);
    boolean namesCharset = named.find();
    this.contentType = namesCharset ? type : type + ";charset=UTF-8";
    this.charset = namesCharset ? Charset.forName(named.group(1)) : StandardCharsets.UTF_8;
    this.format = BodyFormat.of(type);
    if (template == null) {
      template = format == BodyFormat.MARKUP ? PAGE : JSON;
    }
    // Weir's own JSON stays JSON under any label, such as the text/plain of old upload forms.
    split(template, template.equals(JSON) ? BodyFormat.JSON : format);
    this.whole = figures.isEmpty() ? bodyOf(texts.get(0)) : null;
  }

  /** The body of this rejection, for a client that has sent this {@code Accept} header. */
  static RejectionBody fill(Decision decision, @Nullable String accept) {
    ResponseSpec spec = decision.rule().response;
    boolean forBrowser =
        spec.contentType == null && spec.body == null && Accept.prefersHtml(accept);
    return of(spec, decision.rule().id(), decision.message(), forBrowser).withFigures(decision);
  }

  private static BodyTemplate of(
      ResponseSpec spec, String ruleId, String message, boolean forBrowser) {
    int place = Math.floorMod(2 * ruleId.hashCode() + (forBrowser ? 1 : 0), RECENT.length);
    BodyTemplate template = RECENT[place];
    if (template == null || !template.isOf(spec, ruleId, message, forBrowser)) {
      template = new BodyTemplate(spec, ruleId, message, forBrowser);
      RECENT[place] = template;
    }
    return template;
  }

  private boolean isOf(ResponseSpec spec, String ruleId, String message, boolean forBrowser) {
    return this.spec == spec
        && this.ruleId.equals(ruleId)
        && this.message.equals(message)
        && this.forBrowser == forBrowser;
  }

  /** One pass, so that a value which looks like a placeholder stays as it is. */
  private void split(String template, BodyFormat escaping) {
    StringBuilder text = new StringBuilder();
    int done = 0;
    for (Matcher found = PLACEHOLDER.matcher(template); found.find(); done = found.end()) {
      text.append(template, done, found.start());
      String placeholder = found.group(1);
      if (placeholder.equals("message")) {
        text.append(escaping.escape(message));
      } else if (placeholder.equals("rule")) {
        text.append(escaping.escape(ruleId));
      } else {
        texts.add(text.toString());
        text.setLength(0);
        figures.add(placeholder);
      }
    }
    texts.add(text.append(template, done, template.length()).toString());
  }

  private RejectionBody withFigures(Decision decision) {
    if (whole != null) {
      return whole;
    }
    StringBuilder text = new StringBuilder(texts.get(0));
    for (int i = 0; i < figures.size(); i++) {
      text.append(figures.get(i).equals("limit") ? decision.limit() : decision.retryAfterSeconds());
      text.append(texts.get(i + 1));
    }
    return bodyOf(text.toString());
  }

  private RejectionBody bodyOf(String text) {
    return new RejectionBody(contentType, charset, format, text);
  }
}

package dev.weir.console;

import static dev.weir.console.Json.object;

import dev.weir.config.DynamicRules.Entry;
import dev.weir.config.DynamicRules.StaleTagException;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The routes that list and change the dynamic entries. */
final class DynamicApi {
  private final Subject weir;

  DynamicApi(Subject weir) {
    this.weir = weir;
  }

  void addTo(Routes routes) {
    routes.read(
        "GET",
        "/api/dynamic",
        (request, role) -> Reply.json(Json.each(weir.dynamic.list(), this::view)));
    routes.read(
        "GET",
        Routes.ENTRY,
        (request, role) ->
            reply(
                fresh(field(request))
                    .orElseThrow(() -> new Refusal(404, "there is no such entry"))));
    routes.change("PUT", Routes.ENTRY, (request, role) -> change(request, request.body()));
    routes.change("DELETE", Routes.ENTRY, (request, role) -> change(request, null));
  }

  /** One at a time, so that the history has each change's true "before". */
  private synchronized Reply change(Request request, @Nullable String value) throws IOException {
    String field = field(request);
    Optional<Entry> old = fresh(field);
    String before = old.map(this::shown).orElse(null);
    try {
      String tag = expectedTag(request, old);
      Entry entry = value == null ? null : weir.dynamic.put(field, value, tag);
      if (entry == null) {
        weir.dynamic.delete(field, tag);
      }
      if (entry != null) {
        weir.record("put", field, before, shown(entry));
      } else if (before != null) {
        weir.record("delete", field, before, null);
      }
      return entry == null ? Reply.ok() : reply(entry);
    } catch (IllegalArgumentException e) {
      throw new Refusal(400, String.valueOf(e.getMessage()));
    } catch (StaleTagException e) {
      throw new Refusal(412, String.valueOf(e.getMessage()));
    }
  }

  private static @Nullable String expectedTag(Request request, Optional<Entry> current)
      throws StaleTagException {
    if ("*".equals(request.header("If-None-Match")) && current.isPresent()) {
      throw new Refusal(412, "the entry exists already; change that one, or delete it first");
    }
    String ifMatch = request.header("If-Match");
    if (ifMatch == null) {
      return null;
    }
    // The store compares once more as it writes, in case another JVM comes between.
    return current
        .map(Entry::tag)
        .filter(tag -> ifMatch.equals("*") || ifMatch.contains(tag))
        .orElseThrow(StaleTagException::new);
  }

  private Optional<Entry> fresh(String field) {
    weir.dynamic.refresh();
    return weir.dynamic.list().stream().filter(entry -> entry.field().equals(field)).findAny();
  }

  private static String field(Request request) {
    if (request.hasParameters()) {
      throw new Refusal(400, "this route takes no query; write %3F for a ? in a field");
    }
    return request.path().substring(Routes.ENTRY.length());
  }

  private Reply reply(Entry entry) {
    return Reply.json(view(entry)).with("ETag", etag(entry));
  }

  private Json view(Entry entry) {
    return object("field", entry.field())
        .and("value", shown(entry))
        .and("etag", etag(entry))
        .and("problem", entry.problem())
        .and("expired", entry.expired());
  }

  private String shown(Entry entry) {
    boolean inForce = entry.problem() == null && !entry.expired();
    return EntryText.shown(entry.field(), entry.value(), inForce, weir.rules());
  }

  private static String etag(Entry entry) {
    return '"' + entry.tag() + '"';
  }
}

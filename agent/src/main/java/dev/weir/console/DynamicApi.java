package dev.weir.console;

import static dev.weir.console.server.Json.object;

import dev.weir.config.dynamic.DynamicRules;
import dev.weir.config.dynamic.DynamicRules.Entry;
import dev.weir.config.dynamic.DynamicRules.StaleTagException;
import dev.weir.console.server.Json;
import dev.weir.console.server.Refusal;
import dev.weir.console.server.Reply;
import dev.weir.console.server.Request;
import dev.weir.console.server.Routes;
import dev.weir.edit.Editor;
import dev.weir.edit.EntryWords;
import dev.weir.edit.Intent;
import dev.weir.edit.Plan;
import dev.weir.fleet.Change;
import java.io.IOException;
import java.time.ZoneId;
import java.util.Collections;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The routes that list and change the dynamic entries, preview an edit, and give the history. */
final class DynamicApi {
  private static final String STALE =
      "Nothing was saved, as something has changed since the preview. Read it again, then save.";

  private final RunningWeir weir;

  DynamicApi(RunningWeir weir) {
    this.weir = weir;
  }

  void addTo(Routes routes) {
    routes.read("GET", "/api/dynamic", (request, role) -> list());
    routes.read("GET", Routes.ENTRY, (request, role) -> one(request));
    routes.change("PUT", Routes.ENTRY, (request, role) -> change(request, request.body));
    routes.change("DELETE", Routes.ENTRY, (request, role) -> change(request, null));
    routes.read("GET", "/api/history", (request, role) -> history());
    // Not for viewers, who could preview a change of key and so unmask a rule's overrides.
    routes.change("POST", "/api/edits/preview", (request, role) -> preview(request));
    routes.change("POST", "/api/edits", (request, role) -> save(intent(request)));
  }

  private Reply list() {
    return Reply.json(Json.each(weir.dynamic.list(), this::view));
  }

  private Reply one(Request request) {
    return reply(
        fresh(field(request)).orElseThrow(() -> new Refusal(404, "there is no such entry")));
  }

  private Reply history() throws IOException {
    return Reply.json(Json.each(weir.fleet.history(), this::view));
  }

  private Reply change(Request request, @Nullable String value) throws IOException {
    String field = field(request);
    try {
      Entry entry = write(field, value, expectedTag(request, fresh(field)));
      return entry == null ? Reply.json(object("ok", true)) : reply(entry);
    } catch (StaleTagException e) {
      throw new Refusal(412, String.valueOf(e.getMessage()));
    }
  }

  /** Sets an entry, or deletes it. One at a time, so that the history has the true "before". */
  private synchronized @Nullable Entry write(
      String field, @Nullable String value, @Nullable String tag)
      throws IOException, StaleTagException {
    String before = listed(field).map(this::shown).orElse(null);
    if (value == null) {
      weir.dynamic.delete(field, tag);
      if (before != null) {
        weir.record("delete", field, before, null);
      }
      return null;
    }
    try {
      Entry entry = weir.dynamic.put(field, value, tag);
      weir.record("put", field, before, shown(entry));
      return entry;
    } catch (IllegalArgumentException e) {
      throw new Refusal(400, String.valueOf(e.getMessage()));
    }
  }

  private static @Nullable String expectedTag(Request request, Optional<Entry> current)
      throws StaleTagException {
    if ("*".equals(request.header("If-None-Match")) && current.isPresent()) {
      throw new Refusal(412, "the entry exists already; change that one, or delete it first");
    }
    String ifMatch = request.header("If-Match");
    if (ifMatch == null) {
      return "*".equals(request.header("If-None-Match")) ? DynamicRules.NO_ENTRY : null;
    }
    // The store compares once more as it writes, in case another JVM comes between.
    return current
        .map(Entry::tag)
        .filter(tag -> ifMatch.equals("*") || ifMatch.contains(tag))
        .orElseThrow(StaleTagException::new);
  }

  private Optional<Entry> fresh(String field) {
    weir.dynamic.refresh();
    return listed(field);
  }

  private Optional<Entry> listed(String field) {
    return weir.dynamic.list().stream().filter(entry -> entry.field().equals(field)).findAny();
  }

  private static String field(Request request) {
    if (request.hasParameters()) {
      throw new Refusal(400, "this route takes no query; write %3F for a ? in a field");
    }
    return request.path.substring(Routes.ENTRY.length());
  }

  private Reply reply(Entry entry) {
    return Reply.json(view(entry)).with("ETag", etag(entry));
  }

  private Json view(Entry entry) {
    String value = shown(entry);
    return object("field", entry.field())
        .and("value", value)
        .and("etag", etag(entry))
        .and("problem", entry.problem)
        .and("expired", entry.expired)
        .and("subject", EntryWords.subject(entry.field()))
        .and("summary", EntryWords.differences(entry.field(), null, value, zone()));
  }

  private Json view(Change change) {
    boolean ofEntry = !change.action.equals("unblock");
    String freed =
        change.before == null ? "Every key" : change.before.isEmpty() ? "Everyone" : change.before;
    return object("time", Json.time(change.time))
        .and("node", change.node)
        .and("action", change.action)
        .and("field", change.field)
        .and("before", change.before)
        .and("after", change.after)
        .and("subject", ofEntry ? EntryWords.subject(change.field) : change.field)
        .and(
            "summary",
            ofEntry
                ? EntryWords.differences(change.field, change.before, change.after, zone())
                : Collections.singletonList(freed));
  }

  private ZoneId zone() {
    return weir.rules().config.timezone;
  }

  private String shown(Entry entry) {
    return EntryText.shown(entry.field(), entry.value, entry.inForce(), weir.rules());
  }

  private static String etag(Entry entry) {
    return '"' + entry.tag() + '"';
  }

  private Reply preview(Request request) {
    return Reply.json(freshEditor().plan(intent(request)).answer());
  }

  private Reply save(Intent intent) throws IOException {
    Plan plan = freshEditor().plan(intent);
    if (!intent.hasSeen(plan)) {
      throw new Refusal(412, STALE);
    }
    String obstacle = plan.obstacle();
    if (obstacle != null) {
      throw new Refusal(400, obstacle);
    }
    try {
      write(plan.field(), plan.value(), plan.expectedTag());
    } catch (StaleTagException e) {
      throw new Refusal(412, STALE);
    }
    String saved = weir.dynamic.refresh() ? "Saved. " : "Saved, but not read back. In this JVM: ";
    return Reply.json(
        object("field", plan.field()).and("in_force", saved + editor().inForce(plan.field())));
  }

  private Editor freshEditor() {
    if (!weir.dynamic.refresh()) {
      throw new Refusal(503, "The dynamic entries cannot be read, so nothing can be changed now.");
    }
    return editor();
  }

  private Editor editor() {
    return new Editor(
        weir.dynamic, weir.fleet.endpoints(), weir.fleet.roster(), weir.atStart.blockLog.enabled);
  }

  private static Intent intent(Request request) {
    try {
      return Intent.parse(request.body);
    } catch (IllegalArgumentException e) {
      throw new Refusal(400, String.valueOf(e.getMessage()));
    }
  }
}

package dev.weir.console;

import static dev.weir.console.server.Json.object;

import dev.weir.config.dynamic.DynamicRules.StaleTagException;
import dev.weir.console.server.Refusal;
import dev.weir.console.server.Reply;
import dev.weir.console.server.Request;
import dev.weir.console.server.Routes;
import dev.weir.edit.Editor;
import dev.weir.edit.Intent;
import dev.weir.edit.Plan;
import java.io.IOException;

/** The routes that say what an edit would do, and then do exactly that. */
final class EditsApi {
  private static final String STALE =
      "Nothing was saved, as something has changed since the preview. Read it again, then save.";

  private final Subject weir;
  private final DynamicApi entries;

  EditsApi(Subject weir, DynamicApi entries) {
    this.weir = weir;
    this.entries = entries;
  }

  void addTo(Routes routes) {
    // Not for viewers, who could lift the key that keeps an entry's overrides masked.
    routes.change(
        "POST",
        "/api/edits/preview",
        (request, role) -> Reply.json(fresh().plan(intent(request)).answer()));
    routes.change("POST", "/api/edits", (request, role) -> save(intent(request)));
  }

  private Reply save(Intent intent) throws IOException {
    Plan plan = fresh().plan(intent);
    if (!intent.hasSeen(plan)) {
      throw new Refusal(412, STALE);
    }
    String obstacle = plan.obstacle();
    if (obstacle != null) {
      throw new Refusal(400, obstacle);
    }
    try {
      entries.write(plan.field(), plan.value(), plan.expectedTag());
    } catch (StaleTagException e) {
      throw new Refusal(412, STALE);
    }
    String saved = weir.dynamic.refresh() ? "Saved. " : "Saved, but not read back. In this JVM: ";
    return Reply.json(
        object("field", plan.field()).and("in_force", saved + editor().inForce(plan.field())));
  }

  private Editor fresh() {
    if (!weir.dynamic.refresh()) {
      throw new Refusal(503, "The dynamic entries cannot be read, so nothing can be changed now.");
    }
    return editor();
  }

  private Editor editor() {
    return new Editor(
        weir.dynamic,
        weir.fleet.endpoints(),
        weir.fleet.roster(),
        Coverage::byCall,
        weir.atStart.blockLog().enabled());
  }

  private static Intent intent(Request request) {
    try {
      return Intent.parse(request.body());
    } catch (IllegalArgumentException e) {
      throw new Refusal(400, String.valueOf(e.getMessage()));
    }
  }
}

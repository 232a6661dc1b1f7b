package dev.weir.console;

import static dev.weir.console.server.Json.each;
import static dev.weir.console.server.Json.object;

import dev.weir.base.Durations;
import dev.weir.blocked.ClientQuery;
import dev.weir.blocked.Findings;
import dev.weir.console.server.Json;
import dev.weir.console.server.Refusal;
import dev.weir.console.server.Reply;
import dev.weir.console.server.Request;
import dev.weir.console.server.Routes;
import dev.weir.fleet.ThisJvm;
import dev.weir.rule.Rule;
import dev.weir.rule.settings.StoreSettings;
import dev.weir.store.Charge;
import java.util.Collection;
import java.util.List;

/** The routes that read and clear a key's counts. */
final class CountersApi {
  private final RunningWeir weir;

  CountersApi(RunningWeir weir) {
    this.weir = weir;
  }

  void addTo(Routes routes) {
    routes.read("GET", "/api/counters", (request, role) -> left(request));
    routes.change("DELETE", "/api/counters", (request, role) -> unblock(request));
  }

  private Reply left(Request request) {
    request.takes("rule", "key");
    Rule rule = rule(request);
    Collection<String> covered = BlockedApi.endpoints(weir).apply(rule);
    List<Charge> left = weir.counters.left(rule.id(), key(request, rule), covered);
    return Reply.json(each(left, charge -> count(rule, charge)));
  }

  private static Json count(Rule rule, Charge charge) {
    boolean here = rule.storeType == StoreSettings.Type.MEMORY || charge.answer().fellBack();
    return object("rule", charge.quota.counter.ruleId)
        .and("key", charge.key)
        .and("route", charge.quota.counter.route)
        .and("limit", charge.quota.shownRate)
        .and("remaining", charge.answer().remaining)
        .and("retry_after", Durations.secondsRoundedUp(charge.answer().waitMillis))
        .and("reset", Json.time(charge.answer().resetAt))
        .and("banned", charge.answer().banned)
        .and("node", here ? new ThisJvm().id() : null);
  }

  private Reply unblock(Request request) {
    request.takes("rule", "key", "user", "ip");
    Rule rule = rule(request);
    String key = request.has("key") ? key(request, rule) : null;
    ClientQuery client =
        key == null
            ? ClientQuery.anyoneUnder(rule.id())
            : BlockedApi.client(request, rule.id(), key);
    Findings after = weir.blockedNow.unblock(rule, client, BlockedApi.endpoints(weir));
    weir.record("unblock", rule.id(), key == null ? null : rule.keyFormat.shown(key), null);
    boolean held = !after.holds().isEmpty();
    Boolean freed = (!held && !after.unseen().isEmpty()) ? null : Boolean.valueOf(!held);
    return Reply.json(BlockedApi.json(after).and("ok", true).and("freed", freed));
  }

  /** Empty for the quota that callers share. */
  private static String key(Request request, Rule rule) {
    return rule.keyParts().isEmpty() || (request.has("key") && request.parameter("key") == null)
        ? ""
        : request.required("key");
  }

  private Rule rule(Request request) {
    return EntryText.rule(weir.rules(), request.required("rule"))
        .orElseThrow(
            () -> new Refusal(404, "no rule has this id; if it was deleted, it blocks nobody"));
  }
}

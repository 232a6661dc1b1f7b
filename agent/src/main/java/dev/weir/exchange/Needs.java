package dev.weir.exchange;

import dev.weir.rule.Mode;
import dev.weir.rule.Rule;
import dev.weir.rule.RuleSources;
import dev.weir.rule.snapshot.Routed;
import dev.weir.rule.snapshot.Snapshot;
import dev.weir.rule.snapshot.Stage;
import dev.weir.rule.snapshot.TrialRequest;
import dev.weir.rule.source.At;
import dev.weir.rule.source.Identity;
import dev.weir.rule.source.ValueSource;
import dev.weir.rule.source.ValueSource.Kind;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the rules in force will read of a request that a server must first wait for. */
final class Needs {
  final Snapshot rules;
  private final Reading body;
  private final Reading form;
  private final Reading user;
  private final Reading session;
  private final Reading costInAttribute;

  Needs(Snapshot rules) {
    this.rules = rules;
    boolean overload = rules.overload.mode != Mode.OFF;
    Identity identity = rules.identity();
    // An exempt user is looked for under any rule that is checked at the handler.
    boolean exemptsByBody =
        !rules.config.exempt.users.isEmpty()
            && identity.user.stream().anyMatch(ValueSource::readsBody);
    this.body =
        new Reading(
            rule -> rule.sources.readBody || (exemptsByBody && rule.at == At.HANDLER),
            rules.overload.readsBody || (exemptsByBody && overload));
    // So is the user for the block log.
    this.user = new Reading(rule -> rule.at == At.HANDLER, overload);
    RuleSources ofOverload = rules.overload.rule.sources;
    this.form =
        new Reading(
            rule -> rule.sources.include(Kind.PARAM), overload && ofOverload.include(Kind.PARAM));
    boolean userInSession =
        identity.user.stream().anyMatch(source -> source.kind == Kind.SESSION_ATTRIBUTE);
    this.session =
        new Reading(
            rule ->
                rule.sources.include(Kind.SESSION_ID) || (userInSession && rule.at == At.HANDLER),
            overload && (userInSession || ofOverload.include(Kind.SESSION_ID)));
    this.costInAttribute =
        new Reading(
            rule ->
                rule.spec.target.coversRequests()
                    && rule.cost.after != null
                    && rule.cost.after.kind == Kind.ATTRIBUTE,
            false);
  }

  /** Whether the request, as far as it has been routed, meets a rule that could refuse it. */
  boolean isLimited(Routed request) {
    return rules.enabled
        && rulesMet(request, request.endpoint()).stream().anyMatch(rule -> !rule.shadow);
  }

  private List<Rule> rulesMet(Routed request, @Nullable String endpoint) {
    return new TrialRequest(request.verb(), request.path(), endpoint, request.declaredPath())
        .meets(rules);
  }

  boolean anyBody() {
    return body.isEverNeeded() || form.isEverNeeded();
  }

  boolean form(Routed request, Stage stage) {
    return form.isNeeded(request, stage);
  }

  boolean session(Routed request, Stage stage) {
    return session.isNeeded(request, stage);
  }

  boolean body(Routed request, Stage stage) {
    return body.isNeeded(request, stage);
  }

  boolean user(Routed request, Stage stage) {
    return stage != Stage.ENTRY && user.isNeeded(request, stage);
  }

  /** Whether a rule reads the request's cost where the app may put it after its answer. */
  boolean costAfterAnswer(Routed request) {
    return costInAttribute.isNeeded(request, Stage.HANDLER);
  }

  private final class Reading {
    private final Predicate<Rule> reads;
    private final boolean byAnyRule;

    /** Nothing at a request's handler tells which methods it will call. */
    private final boolean atEveryHandler;

    Reading(Predicate<Rule> reads, boolean forOverload) {
      this.reads = reads;
      this.byAnyRule =
          rules.enabled
              && rules.rules().stream().filter(rule -> rule.mode() != Mode.OFF).anyMatch(reads);
      this.atEveryHandler = forOverload || rules.methodRules().stream().anyMatch(reads);
    }

    boolean isEverNeeded() {
      return byAnyRule || atEveryHandler;
    }

    boolean isNeeded(Routed request, Stage stage) {
      boolean atEntry = stage == Stage.ENTRY;
      if (atEveryHandler && !atEntry) {
        return true;
      } else if (!byAnyRule) {
        return false;
      }
      for (Rule rule : rulesMet(request, atEntry ? null : request.endpoint())) {
        if (reads.test(rule) && (!atEntry || rule.at == At.ENTRY)) {
          return true;
        }
      }
      return false;
    }
  }
}

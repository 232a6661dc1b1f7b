package dev.weir.rule;

import dev.weir.limit.Algorithm;
import dev.weir.limit.Rate;
import dev.weir.limit.Window;
import dev.weir.rule.pattern.Target;
import dev.weir.rule.settings.OnFailure;
import dev.weir.rule.settings.ResponseSpec;
import dev.weir.rule.settings.StoreSettings;
import dev.weir.rule.source.At;
import dev.weir.rule.source.KeyFormat;
import dev.weir.rule.source.ValueSource;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A rule in force: every default filled in, and everything that depends on it alone worked out. */
public final class Rule {
  public static final String DEFAULT_MESSAGE = "Too many requests, please try again later";

  public final RuleSpec spec;

  /** Empty for an unlimited rule. */
  public final List<Rate> rates;

  public final Algorithm algorithm;
  public final List<ValueSource> by;
  public final KeyFormat keyFormat;
  public final Tiers tierIndex;
  public final At at;
  public final boolean shadow;
  public final boolean always;

  /** Whether a call that lacks part of the key is skipped, not counted by address. */
  public final boolean skipsMissingKey;

  /** The most calls in flight for each key, or 0 for any number. */
  public final int concurrency;

  public final long banMillis;
  public final long waitMillis;

  /** Whether its counts stay in this JVM whatever the store. */
  public final boolean local;

  /** Null where the store's own setting holds. */
  public final @Nullable OnFailure onFailure;

  /** Where its counts are kept. */
  public final StoreSettings.Type storeType;

  public final When countWhen;
  public final When resetWhen;
  public final boolean countsByOutcome;

  /** Whether the rule must hear of its calls' ends. */
  public final boolean needsOutcome;

  /** The rule's response merged over the top-level one. */
  public final ResponseSpec response;

  private final ZoneId zone;
  private final ConcurrentMap<String, Binding> bindings = new ConcurrentHashMap<>();

  public Rule(RuleSpec spec, Config config) {
    this(spec, config, spec.get(Field.OVERRIDES, Collections.emptyList()));
  }

  /** Only for reading its fields. Its overrides have no index, which can take megabytes. */
  public static Rule toRead(RuleSpec spec, Config config) {
    return new Rule(spec, config, Collections.emptyList());
  }

  private Rule(RuleSpec spec, Config config, List<Tier> indexed) {
    this.spec = spec;
    boolean interval = spec.has(Field.INTERVAL);
    this.rates =
        interval
            ? Collections.singletonList(
                new Rate(1, new Window(spec.get(Field.INTERVAL, Duration.ZERO).toMillis())))
            : spec.get(Field.LIMIT, Collections.emptyList());
    this.algorithm =
        spec.get(
            Field.ALGORITHM,
            interval || spec.has(Field.WAIT) ? Algorithm.SLIDING_WINDOW : Algorithm.FIXED_WINDOW);
    boolean method = spec.target.kind == Target.Kind.METHOD;
    this.by =
        spec.get(Field.BY, Collections.singletonList(method ? ValueSource.ROUTE : ValueSource.IP));
    this.keyFormat = new KeyFormat(by, spec.get(Field.KEY_IGNORE_CASE, false), config.identity);
    this.tierIndex = new Tiers(indexed, keyFormat);
    boolean early =
        spec.target.kind == Target.Kind.URI && by.stream().noneMatch(ValueSource::needsHandler);
    this.at = spec.get(Field.AT, early ? At.ENTRY : At.HANDLER);
    this.shadow = mode() == Mode.SHADOW;
    this.always = spec.get(Field.ALWAYS, false);
    this.skipsMissingKey = spec.get(Field.IF_MISSING, IfMissing.IP) == IfMissing.SKIP;
    this.concurrency = spec.get(Field.CONCURRENCY, 0);
    this.banMillis = spec.get(Field.BAN, Duration.ZERO).toMillis();
    this.waitMillis = spec.get(Field.WAIT, Duration.ZERO).toMillis();
    this.local = spec.has(Field.STORE);
    this.onFailure =
        spec.has(Field.ON_FAILURE) ? spec.get(Field.ON_FAILURE, OnFailure.ALLOW) : null;
    this.storeType = local ? StoreSettings.Type.MEMORY : config.store.type;
    this.countWhen = spec.get(Field.COUNT_WHEN, When.NOTHING);
    this.resetWhen = spec.get(Field.RESET_WHEN, When.NOTHING);
    this.countsByOutcome = !countWhen.isEmpty();
    this.needsOutcome = concurrency > 0 || countsByOutcome || !resetWhen.isEmpty();
    this.response = spec.get(Field.RESPONSE, ResponseSpec.UNSET).over(config.response);
    this.zone = config.timezone;
  }

  public String id() {
    return spec.id;
  }

  /** How many calls of its own rate may pass at one moment. */
  public long burst(Rate rate) {
    return spec.get(Field.BURST, rate.count);
  }

  /** The parts of {@link #by} that differ between callers. */
  public List<ValueSource> keyParts() {
    return keyFormat.parts;
  }

  public List<Tier> tiers() {
    return spec.get(Field.OVERRIDES, Collections.emptyList());
  }

  /** A tier's keys with those that may be secrets replaced by their digests. */
  public List<String> shownKeys(Tier tier) {
    UnaryOperator<String> shown = tier.rekeyed ? keyFormat::masked : keyFormat::shown;
    return tier.keysAs(shown);
  }

  public Mode mode() {
    return spec.get(Field.MODE, Mode.ENFORCE);
  }

  /** Whether all it asks of any call is one enforced permit, at once and for good. */
  public boolean plain() {
    return rates.size() == 1
        && banMillis == 0
        && tierIndex.isEmpty()
        && !shadow
        && !needsOutcome
        && waitMillis == 0;
  }

  public String message() {
    return spec.get(Field.MESSAGE, DEFAULT_MESSAGE);
  }

  /** Whether it takes part in precedence, so that a wider rule gives way to it. */
  public boolean displaces() {
    return !shadow && !always;
  }

  /** Whether it has a rate for anyone, as a rule with only {@code concurrency} does not. */
  public boolean counts() {
    return !rates.isEmpty() || !tiers().isEmpty();
  }

  public boolean isUriAtHandler() {
    return at == At.HANDLER && spec.target.kind == Target.Kind.URI;
  }

  boolean keyedBy(ValueSource.Kind kind) {
    return by.stream().anyMatch(part -> part.kind == kind);
  }

  /** This rule on one route. Routes are patterns and endpoint names, so there are only so many. */
  public Binding on(String route) {
    Binding binding = bindings.get(route);
    return binding != null ? binding : bindings.computeIfAbsent(route, this::bind);
  }

  /** This rule on each route that it has met or is written on; for a name rule, on these too. */
  public List<Binding> bindings(Collection<String> endpoints) {
    if (spec.target.kind == Target.Kind.URI) {
      spec.target.patterns.forEach(pattern -> on(pattern.canonical()));
    } else if (spec.target.kind != Target.Kind.METHOD) {
      endpoints.forEach(this::on);
    }
    return bindings.isEmpty()
        ? Collections.singletonList(bind(id()))
        : new ArrayList<>(bindings.values());
  }

  /** The routes on which it has applied. */
  public Set<String> routesMet() {
    return bindings.keySet();
  }

  private Binding bind(String route) {
    boolean shared = spec.get(Field.SHARED, false) || keyedBy(ValueSource.Kind.GLOBAL);
    return new Binding(this, shared ? "" : route, zone);
  }
}

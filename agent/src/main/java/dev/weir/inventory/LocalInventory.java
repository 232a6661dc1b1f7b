package dev.weir.inventory;

import dev.weir.base.Clock;
import dev.weir.base.Health;
import dev.weir.rule.EndpointNames;
import dev.weir.rule.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * This JVM's inventory: the endpoints that its applications declare, and any other that has been
 * called. They are named when they are asked for, by the resolver that the checkpoints use.
 */
public final class LocalInventory implements Inventory {
  private final Supplier<Snapshot> rules;
  private final EndpointNamer names;
  private final List<EndpointSource> sources = new CopyOnWriteArrayList<>();

  /** Null unless calls are timed. */
  public final @Nullable Traffic traffic;

  private final UnmatchedRules unmatched;
  private List<DeclaredEndpoint> lastScan = Collections.emptyList();

  public LocalInventory(
      Supplier<Snapshot> rules, EndpointNamer names, boolean timed, Health health) {
    this.rules = rules;
    this.names = names;
    this.traffic = timed ? new Traffic(health) : null;
    this.unmatched = new UnmatchedRules(health);
  }

  public void add(EndpointSource source) {
    sources.add(source);
  }

  /** Reads the applications that are new or have changed. Call from one thread only. */
  public void scan(Clock clock) {
    sources.forEach(source -> source.scan(clock.millis()));
    List<DeclaredEndpoint> declared = declared();
    if (!declared.equals(lastScan)) {
      Set<String> classes =
          declared.stream().map(each -> each.className).collect(Collectors.toSet());
      lastScan.stream().filter(each -> !classes.contains(each.className)).forEach(this::forget);
    }
    lastScan = declared;
  }

  /** Warns of rules that match no endpoint. Call from one thread only. */
  public void reviewRules(Clock clock) {
    if (sources.stream().allMatch(EndpointSource::complete)) {
      Snapshot snapshot = rules.get();
      Set<String> known = new HashSet<>(snapshot.endpointsMet());
      endpoints().forEach(endpoint -> known.add(endpoint.name));
      Set<String> contextPaths = new TreeSet<>();
      sources.forEach(source -> contextPaths.addAll(source.contextPaths()));
      unmatched.review(snapshot, known, contextPaths, clock.millis());
    }
  }

  @Override
  public List<Endpoint> endpoints() {
    Snapshot snapshot = rules.get();
    Map<String, Endpoint> byName = new TreeMap<>();
    for (DeclaredEndpoint declared : declared()) {
      Endpoint endpoint = named(snapshot, declared);
      byName.merge(endpoint.name, endpoint, Endpoint::merge);
    }
    if (traffic != null) {
      traffic.forEach(
          (called, latency) -> {
            Endpoint bare = named(snapshot, called);
            Endpoint known = byName.getOrDefault(bare.name, bare);
            byName.put(bare.name, known.merge(known.with(latency)));
          });
    }
    return new ArrayList<>(byName.values());
  }

  private List<DeclaredEndpoint> declared() {
    List<DeclaredEndpoint> declared = new ArrayList<>();
    sources.forEach(source -> declared.addAll(source.declared()));
    return declared;
  }

  private void forget(DeclaredEndpoint gone) {
    names.forget();
    if (traffic != null) {
      traffic.forget(gone);
    }
  }

  private Endpoint named(Snapshot snapshot, DeclaredEndpoint declared) {
    String name = names.name(snapshot, declared.className, declared.method);
    boolean route = name.startsWith(EndpointNames.ROUTES + ".");
    return new Endpoint(
        name,
        route ? EndpointNames.ROUTES : snapshot.names().moduleOf(declared.className),
        declared.kind,
        declared.verbs,
        declared.uris);
  }
}

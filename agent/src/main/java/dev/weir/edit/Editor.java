package dev.weir.edit;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toList;

import dev.weir.config.dynamic.DynamicRules;
import dev.weir.config.dynamic.DynamicRules.Entry;
import dev.weir.config.dynamic.DynamicText;
import dev.weir.fleet.NodeReport;
import dev.weir.fleet.Roster;
import dev.weir.inventory.Endpoint;
import dev.weir.rule.Rule;
import dev.weir.rule.snapshot.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Plans edits against the rules, entries and fleet of one moment. It writes nothing. */
public final class Editor {
  final DynamicRules dynamic;
  final Snapshot rules;
  final List<Endpoint> endpoints;
  final List<NodeReport> nodes;
  final BiFunction<Snapshot, Endpoint, Map<String, List<Rule>>> coverage;
  final boolean fileKeepsLog;
  final boolean standalone;
  final List<Entry> entries;

  /**
   * @param coverage gives the rules that each way to call an endpoint meets
   */
  public Editor(
      DynamicRules dynamic,
      List<Endpoint> endpoints,
      Roster roster,
      BiFunction<Snapshot, Endpoint, Map<String, List<Rule>>> coverage,
      boolean fileKeepsLog) {
    this.dynamic = dynamic;
    this.entries = dynamic.list();
    // A copy, since the rules in force would remember the made-up calls that are tried on them.
    this.rules = preview("", null);
    this.endpoints = endpoints;
    this.nodes = roster.reports(member -> !member.gone() && !member.report().unprotected());
    this.standalone = roster.standalone();
    this.coverage = coverage;
    this.fileKeepsLog = fileKeepsLog;
  }

  public Plan plan(Intent intent) {
    Plan plan = new Plan();
    try {
      Switch toggle = Switch.at(intent.entry);
      if (toggle != null) {
        toggle.plan(this, intent, plan);
      } else {
        new RuleEdit(this, intent, plan).plan();
      }
    } catch (Mistake mistake) {
      plan.mistake = mistake;
    }
    return plan;
  }

  /** What is in force of what an entry's field stands for. */
  public String inForce(String field) {
    Switch toggle = Switch.at(field);
    if (toggle != null) {
      return toggle.sentence(this);
    }
    String id = DynamicText.ruleId(field);
    if (id.isEmpty()) {
      return "The entry " + field + (entry(field) == null ? " is gone." : " is there.");
    }
    Entry entry = entry(field);
    StringBuilder told = new StringBuilder(id + ": " + RuleWords.sentence(rule(rules, id)));
    if (entry != null && entry.inForce() && Lasts.ends(entry)) {
      told.append(' ').append(Lasts.until(entry, rules)).append('.');
    }
    Cautions.ofFleet(this, entry == null ? null : entry.value())
        .forEach(caution -> told.append(' ').append(caution));
    return told.toString();
  }

  /** With limiting on, since an edit that is made while it is off has its effect later. */
  Snapshot preview(String field, @Nullable String value) {
    return dynamic.preview(field, value).switchedOn();
  }

  /** The ids of the JVMs that run Weir 1.0. */
  List<String> onFirstRelease() {
    return nodes.stream()
        .filter(NodeReport::isFirstRelease)
        .map(NodeReport::id)
        .sorted()
        .collect(toList());
  }

  static @Nullable Rule rule(Snapshot rules, String id) {
    return rules.rules().stream().filter(rule -> rule.id().equals(id)).findAny().orElse(null);
  }

  @Nullable Entry entry(String field) {
    return entries.stream().filter(entry -> entry.field().equals(field)).findAny().orElse(null);
  }

  /** A rule's entries, in force or not, in the order in which they are laid. */
  List<Entry> entriesOf(String id) {
    return entries.stream()
        .filter(entry -> DynamicText.ruleId(entry.field()).equals(id))
        .sorted(comparing(entry -> DynamicText.onlyChanges(entry.field())))
        .collect(toList());
  }
}

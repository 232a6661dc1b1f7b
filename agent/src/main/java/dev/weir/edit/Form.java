package dev.weir.edit;

import dev.weir.base.Durations;
import dev.weir.rule.Rule;
import dev.weir.rule.source.ValueSource;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The dialog's fields, as text: what they hold for a rule, and which an operator has changed. */
final class Form {
  static final String LIMIT = "limit";
  static final String BY = "by";
  static final String HEADER = "header";
  static final String MODE = "mode";
  static final String CONCURRENCY = "concurrency";
  static final String BAN = "ban";
  static final String MESSAGE = "message";
  static final String CUSTOMER = "customer";
  static final String CUSTOMER_LIMIT = "customer_limit";
  static final String LASTS = "lasts";

  private Form() {}

  /** With no rule, what a new one starts from. */
  static Map<String, String> of(@Nullable Rule rule) {
    Map<String, String> form = new LinkedHashMap<>();
    form.put(LIMIT, "10/min");
    form.put(BY, "user");
    form.put(MODE, "enforce");
    for (String blank :
        new String[] {HEADER, CONCURRENCY, BAN, MESSAGE, CUSTOMER, CUSTOMER_LIMIT}) {
      form.put(blank, "");
    }
    if (rule != null) {
      boolean byHeader = rule.by.size() == 1 && rule.by.get(0).kind == ValueSource.Kind.HEADER;
      form.put(LIMIT, RuleWords.rates(rule.rates));
      form.put(BY, byHeader ? HEADER : RuleWords.joined(rule.by));
      form.put(HEADER, byHeader ? rule.by.get(0).name : "");
      form.put(MODE, rule.mode().toString());
      form.put(CONCURRENCY, rule.concurrency == 0 ? "" : String.valueOf(rule.concurrency));
      form.put(BAN, rule.banMillis == 0 ? "" : Durations.format(rule.banMillis));
      form.put(MESSAGE, rule.message().equals(Rule.DEFAULT_MESSAGE) ? "" : rule.message());
    }
    return form;
  }

  /** Labels by value, for the list of whom a rule counts for. */
  static Map<String, String> keys(@Nullable Rule rule) {
    Map<String, String> keys = new LinkedHashMap<>();
    keys.put("user", "Each user");
    keys.put("ip", "Each address");
    keys.put("session", "Each session");
    keys.put(HEADER, "Each value of a header");
    keys.put("route", "All callers");
    keys.put("global", "All callers and routes");
    String own = Objects.toString(of(rule).get(BY));
    keys.putIfAbsent(own, own);
    return keys;
  }

  /** Only what differs is written, so that the rest still follows the rules file. */
  static Map<String, String> changed(Map<String, String> form, Map<String, String> typed) {
    if (!form.keySet().containsAll(typed.keySet())) {
      throw new Mistake(null, "unknown field in set; use " + String.join(", ", form.keySet()));
    }
    Map<String, String> changed = new LinkedHashMap<>();
    form.forEach(
        (name, was) -> {
          String text = typed.getOrDefault(name, was).trim();
          if (!text.equals(was) && !name.equals(LASTS)) {
            changed.put(name, text);
          }
        });
    if (!HEADER.equals(typed.getOrDefault(BY, form.get(BY)))) {
      changed.remove(HEADER);
    }
    return changed;
  }
}

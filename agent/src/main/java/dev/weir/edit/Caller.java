package dev.weir.edit;

import dev.weir.rule.source.ValueSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A heavy caller as the API lists one, and where it was heavy. Its fields are its JSON. */
final class Caller {
  /** One value of a key that has several, which bars keep apart and backslashes escape. */
  private static final Pattern VALUE = Pattern.compile("(?s)(?:[^|\\\\]|\\\\.)++");

  private String key = "";
  private List<String> by = Collections.emptyList();

  /** Endpoints' names, or uri patterns. */
  private List<String> endpoints = Collections.emptyList();

  private Caller() {}

  boolean isWhole() {
    return key != null && !key.isEmpty() && isFilled(by) && isFilled(endpoints);
  }

  private static boolean isFilled(List<String> texts) {
    return texts != null && !texts.isEmpty() && !texts.contains(null);
  }

  boolean hasSeveralParts() {
    return by.size() > 1;
  }

  /** What a rule can know the caller by. An override names one value, so it is one part. */
  ValueSource source() {
    return ValueSource.parseKey(by.get(part()));
  }

  String value() {
    if (!hasSeveralParts()) {
      return key;
    }
    List<String> values = new ArrayList<>();
    for (Matcher value = VALUE.matcher(key); value.find(); ) {
      values.add(value.group().replaceAll("(?s)\\\\(.)", "$1"));
    }
    if (values.size() != by.size()) {
      throw new Mistake(null, "This key does not have one value for each part of its by.");
    }
    return values.get(part());
  }

  private int part() {
    for (int i = 0; i < by.size(); i++) {
      if (ValueSource.parseKey(by.get(i)).allowedInDynamicEntry()) {
        return i;
      }
    }
    throw new Mistake(
        null,
        "A rule that is made here cannot count by "
            + String.join(" or ", by)
            + ". Limit this caller in the rules file, with an override.");
  }

  /** The narrowest single pattern that covers all its endpoints, as an entry has only one. */
  String target() {
    String common = endpoints.get(0);
    if (endpoints.stream().allMatch(common::equals)) {
      return common;
    }
    while (!startsAll(common)) {
      common = common.substring(0, common.length() - 1);
    }
    if (endpoints.stream().anyMatch(endpoint -> endpoint.startsWith("/"))) {
      return common.substring(0, Math.max(0, common.lastIndexOf('/'))) + "/**";
    }
    return common.substring(0, common.lastIndexOf('.') + 1) + "*";
  }

  private boolean startsAll(String start) {
    return endpoints.stream().allMatch(endpoint -> endpoint.startsWith(start));
  }
}

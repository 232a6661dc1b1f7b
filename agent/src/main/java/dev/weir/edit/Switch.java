package dev.weir.edit;

import dev.weir.config.dynamic.DynamicRules.Entry;
import dev.weir.config.dynamic.DynamicText;
import dev.weir.fleet.NodeReport;
import dev.weir.rule.DynamicEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The switches for limiting and for the block log. If the rules file has one off, it stays off. */
enum Switch {
  LIMITING(DynamicEntry.ENABLED, "Limiting", "rules apply", "every call goes through"),
  LOG(DynamicEntry.LOG_ENABLED, "The block log", "rejections are recorded", "nothing is recorded");

  private static final String ON = "on";

  final String title;
  private final String field;
  private final String whenOn;
  private final String whenOff;

  Switch(String field, String title, String whenOn, String whenOff) {
    this.field = field;
    this.title = title;
    this.whenOn = whenOn;
    this.whenOff = whenOff;
  }

  static @Nullable Switch at(@Nullable String field) {
    String name = field == null ? "" : DynamicText.switchName(field);
    return LIMITING.field.equals(name) ? LIMITING : LOG.field.equals(name) ? LOG : null;
  }

  void plan(Editor editor, Intent intent, Plan plan) {
    List<String> holding = holdingOff(editor);
    plan.field = intent.remove || holding.isEmpty() ? String.valueOf(intent.entry) : holding.get(0);
    plan.replaced = editor.entry(plan.field);
    plan.now = sentence(editor);
    plan.value = intent.remove ? null : intent.set.getOrDefault(ON, "");
    if (plan.value != null && !plan.value.matches("true|false")) {
      throw new Mistake(null, "a switch is on or off; send {\"set\": {\"on\": true}}, or false");
    }
    boolean wasOn = !holding.remove(plan.field);
    plan.after = sentence(editor, isOn(plan.value) && holding.isEmpty());
    if (intent.remove && plan.replaced != null) {
      plan.changes.add("The entry " + plan.field + " is deleted.");
    } else if (wasOn != isOn(plan.value)) {
      String position = isOn(plan.value) ? ON : "off";
      plan.changes.add("The console's switch goes " + position + ".");
    }
  }

  /** A switch that is absent, or whose entry is skipped, is on. */
  static boolean isOn(@Nullable String value) {
    return value == null || !value.trim().matches("(?i)[\"']?(false|no|off|0)[\"']?");
  }

  boolean isOn(Editor editor) {
    return holdingOff(editor).isEmpty();
  }

  /** The fields of the entries that switch it off. There may be several spellings of its name. */
  private List<String> holdingOff(Editor editor) {
    return editor.entries.stream()
        .filter(entry -> at(entry.field()) == this && entry.inForce() && !isOn(entry.value))
        .map(Entry::field)
        .collect(Collectors.toCollection(ArrayList::new));
  }

  String sentence(Editor editor) {
    return sentence(editor, isOn(editor));
  }

  private String sentence(Editor editor, boolean on) {
    boolean ownFile = this == LIMITING ? !editor.rules.config.enabled : !editor.fileKeepsLog;
    List<String> held =
        editor.nodes.stream()
            // 1.0 does not say, and most likely has the same file.
            .filter(node -> node.isFirstRelease() ? ownFile : isHeldOff(node))
            .map(NodeReport::id)
            .sorted()
            .collect(Collectors.toList());
    String off = title + " is off: " + whenOff + ".";
    if (editor.nodes.isEmpty() ? ownFile : held.size() == editor.nodes.size()) {
      return off + " The rules file has it off, and only the file can switch it on.";
    }
    String but =
        held.isEmpty()
            ? ""
            : " It stays off on " + String.join(", ", held) + ", where the rules file has it off.";
    return on ? title + " is on: " + whenOn + "." + but : off;
  }

  private boolean isHeldOff(NodeReport node) {
    return this == LIMITING ? node.offInFile() : node.logOffInFile();
  }
}

package dev.weir.config.yaml;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * The keys that one kind of block may hold. Each has a reader that stores its value in the draft,
 * which is the object of type {@code D} that is being filled in.
 */
public final class Section<D> {
  private final String where;
  private final Map<String, BiConsumer<D, YamlNode>> readers = new LinkedHashMap<>();
  private final Map<String, Function<YamlNode, String>> refusals = new HashMap<>();

  /** {@code where} ends the sentence "unknown key ...", as "in a rule" does. */
  public Section(String where) {
    this.where = where;
  }

  public Section<D> key(String name, BiConsumer<D, YamlNode> reader) {
    readers.put(name, reader);
    return this;
  }

  /** A key that is known but not allowed here, with the message for a given value. */
  public Section<D> refuse(String name, Function<YamlNode, String> message) {
    refusals.put(name, message);
    return this;
  }

  /** A new section with these keys and another's, which read into a part of the draft. */
  public <P> Section<D> including(Section<P> other, Function<D, P> part) {
    Section<D> both = new Section<>(where);
    both.readers.putAll(readers);
    other.readers.forEach(
        (name, reader) -> both.key(name, (draft, node) -> reader.accept(part.apply(draft), node)));
    both.refusals.putAll(refusals);
    both.refusals.putAll(other.refusals);
    return both;
  }

  /** Keeps only these keys. Each of the others is refused with the message made for it. */
  public Section<D> only(Collection<String> names, UnaryOperator<String> message) {
    for (String name : readers.keySet()) {
      if (!names.contains(name)) {
        refuse(name, value -> message.apply(name));
      }
    }
    readers.keySet().retainAll(names);
    return this;
  }

  public Set<String> keys() {
    return Collections.unmodifiableSet(readers.keySet());
  }

  /** Reads every key of the block into the draft, noting each problem. */
  public D read(YamlNode block, D draft) {
    for (Mapping.Entry entry : block.entries()) {
      block.problems.attempt(() -> read(entry, draft));
    }
    return draft;
  }

  private void read(Mapping.Entry entry, D draft) {
    BiConsumer<D, YamlNode> reader = readers.get(entry.key.text());
    if (reader == null) {
      throw entry.key.problem(whyNot(entry.key.text(), entry.value));
    }
    reader.accept(draft, entry.value);
  }

  private String whyNot(String name, YamlNode value) {
    Function<YamlNode, String> refusal = refusals.get(name);
    if (refusal != null) {
      return refusal.apply(value);
    }
    if (Spelling.hasLookAlike(name)) {
      return Spelling.RETYPE;
    }
    return "unknown key"
        + Spelling.quoted(name)
        + " "
        + where
        + "; "
        + Spelling.suggest(name, keys());
  }
}

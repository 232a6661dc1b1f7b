package dev.weir.report;

import java.util.Collections;
import java.util.List;
import java.util.Map;

/** What one JVM says of itself at one moment. Its fields are its JSON, which JVMs exchange. */
public final class NodeReport {
  static final int FORMAT = 1;

  /** 0 in a report of 1.0, which has no such field. */
  int format;

  String id = "";
  String host = "";
  long pid;
  String version = "";
  long started;
  long seen;
  boolean degraded;
  List<String> problems = Collections.emptyList();
  List<String> hooks = Collections.emptyList();
  long allowed;
  long rejected;
  Map<String, Outcomes> outcomes = Collections.emptyMap();
  List<BusyKey> topKeys = Collections.emptyList();
  List<Step> steps = Collections.emptyList();

  NodeReport() {}

  public String id() {
    return id;
  }

  /** Tells this run from another with the same id, as after a container's restart. */
  public String member() {
    return id + ":" + started;
  }

  public String host() {
    return host;
  }

  /** 0 where the JVM cannot tell. */
  public long pid() {
    return pid;
  }

  public String version() {
    return version;
  }

  /** Whether it runs 1.0, which a build's version may not tell. */
  public boolean isFirstRelease() {
    return format == 0;
  }

  /** When Weir started there, in epoch milliseconds. */
  public long started() {
    return started;
  }

  /** When it made this report, in epoch milliseconds. */
  public long seen() {
    return seen;
  }

  public boolean degraded() {
    return degraded;
  }

  /** Failing layers, then standing warnings. */
  public List<String> problems() {
    return problems;
  }

  /** The classes that Weir has woven. */
  public List<String> hooks() {
    return hooks;
  }

  /** Since start. */
  public long allowed() {
    return allowed;
  }

  /** Since start. */
  public long rejected() {
    return rejected;
  }

  Map<String, Outcomes> outcomes() {
    return outcomes;
  }

  List<BusyKey> topKeys() {
    return topKeys;
  }
}

package dev.weir.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Map;

/** This JVM's host and process, found with neither DNS nor JMX, which are the app's to set up. */
public final class ThisJvm {
  final String host = findHost();
  final long pid = findPid();

  /** How reports name it: {@code host:pid}. */
  public String id() {
    return host + ":" + pid;
  }

  private static String findHost() {
    try {
      return new String(Files.readAllBytes(Paths.get("/proc/sys/kernel/hostname")), UTF_8).trim();
    } catch (IOException notLinux) {
      Map<String, String> environment = System.getenv();
      return environment.getOrDefault(
          "HOSTNAME", environment.getOrDefault("COMPUTERNAME", "localhost"));
    }
  }

  private static long findPid() {
    try {
      Class<?> handle = Class.forName("java.lang.ProcessHandle");
      return (Long) handle.getMethod("pid").invoke(handle.getMethod("current").invoke(null));
    } catch (ReflectiveOperationException java8) {
      try {
        return Long.parseLong(Files.readSymbolicLink(Paths.get("/proc/self")).toString());
      } catch (IOException notLinux) {
        return 0;
      }
    }
  }
}

package dev.weir.soak;

import dev.weir.it.harness.Child;
import dev.weir.it.harness.Jdk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a JVM holds after a full collection. Only Tomcat has class loaders of web apps. */
record Footprint(long heapKb, long threads, long appLoaders) {
  /** Asks jcmd, whose answers stay in the folder. */
  static Footprint of(Child jvm, Path folder) throws IOException {
    Path commands = Files.createDirectories(folder).resolve("commands");
    Files.writeString(commands, "GC.class_histogram\nThread.print\n");
    String jcmd = Jdk.JDK17.java().resolveSibling("jcmd").toString();
    List<String> command = List.of(jcmd, "" + jvm.pid(), "-f", commands.toString());
    String answer = new Child(folder, Map.of(), command).awaitExit().stdout();
    return new Footprint(
        number(answer, "^Total +\\d+ +(\\d+)")
                .orElseThrow(() -> new IOException("jcmd printed no histogram"))
            / 1024,
        answer.lines().filter(line -> line.contains("java.lang.Thread.State:")).count(),
        number(answer, "(\\d+) +\\d+ +org.apache.catalina.loader.ParallelWebappClassLoader$")
            .orElse(0));
  }

  private static OptionalLong number(String answer, String pattern) {
    Matcher matcher = Pattern.compile(pattern, Pattern.MULTILINE).matcher(answer);
    return matcher.find()
        ? OptionalLong.of(Long.parseLong(matcher.group(1)))
        : OptionalLong.empty();
  }
}

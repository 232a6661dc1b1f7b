package dev.weir.blocklog;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A file of the block log: {@code 2026-01-31.jsonl}, then {@code 2026-01-31.1.jsonl}. */
final class DayFile {
  private static final Pattern NAME =
      Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)(?:\\.([1-9]\\d{0,8}))?\\.jsonl");

  final Path path;
  final LocalDate day;
  final int part;

  DayFile(Path folder, LocalDate day, int part) {
    this.path = folder.resolve(day + (part == 0 ? "" : "." + part) + ".jsonl");
    this.day = day;
    this.part = part;
  }

  /** Newest first. Files with other names are not the log's, and are left alone. */
  static List<DayFile> in(Path folder) throws IOException {
    List<DayFile> files = new ArrayList<>();
    if (!Files.isDirectory(folder)) {
      return files;
    }
    try (DirectoryStream<Path> paths = Files.newDirectoryStream(folder)) {
      for (Path path : paths) {
        Matcher name = NAME.matcher(String.valueOf(path.getFileName()));
        if (name.matches() && isDate(name.group(1))) {
          int part = name.group(2) == null ? 0 : Integer.parseInt(name.group(2));
          files.add(new DayFile(folder, LocalDate.parse(name.group(1)), part));
        }
      }
    }
    files.sort(
        Comparator.<DayFile>comparingLong(file -> file.day.toEpochDay())
            .thenComparingInt(file -> file.part)
            .reversed());
    return files;
  }

  private static boolean isDate(String text) {
    try {
      return LocalDate.parse(text).toString().equals(text);
    } catch (DateTimeParseException e) {
      return false;
    }
  }

  /** The earliest that this day starts in any time zone, as the zone may have changed since. */
  long earliest() {
    return day.atStartOfDay(ZoneOffset.MAX).toInstant().toEpochMilli();
  }

  long latest() {
    return day.plusDays(1).atStartOfDay(ZoneOffset.MIN).toInstant().toEpochMilli();
  }

  /** 0 once another JVM has deleted it. */
  long size() {
    return path.toFile().length();
  }

  boolean endsMidLine() throws IOException {
    if (size() == 0) {
      return false;
    }
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
      file.seek(file.length() - 1);
      return file.read() != '\n';
    }
  }
}

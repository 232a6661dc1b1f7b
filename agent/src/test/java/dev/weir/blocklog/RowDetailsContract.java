package dev.weir.blocklog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.base.Durations;
import dev.weir.rejections.Traced;
import dev.weir.rule.source.Identity;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** How every home of the block log keeps and finds a row's verb and trace id. */
public abstract class RowDetailsContract extends BlockSearchContract {
  private static final String TRACE = "4bf92f3577b34da6a3ce929d0e0e4736";

  private final AtomicInteger idsRead = new AtomicInteger();

  @Test
  protected void detailsAreFoundAmongRowsThatHaveNone() throws IOException {
    log.append(List.of(row(NOW, "old")));
    log.append(
        List.of(
            traced(NOW + 1, "zoë", "POST", TRACE),
            row(NOW + 2, "job"),
            traced(NOW + 3, "bo", "GET", "='<A>%")));
    log.append(List.of(row(NOW + 4, "old")));

    assertThat(details(new BlockQuery()))
        .containsExactly(" ", "GET ='<A>%", " ", "POST " + TRACE, " ");
    String parent = "00-" + TRACE + "-00f067aa0ba902b7-01";
    for (BlockQuery query :
        List.of(
            new BlockQuery().verb("post"),
            new BlockQuery().traceId(TRACE),
            new BlockQuery().traceId(parent),
            search(parent),
            search("zoë"))) {
      assertThat(users(query)).containsExactly("zoë");
      assertThat(log.groups(query, BlockGroup.By.USER))
          .singleElement()
          .matches(group -> group.count() == 1);
    }
    assertThat(users(search("='<a>%"))).containsExactly("bo");
    for (BlockQuery query :
        List.of(
            new BlockQuery().verb("GET").traceId(TRACE),
            new BlockQuery().traceId("%"),
            new BlockQuery().verb("\0"),
            search("4bf92f"))) {
      assertThat(users(query)).isEmpty();
    }
  }

  @Test
  protected void eachRowOfALongReportHasItsOwnDetails() throws IOException {
    for (int first = 0; first < 2_400; first += 100) {
      log.append(
          IntStream.range(first, first + 100)
              .mapToObj(
                  i ->
                      traced(
                          NOW + i % 700,
                          "u" + i,
                          i % 2 == 0 ? "GET" : "PUT",
                          "u" + i + "x".repeat(30)))
              .toList());
    }
    BlockRows rows = new EveryRow(log, new BlockQuery().verb("PUT"), 500);
    List<BlockRow> seen = new ArrayList<>();
    for (List<BlockRow> few = rows.next(); !few.isEmpty(); few = rows.next()) {
      seen.addAll(few);
    }
    assertThat(seen)
        .hasSize(1_200)
        .allMatch(
            row -> row.details.traceId.equals(row.text(BlockRow.Field.USER) + "x".repeat(30)));
  }

  @Test
  protected void detailsCountAgainstTheCap() throws IOException {
    for (int first = 0; first < 4_000; first += 50) {
      log.append(
          IntStream.range(first, first + 50)
              .mapToObj(i -> traced(NOW + i, "ann", "GET", "x".repeat(120) + i))
              .toList());
    }
    log.tidy();

    List<BlockRow> kept = log.rows(new BlockQuery().page(0, 4_000));
    assertThat(kept).noneMatch(row -> row.details.isEmpty());
    assertThat(kept.stream().mapToLong(row -> (row.toLine() + row.toDetailLine()).length()).sum())
        .isBetween(CAP * 8 / 10, CAP);
  }

  @Test
  protected void newIdsFoldAndOnlyTheFirstIsReadWhileVerbsStayApart() throws IOException {
    BlockRecorder recorder = new BlockRecorder(log, "web:1", () -> true, bed, bed.health);
    for (int i = 0; i < 1_000; i++) {
      recorder.record(
          NOW, texts("ann", "search"), false, call(i % 2 == 0 ? "GET" : "POST", "id" + i));
    }
    bed.advance(1_000);
    recorder.tick();

    assertThat(details(new BlockQuery())).containsExactlyInAnyOrder("GET id0", "POST id1");
    assertThat(groups(BlockGroup.By.USER)).containsExactly("ann 1000 0");
    assertThat(idsRead).hasValue(2);
  }

  @Test
  protected void aFloodOfMadeUpVerbsIsAddedUp() throws IOException {
    BlockRecorder recorder = new BlockRecorder(log, "web:1", () -> true, bed, bed.health);
    recorder.record(NOW, texts("ann", "search"), false, call("<B>\"", "odd"));
    for (int i = 1; i < 20_000; i++) {
      String verb =
          Integer.toString(i)
              .chars()
              .mapToObj(digit -> Character.toString(digit + 'A' - '0'))
              .reduce("", String::concat);
      recorder.record(NOW + 1 + i / 40, texts("ann", "search"), false, call(verb, "id" + i));
    }
    bed.advance(Durations.MINUTE);
    recorder.tick();

    assertThat(groups(BlockGroup.By.USER)).containsExactly("ann 20000 0");
    assertThat(details(new BlockQuery().page(0, 1_000)))
        .hasSize(FloodGuard.ROWS_PER_CALLER + 1)
        .contains("(others) odd");
    assertThat(users(new BlockQuery().verb("(others)"))).hasSize(2);
  }

  private Traced call(String verb, String id) {
    return new Traced() {
      @Override
      public String verb() {
        return verb;
      }

      @Override
      public String traceId() {
        idsRead.incrementAndGet();
        return id;
      }
    };
  }

  protected static BlockQuery search(String typed) {
    return new BlockQuery().search(new BlockSearch(typed, List.of(), Identity.DEFAULT));
  }

  protected static BlockRow traced(long time, String user, String verb, String id) {
    return new BlockRow(time, texts(user, "search"), new RowDetails(verb, id), false, 1);
  }

  protected List<String> details(BlockQuery query) throws IOException {
    return log.rows(query).stream()
        .map(row -> row.details.verb + " " + row.details.traceId)
        .toList();
  }
}

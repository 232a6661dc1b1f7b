package dev.weir.race.overload;

import dev.weir.bench.overload.Page;
import java.util.Locale;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** Draws the script's day with and without Weir, in colours that read on white and on black. */
final class Plot {
  private static final int LEFT = 60;
  private static final int RIGHT = 700;
  private static final int PANEL_HEIGHT = 130;
  private static final int TICKS = 4;
  private static final String GREY = "#78818b";
  private static final String WITH = "stroke='#2f81f7' stroke-width='2.5'";
  private static final String WITHOUT =
      "stroke='#d9640d' stroke-width='2.5' stroke-dasharray='6 4'";

  private final StringBuilder svg = new StringBuilder();
  private final Outcome with;
  private final Outcome without;
  private final Times times;

  private Plot(Outcome with, Outcome without) {
    this.with = with;
    this.without = without;
    times = with.times();
  }

  static String draw(Outcome with, Outcome without) {
    return new Plot(with, without).draw();
  }

  private String draw() {
    add("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 720 440' width='720' role='img'");
    add(" font-family='sans-serif' font-size='13' fill='%s'>", GREY);
    add("<title>A script floods a report: what customers get, with and without Weir</title>");
    legend(LEFT, WITH, "With Weir");
    legend(LEFT + 130, WITHOUT, "Without");
    double patience = 1e3 * with.shape().patience(Page.REPORT);
    panel(
        60,
        "Customers' median wait, in ms (they give up at %.0f)".formatted(patience),
        patience,
        second -> 1e3 * second.latency());
    panel(
        260,
        "Customers' calls served, in %",
        100,
        second -> 100.0 * second.served() / Math.max(1, second.asked()));
    text((LEFT + RIGHT) / 2.0, 432, "middle", "Seconds");
    add("</svg>");
    return svg.toString();
  }

  private void legend(int left, String stroke, String name) {
    add("<path d='M%d 14h30' %s/>", left, stroke);
    text(left + 36, 18, "start", name);
  }

  private void panel(int top, String title, double most, ToDoubleFunction<Second> figure) {
    int bottom = top + PANEL_HEIGHT;
    DoubleUnaryOperator y = value -> bottom - Math.min(1, value / most) * PANEL_HEIGHT;
    add("<text x='%d' y='%d' font-weight='bold'>%s</text>", LEFT, top - 12, title);
    add(
        "<path d='M%.1f %dH%.1fV%dH%.1fz' opacity='0.14'/>",
        x(times.upset()), top, x(times.relief()), bottom, x(times.upset()));
    text(x((times.upset() + times.relief()) / 2), top + 53, "middle", "the script runs");
    for (int tick = 0; tick <= TICKS; tick++) {
      double value = most * tick / TICKS;
      add(
          "<path d='M%d %.1fH%d' stroke='%s' opacity='0.3'/>",
          LEFT, y.applyAsDouble(value), RIGHT, GREY);
      text(LEFT - 8, y.applyAsDouble(value) + 4, "end", "" + Math.round(value));
    }
    for (int second = 0; second <= times.end(); second += 5 * (int) with.shape().stretch()) {
      text(x(second), bottom + 20, "middle", "" + second);
    }
    curve(without, WITHOUT, second -> y.applyAsDouble(figure.applyAsDouble(second)));
    curve(with, WITH, second -> y.applyAsDouble(figure.applyAsDouble(second)));
  }

  private void curve(Outcome outcome, String stroke, ToDoubleFunction<Second> y) {
    String points =
        Second.all(outcome).stream()
            .map(
                second ->
                    String.format(
                        Locale.ROOT, "%.1f,%.1f", x(second.start() + 0.5), y.applyAsDouble(second)))
            .collect(Collectors.joining(" "));
    add("<polyline fill='none' %s points='%s'/>", stroke, points);
  }

  private double x(double second) {
    return LEFT + second / times.end() * (RIGHT - LEFT);
  }

  private void text(double x, double y, String anchor, String text) {
    add("<text x='%.1f' y='%.1f' text-anchor='%s'>%s</text>", x, y, anchor, text);
  }

  private void add(String format, Object... values) {
    svg.append(String.format(Locale.ROOT, format, values)).append('\n');
  }
}

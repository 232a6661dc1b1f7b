package dev.weir.race.overload;

import dev.weir.bench.overload.Page;
import dev.weir.bench.overload.Shop;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;

/** Plans a day's calls as Poisson arrivals. The seed gives every contender the same ones. */
final class Arrivals {
  private static final int CUSTOMERS = 300;
  private static final int FLOODERS = 10_000;
  private static final int TIMES_CAPACITY = 4;

  /** Three times the usual traffic keeps the pool four fifths busy. */
  private static final int RUSH = 3;

  private final Random random = new Random(Long.getLong("seed", 1));
  private final List<Call> calls = new ArrayList<>();
  private final Shape shape;
  private final Times times;

  /** Each flood comes from a network of its own. */
  private int floods;

  private Arrivals(Shape shape, Times times) {
    this.shape = shape;
    this.times = times;
  }

  /** In the order in which they are due. */
  static List<Call> of(Day day, Shape shape, Times times) {
    Arrivals arrivals = new Arrivals(shape, times);
    arrivals.customers(page -> !page.isStream(), 1, 0, times.end());
    arrivals.upset(day);
    arrivals.calls.sort(Comparator.comparingDouble(call -> call.due));
    return arrivals.calls;
  }

  private void upset(Day day) {
    switch (day) {
      case SCRIPT, ATTACH_SCRIPT, FILTER -> flood(Page.REPORT, Shop.CONNECTIONS, 1);
      case FLOOD -> flood(Page.REPORT, Shop.CONNECTIONS, FLOODERS);
      case CPU -> flood(Page.THUMBNAIL, Runtime.getRuntime().availableProcessors(), 1);
      case TWO -> {
        flood(Page.REPORT, Shop.CONNECTIONS, 1);
        flood(Page.STOCK, Shop.STOCK_CONNECTIONS, 1);
      }
      case RUSH -> customers(page -> !page.isStream(), RUSH - 1, times.upset(), times.relief());
      case STREAMS -> customers(Page::isStream, 1, times.upset(), times.relief());
      default -> {}
    }
  }

  private void customers(Predicate<Page> pages, int factor, double from, double to) {
    for (Page page : Page.values()) {
      if (pages.test(page)) {
        for (double due : moments(factor * shape.perSecond(page), from, to)) {
          calls.add(new Call(page, address(0, CUSTOMERS), true, due, shape.patience(page)));
        }
      }
    }
  }

  /** Floods a page, of which the shop can work on so many at once. */
  private void flood(Page page, int atOnce, int addresses) {
    floods++;
    double perSecond = TIMES_CAPACITY * atOnce / shape.seconds(page);
    for (double due : moments(perSecond, times.upset(), times.relief())) {
      String address = address(floods, addresses);
      calls.add(new Call(page, address, false, due, shape.patience(page)));
    }
  }

  private List<Double> moments(double perSecond, double from, double to) {
    List<Double> moments = new ArrayList<>();
    for (double at = from + gap(perSecond); at < to; at += gap(perSecond)) {
      moments.add(at);
    }
    return moments;
  }

  private double gap(double perSecond) {
    return random.nextExponential() / perSecond;
  }

  /** These are only ever the text of a header. */
  private String address(int network, int hosts) {
    int host = 1 + random.nextInt(hosts);
    return "10." + network + "." + host / 256 + "." + host % 256;
  }
}

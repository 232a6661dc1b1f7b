package dev.weir.rule.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.rule.pattern.UriPattern;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.springframework.util.AntPathMatcher;

class UriPatternPropertyTest {
  private final AntPathMatcher spring = new AntPathMatcher();

  @Property(seed = "3", tries = 3_000)
  void oneTreeOfManyPatternsAgreesWithSpring(
      @ForAll("patterns") List<String> patterns, @ForAll("paths") String path) {
    RouteIndex index = new RouteIndex();
    List<Route> routes = patterns.stream().map(UriPattern::parse).map(index::add).toList();
    index.seal();
    Matches found = new Matches();
    index.search("GET", path, found);
    List<Route> matched = IntStream.range(0, found.routeCount()).mapToObj(found::route).toList();
    for (int i = 0; i < patterns.size(); i++) {
      assertThat(matched.contains(routes.get(i)))
          .as("%s on %s", patterns.get(i), path)
          .isEqualTo(spring.match(patterns.get(i), path));
    }
  }

  @Example
  void oneTreeOfCrowdedWildcardsAgreesWithSpring() {
    Random random = new Random(7);
    int matches = 0;
    for (int round = 0; round < 2_000; round++) {
      List<String> patterns =
          Stream.generate(() -> path(random, 4, "a", "b", "ab", "*", "*", "?", "/**/"))
              .map(pattern -> pattern.replaceAll("/+", "/").replaceAll("(?<=.)/$", ""))
              .limit(1 + random.nextInt(12))
              .toList();
      RouteIndex index = new RouteIndex();
      List<Route> routes = patterns.stream().map(UriPattern::parse).map(index::add).toList();
      index.seal();
      Matches found = new Matches();
      for (int tries = 0; tries < 10; tries++) {
        String path = path(random, 6, "a", "b", "😀");
        found.forgetRoutes();
        index.search("GET", path, found);
        List<Route> matched =
            IntStream.range(0, found.routeCount()).mapToObj(found::route).toList();
        for (int i = 0; i < patterns.size(); i++) {
          assertThat(matched.contains(routes.get(i)))
              .as("%s on %s, among %s", patterns.get(i), path, patterns)
              .isEqualTo(spring.match(patterns.get(i), path));
        }
        matches += matched.size();
      }
    }
    assertThat(matches).isGreaterThan(3_000);
  }

  private static String path(Random random, int mostSegments, String... pieces) {
    StringBuilder path = new StringBuilder();
    for (int segments = random.nextInt(mostSegments); segments >= 0; segments--) {
      path.append('/');
      random.ints(1 + random.nextInt(4), 0, pieces.length).forEach(i -> path.append(pieces[i]));
    }
    return path.toString();
  }

  @Provide
  Arbitrary<List<String>> patterns() {
    return joined(
            Arbitraries.of(
                "a", "b", "ab", "abc", "*", "**", "**", "?", "a?", "a*", "*b", "*a*", "*.do",
                "{id}", "{id}.do", "?*b"))
        .list()
        .ofMinSize(1)
        .ofMaxSize(12);
  }

  @Provide
  Arbitrary<String> paths() {
    return joined(Arbitraries.of("a", "b", "ab", "abc", "bab", "a.do", ".do", "é", "😀"));
  }

  private static Arbitrary<String> joined(Arbitrary<String> segment) {
    return segment
        .list()
        .ofMinSize(1)
        .ofMaxSize(4)
        .map(segments -> "/" + String.join("/", segments));
  }
}

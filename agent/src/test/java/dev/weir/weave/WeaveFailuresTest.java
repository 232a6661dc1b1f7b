package dev.weir.weave;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.base.TestBed;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import org.junit.jupiter.api.Test;

class WeaveFailuresTest {
  private final TestBed bed = new TestBed();
  private final WeaveFailures failures = new WeaveFailures("weave", bed.health);

  @Test
  void anUndeployedApplicationTakesItsProblemsWithIt() {
    ClassLoader loader = hidingTheBridge();
    failures.failed("a.Broken", loader, "cannot hook a.Broken", new IllegalStateException());
    assertThat(failures.reachesBridge("a.Hidden", loader)).isFalse();
    failures.review();
    assertThat(bed.health.problems()).hasSize(2);

    Reference<ClassLoader> undeployed = new WeakReference<>(loader);
    loader = null;
    for (int i = 0; i < 20 && undeployed.get() != null; i++) {
      System.gc();
    }
    failures.review();

    assertThat(bed.health.problems()).isEmpty();
  }

  @Test
  void aClassThatNoRuleNamesAnyMoreIsNoProblem() {
    failures.reachesBridge("a.Hidden", hidingTheBridge());
    assertThat(bed.health.problems()).hasSize(1);

    failures.notNeeded("a.Hidden");

    assertThat(bed.health.problems()).isEmpty();
  }

  private static ClassLoader hidingTheBridge() {
    return new ClassLoader() {
      @Override
      protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        throw new ClassNotFoundException(name);
      }
    };
  }
}

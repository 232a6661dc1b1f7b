package dev.weir.it.harness;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.BoundingBox;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.assertj.core.api.Assertions;

/**
 * The console in a browser's tab, used by the names that a person sees. Closing it fails the test
 * if a script threw, the Content-Security-Policy was broken or anything came from elsewhere.
 */
public final class ConsolePage implements AutoCloseable {
  private final Page page;
  private final List<String> faults = new ArrayList<>();

  public ConsolePage(Chromium chromium, int port) {
    this(chromium, "http://" + Loopback.HOST + ":" + port + "/");
  }

  public ConsolePage(Chromium chromium, String origin) {
    page = chromium.newTab();
    page.onPageError(faults::add);
    page.onConsoleMessage(
        message -> {
          if (message.text().contains("Content Security Policy")) {
            faults.add(message.text());
          }
        });
    page.onRequest(
        request -> {
          if (!request.url().startsWith(origin)) {
            faults.add(request.url());
          }
        });
    page.navigate(origin);
  }

  public Page tab() {
    return page;
  }

  public void signIn(String token) {
    field("Token").fill(token);
    field("Token").press("Enter");
  }

  public void open(String view) {
    named(AriaRole.LINK, view).click();
    assertThat(named(AriaRole.HEADING, view)).isVisible();
  }

  public Locator button(String name) {
    return named(AriaRole.BUTTON, name);
  }

  public Locator field(String label) {
    return page.getByLabel(label, new Page.GetByLabelOptions().setExact(true));
  }

  public Locator card(String title) {
    return named(AriaRole.REGION, title);
  }

  /** The rows of a card's table that hold this text. */
  public Locator rows(String card, String text) {
    return card(card).locator("tbody tr").filter(new Locator.FilterOptions().setHasText(text));
  }

  /** An element that the page replaces while it is measured has no box, so it is found again. */
  public static BoundingBox boxOf(Locator element) {
    AtomicReference<BoundingBox> box = new AtomicReference<>();
    Await.until(
        () -> {
          box.set(element.boundingBox());
          return box.get() != null;
        },
        () -> element + " is not shown");
    return box.get();
  }

  public Locator dialog() {
    return page.getByRole(AriaRole.DIALOG);
  }

  /** Presses the dialog's button, and waits until the change has been made. */
  public void confirm(String action) {
    button(action).click();
    assertThat(dialog()).hasCount(0);
  }

  private Locator named(AriaRole role, String name) {
    return page.getByRole(role, new Page.GetByRoleOptions().setName(name).setExact(true));
  }

  @Override
  public void close() {
    page.close();
    Assertions.assertThat(faults).isEmpty();
  }
}

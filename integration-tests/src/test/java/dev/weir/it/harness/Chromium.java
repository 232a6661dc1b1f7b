package dev.weir.it.harness;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The headless chromium that is on PATH. Playwright downloads no browser of its own. */
public final class Chromium implements AutoCloseable {
  private final Playwright playwright;
  private final Browser browser;

  public Chromium() {
    Path program =
        Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
            .map(folder -> Path.of(folder, "chromium"))
            .filter(Files::isExecutable)
            .findFirst()
            .orElseThrow(() -> new AssertionError("chromium is not on PATH; run scripts/test"));
    playwright =
        Playwright.create(
            new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
    browser =
        playwright
            .chromium()
            .launch(
                new BrowserType.LaunchOptions()
                    .setExecutablePath(program)
                    // Chromium refuses to run its sandbox as root.
                    .setChromiumSandbox(!System.getProperty("user.name").equals("root"))
                    .setArgs(List.of("--disable-background-networking", "--no-proxy-server")));
    PlaywrightAssertions.setDefaultAssertionTimeout(Await.PATIENCE.toMillis());
  }

  /** A tab that shares no storage with any other. */
  public Page newTab() {
    // A test makes its own certificates.
    Page page = browser.newPage(new Browser.NewPageOptions().setIgnoreHTTPSErrors(true));
    page.setDefaultTimeout(Await.PATIENCE.toMillis());
    return page;
  }

  @Override
  public void close() {
    browser.close();
    playwright.close();
  }
}

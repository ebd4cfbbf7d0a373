package dev.replicheck.testkit.internal.timeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;

/** Headless Chromium from the PATH. Both programs are named to Selenium, so it neither downloads nor reports. */
final class Browser implements AutoCloseable {
    // It warns that it has no DevTools binding for this browser, and these tests use none.
    private static final Logger DEVTOOLS = Logger.getLogger("org.openqa.selenium.devtools");

    private final ChromeDriver driver;

    /** The one browser of a test run, which JUnit closes at the end. Skips the tests if there is none to start. */
    static Browser of(ExtensionContext context) {
        Optional<Path> chromium = onPath("chromium", "chromium-browser", "google-chrome");
        Optional<Path> chromedriver = onPath("chromedriver");
        if (chromium.isEmpty() || chromedriver.isEmpty()) {
            String notice =
                    "Skipping the timeline's browser tests: chromium and chromedriver are not both on the PATH.";
            System.err.println(notice);
            abort(notice);
        }
        return context.getRoot()
                .getStore(ExtensionContext.Namespace.GLOBAL)
                .getOrComputeIfAbsent(
                        Browser.class,
                        type -> new Browser(chromium.orElseThrow(), chromedriver.orElseThrow()),
                        Browser.class);
    }

    private Browser(Path chromium, Path chromedriver) {
        ChromeOptions options = new ChromeOptions()
                .setBinary(chromium.toFile())
                .addArguments("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync")
                .addArguments("--disable-background-networking", "--disable-component-update")
                .addArguments("--host-resolver-rules=MAP * ~NOTFOUND", "--disable-smooth-scrolling")
                // Much of the time would go to the browser's own windows, and to a new process for each page.
                .addArguments("--disable-extensions", "--disable-site-isolation-trials", "--disable-back-forward-cache")
                .addArguments("--disable-features=RenderDocument,WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI");
        if ("root".equals(System.getProperty("user.name"))) {
            options.addArguments("--no-sandbox");
        }
        ChromeDriverService service = new ChromeDriverService.Builder()
                .usingDriverExecutable(chromedriver.toFile())
                .build();
        DEVTOOLS.setLevel(Level.SEVERE);
        driver = new ChromeDriver(service, options);
    }

    void open(Path page) {
        driver.get(page.toUri().toString());
    }

    void back() {
        driver.navigate().back();
    }

    void reload() {
        driver.navigate().refresh();
    }

    /** Gives the page this much room. A window cannot be as narrow as a phone. */
    void resize(int width, int height) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    }

    WebElement find(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    /** The text of each match, with its parts set apart by single spaces. */
    List<String> texts(String selector) {
        List<?> texts = (List<?>) run(
                "return [...document.querySelectorAll(arguments[0])].map(it => it.innerText.replace(/\\s+/g, ' ').trim())",
                selector);
        return texts.stream().map(String::valueOf).toList();
    }

    Object run(String script, Object... arguments) {
        return driver.executeScript(script, arguments);
    }

    /** The text of the one match. */
    String text(String selector) {
        List<String> texts = texts(selector);
        assertThat(texts).as(selector).hasSize(1);
        return texts.get(0);
    }

    /** The items of the array that a script's expression gives, as text. */
    List<String> list(String expression) {
        return ((List<?>) run("return " + expression))
                .stream().map(String::valueOf).toList();
    }

    void press(CharSequence... keys) {
        actions().sendKeys(keys).perform();
    }

    /** Waits until a script's expression holds, as for a scroll, which takes a frame. */
    void await(String expression) {
        driver.executeAsyncScript(
                "const check = () => (" + expression + ") ? arguments[0]() : setTimeout(check, 10); check()");
    }

    Actions actions() {
        return new Actions(driver, Duration.ZERO);
    }

    /** The errors on the console since this was last asked. A blocked request is one. */
    List<String> errors() {
        return driver.manage().logs().get("browser").getAll().stream()
                .filter(entry -> entry.getLevel().equals(Level.SEVERE))
                .map(LogEntry::getMessage)
                .toList();
    }

    @Override
    public void close() {
        driver.quit();
    }

    private static Optional<Path> onPath(String... names) {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getenv().getOrDefault("PATH", ""))
                .flatMap(folder -> Stream.of(names).map(name -> Path.of(folder, name)))
                .filter(Files::isExecutable)
                .findFirst();
    }
}

package dev.replicheck.testkit.internal.report;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.internal.document.AtomicFile;
import dev.replicheck.testkit.internal.build.BuildTool;
import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.plan.PlanFile;
import dev.replicheck.testkit.internal.run.Settings;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where a test's plans and timeline are kept. */
public final class TestFiles {
    /** The folder among the resources that holds the kept plans of all tests. */
    public static final String RESOURCES = "replicheck";

    private final TestId test;
    private final Path folder;

    public TestFiles(TestId test, Settings settings) {
        this.test = test;
        boolean gradle = BuildTool.isGradle(Path.of(""));
        folder = settings.find(Settings.OUTPUT)
                .orElse(Path.of(gradle ? "build" : "target", "replicheck"))
                .resolve(test.folder())
                .toAbsolutePath();
    }

    private TestFiles(TestId test, Path folder) {
        this.test = test;
        this.folder = folder;
    }

    /** The files of a test's {@code number}th distinct failure, from 1. */
    public TestFiles forFinding(int number) {
        return number == 1 ? this : new TestFiles(test, folder.resolve("failure-" + number));
    }

    /** The plan of the run that failed first, before any shrinking. */
    public Path firstPlan() {
        return folder.resolve("first-plan.json");
    }

    /** The shortest plan so far. */
    public Path plan() {
        return folder.resolve("plan.json");
    }

    public Path timeline() {
        return folder.resolve("timeline.html");
    }

    /** A copy of the plan that is tried first next time, and deleted once it passes. */
    public Path lastFailure() {
        return folder.resolve("last-failure.json");
    }

    /** The folder among the test's resources whose plans run first in every build. */
    public String resourceFolder() {
        return RESOURCES + "/" + test.folder();
    }

    /** Makes a plan the one that is tried first next time, which is also what re-running one invocation does. */
    public void rememberAsLastFailure(Path plan) throws IOException {
        AtomicFile.write(lastFailure(), Files.readAllBytes(plan));
    }

    /** Saves the plan of a failed run. */
    public void save(Path file, Outcome failed) throws IOException {
        PlanFile plan = new PlanFile(test.name(), requireNonNull(failed.identity()), failed.plan());
        AtomicFile.write(file, plan.toJson().getBytes(StandardCharsets.UTF_8));
    }
}

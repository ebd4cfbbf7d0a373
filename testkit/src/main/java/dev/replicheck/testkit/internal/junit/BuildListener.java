package dev.replicheck.testkit.internal.junit;

import dev.replicheck.testkit.Scenario;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.internal.build.BuildTool;
import dev.replicheck.testkit.internal.run.Settings;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.charset.Charset;
import java.util.Arrays;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.LauncherSessionListener;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/**
 * Makes up for the defaults of a user's build. JUnit loads it for every test of the module, so it must touch nothing
 * that an old library may lack.
 */
public final class BuildListener implements LauncherSessionListener, TestExecutionListener {
    /** An object stream with no object in it. */
    private static final int EMPTY_DATABASE_BYTES = 4;

    @Override
    public void launcherSessionOpened(LauncherSession session) {
        Settings.copyFromEnvironment();
        session.getLauncher().registerTestExecutionListeners(this);
    }

    /** Gradle shows neither a failure's message nor {@code System.out}, but it passes on the process's own output. */
    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        if (result.getStatus() == TestExecutionResult.Status.FAILED
                && BuildTool.isGradleWorker()
                && test.getSource().orElse(null) instanceof MethodSource source
                && isSimulation(source)) {
            String report = result.getThrowable()
                    .map(it ->
                            it instanceof AssertionError && it.getMessage() != null ? it.getMessage() : it.toString())
                    .orElse("");
            // Closing the stream would close the process's output.
            new PrintStream(new FileOutputStream(FileDescriptor.out), true, Charset.defaultCharset())
                    .println("\n" + source.getClassName() + "." + source.getMethodName() + " failed:\n" + report);
        }
    }

    /** jqwik makes its database even with no property to run, in projects that have jqwik only because of us. */
    @Override
    public void testPlanExecutionFinished(TestPlan plan) {
        boolean ranProperties = plan.getRoots().stream()
                .anyMatch(root -> root.getUniqueId().equals("[engine:jqwik]")
                        && !plan.getChildren(root).isEmpty());
        File database = new File(".jqwik-database");
        if (!ranProperties && database.isFile() && database.length() <= EMPTY_DATABASE_BYTES) {
            database.delete();
        }
    }

    private static boolean isSimulation(MethodSource source) {
        return AnnotationSupport.isAnnotated(source.getJavaMethod(), SimTest.class)
                || Arrays.stream(source.getJavaMethod().getParameterTypes())
                        .anyMatch(type -> type == Simulation.class || type == Scenario.class);
    }
}

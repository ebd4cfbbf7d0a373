package dev.replicheck.testkit.internal.log;

import dev.replicheck.simnet.Host;
import dev.replicheck.simnet.internal.World;
import dev.replicheck.simnet.internal.loader.ProgramLoader;
import dev.replicheck.simnet.internal.scheduler.Scheduler;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** The log of the run on this thread. Every run keeps its warnings; a recorded one keeps everything but tracing. */
public final class RunLog {
    private static final int MOST_WARNINGS = 10_000;

    /** Enough for a report. The timeline has its lines from the trace. */
    private static final int MOST_LINES = 100;

    private static final String OURS = "dev.replicheck.testkit.SimLogProvider";
    private static final String LOGBACK = "ch.qos.logback.classic.LoggerContext";

    /** A program has its own copy of this package. There no run keeps a message, so it goes to the program's output. */
    private static final boolean IN_A_PROGRAM = RunLog.class.getClassLoader() instanceof ProgramLoader;

    /** Starts SLF4J with the first run. Runs on other threads wait here, where SLF4J would give them a stand-in. */
    private static final class Backend {
        static final String NAME = LoggerFactory.getILoggerFactory().getClass().getName();
    }

    // Loggers are static and shared by all runs, so only the thread can say which run a message belongs to.
    private static final ThreadLocal<@Nullable RunLog> CURRENT = new ThreadLocal<>();

    private final World world;
    private final Deque<LogLine> lines = new ArrayDeque<>();

    // Apart, so that what only a recorded run logs cannot push out a warning that the test asks for.
    private final Deque<LogLine> warnings = new ArrayDeque<>();

    private RunLog(World world) {
        this.world = world;
    }

    /**
     * Makes ours the SLF4J provider if there is no other. It is named by a property and not by a service file, since
     * SLF4J warns when it finds two. This must come before the first logger is made, and must work on SLF4J 1.7, which
     * has no providers: hence the names as text.
     */
    public static void becomeProviderIfThereIsNone() {
        ClassLoader loader = RunLog.class.getClassLoader();
        if (System.getProperty("slf4j.provider") == null
                && loader.getResource("org/slf4j/spi/SLF4JServiceProvider.class") != null
                && loader.getResource("META-INF/services/org.slf4j.spi.SLF4JServiceProvider") == null) {
            System.getProperties().putIfAbsent("slf4j.internal.verbosity", "WARN");
            System.setProperty("slf4j.provider", OURS);
        }
    }

    public static RunLog open(World world) {
        if (Backend.NAME.equals(LOGBACK)) {
            LogbackAppender.attach();
        }
        RunLog log = new RunLog(world);
        log.moveToThisThread();
        return log;
    }

    public void moveToThisThread() {
        CURRENT.set(this);
    }

    public void close() {
        if (CURRENT.get() == this) {
            CURRENT.remove();
        }
    }

    public List<LogLine> lines() {
        return List.copyOf(lines);
    }

    public List<String> warnings() {
        if (!Backend.NAME.equals(OURS) && !Backend.NAME.equals(LOGBACK)) {
            throw new IllegalStateException("sim.warnings() cannot see the log, since " + Backend.NAME
                    + " has it: use Logback, or slf4j-api 2.0.9 or later with -Dslf4j.provider=" + OURS + ".");
        }
        if (!LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME).isWarnEnabled()) {
            throw new IllegalStateException(
                    "sim.warnings() cannot see warnings, since Logback drops them: set its root level to WARN or lower.");
        }
        return warnings.stream()
                .map(line -> line.level() + " " + line.host() + ": " + line.text())
                .toList();
    }

    /** Netty's debug output is about class loading, so it would depend on which run came first. */
    static boolean isChatty(String logger) {
        return logger.startsWith("io.netty.util.")
                || logger.startsWith("io.netty.bootstrap.")
                || logger.startsWith("io.netty.buffer.")
                || logger.startsWith("io.netty.channel.");
    }

    static boolean wants(Level level, boolean chatty) {
        if (level.toInt() >= Level.WARN.toInt()) {
            return true;
        }
        if (IN_A_PROGRAM) {
            return level == Level.INFO;
        }
        RunLog log = CURRENT.get();
        return log != null
                && log.world.trace().isRecording()
                && level.toInt() >= (chatty ? Level.INFO : Level.DEBUG).toInt();
    }

    /** Keeps a message, or returns false if it belongs to no run. */
    static boolean keep(Level level, String logger, String text, @Nullable Throwable thrown) {
        RunLog log = CURRENT.get();
        // Netty's leak detector reports, whenever the garbage collector has run, on buffers that may be any run's.
        if (log == null || logger.equals("io.netty.util.ResourceLeakDetector")) {
            return false;
        }
        String line = thrown == null ? text : text + ": " + thrown;
        LogLine entry =
                new LogLine(log.world.now(), Objects.requireNonNullElse(log.host(), "test"), level.name(), line);
        boolean isWarning = level.toInt() >= Level.WARN.toInt();
        addTo(log.lines, entry, MOST_LINES);
        if (isWarning) {
            addTo(log.warnings, entry, MOST_WARNINGS);
        }
        if (log.world.trace().isRecording()) {
            String kind = isWarning ? "warning" : "log";
            log.world.trace().note(log.host(), kind, null, null, line, thrown == null ? null : stackTrace(thrown));
        }
        if (thrown != null && isWarning) {
            log.failIfSwallowed(logger, thrown);
        }
        return true;
    }

    /** Netty only logs what these throw, so a broken check or a pipeline that was never built would pass. */
    private void failIfSwallowed(String logger, Throwable thrown) {
        Scheduler scheduler = world.scheduler();
        if (logger.equals("io.netty.channel.ChannelInitializer")) {
            scheduler.escaped(scheduler.current(), "initChannel", thrown);
        } else if (thrown instanceof AssertionError && logger.startsWith("io.netty.")) {
            scheduler.escaped(scheduler.current(), "a listener or handler", thrown);
        }
    }

    private static void addTo(Deque<LogLine> latest, LogLine line, int most) {
        latest.add(line);
        if (latest.size() > most) {
            latest.removeFirst();
        }
    }

    private static String stackTrace(Throwable thrown) {
        StringWriter text = new StringWriter();
        thrown.printStackTrace(new PrintWriter(text));
        return text.toString();
    }

    private @Nullable String host() {
        Host host = world.currentHost();
        return host == null ? null : host.name();
    }

    /** A message logged during a run. The host of the test's own code is "test". */
    public record LogLine(long time, String host, String level, String text) {}
}

package dev.replicheck.testkit.internal.log;

import org.jspecify.annotations.Nullable;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;

/** Logs to the run on this thread. Outside a run, warnings and errors go to standard error. */
public final class RunLogger extends LegacyAbstractLogger {
    private static final long serialVersionUID = 1;

    private final boolean chatty;

    public RunLogger(String name) {
        this.name = name;
        chatty = RunLog.isChatty(name);
    }

    @Override
    public boolean isTraceEnabled() {
        return false;
    }

    @Override
    public boolean isDebugEnabled() {
        return RunLog.wants(Level.DEBUG, chatty);
    }

    @Override
    public boolean isInfoEnabled() {
        return RunLog.wants(Level.INFO, chatty);
    }

    @Override
    public boolean isWarnEnabled() {
        return true;
    }

    @Override
    public boolean isErrorEnabled() {
        return true;
    }

    @Override
    protected @Nullable String getFullyQualifiedCallerName() {
        return null;
    }

    @Override
    protected void handleNormalizedLoggingCall(
            Level level,
            @Nullable Marker marker,
            String pattern,
            Object @Nullable [] arguments,
            @Nullable Throwable thrown) {
        String text = MessageFormatter.basicArrayFormat(pattern, arguments);
        if (!RunLog.keep(level, name, text, thrown)) {
            System.err.println(level + " " + name + ": " + text);
            if (thrown != null) {
                thrown.printStackTrace(System.err);
            }
        }
    }
}
